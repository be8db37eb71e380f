package dev.mayfly.redis.client;

import java.util.List;

/**
 * Hears which keys change on the servers. One thread calls all of a manager's watchers, so a method
 * that waits delays the others' news, and their trust runs out meanwhile.
 */
public interface Watcher {
  /** How its keys begin. No prefix may be the start of a longer one, of any watcher. */
  List<String> prefixes();

  void changed(String key);

  /** Any key may have changed unheard. This comes before trust begins, and before it resumes. */
  void changedAll();

  /** Until then, by {@link System#nanoTime}, no change is further behind than a heartbeat. */
  default void trustUntil(long nanos) {}
}
