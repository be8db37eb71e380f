package dev.mayfly.redis.client;

import java.util.List;

/** Hears which keys change on the servers. No method may wait long. */
public interface Watcher {
  /** How its keys begin. None may begin with another prefix, of this watcher or any other. */
  List<String> prefixes();

  void changed(String key);

  /** Any key may have changed unheard. */
  void changedAll();

  /** Until then, by {@link System#nanoTime}, no change is further behind than a heartbeat. */
  default void trustUntil(long nanos) {}
}
