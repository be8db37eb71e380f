package dev.mayfly.redis.broadcast;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * One cache's invalidations that have yet to reach the server. Repeats count once, and too many
 * become one for the whole cache, so neither a burst nor an outage makes a caller wait.
 */
final class Outbox {
  private static final int MOST_BYTES = 1 << 20;

  /** What an invalidation takes on the heap beside its text and bytes, roughly. */
  private static final int OVERHEAD_BYTES = 100;

  private final String cacheName;
  private final Consumer<Outbox> onFirst;

  @GuardedBy("this")
  private Map<Invalidation, byte[]> pending = new HashMap<>();

  @GuardedBy("this")
  private long bytes;

  /** {@code onFirst} hears whenever the outbox stops being empty. */
  Outbox(String cacheName, Consumer<Outbox> onFirst) {
    this.cacheName = cacheName;
    this.onFirst = onFirst;
  }

  void add(Invalidation invalidation) {
    add(invalidation, Message.NO_BYTES);
  }

  void add(Invalidation invalidation, byte[] keyBytes) {
    if (store(invalidation, keyBytes)) {
      onFirst.accept(this);
    }
  }

  /** Returns whether it was the first. */
  private synchronized boolean store(Invalidation invalidation, byte[] keyBytes) {
    boolean first = pending.isEmpty();
    if (!pending.containsKey(Invalidation.ALL) && pending.put(invalidation, keyBytes) == null) {
      int length = invalidation.text().length();
      bytes += OVERHEAD_BYTES + length + keyBytes.length;
      if (bytes > MOST_BYTES || length > Message.LONGEST_TEXT) {
        pending = new HashMap<>(Map.of(Invalidation.ALL, Message.NO_BYTES));
      }
    }
    return first;
  }

  /** Empties the outbox into a message. */
  synchronized Message take() {
    var message = new Message(cacheName, pending);
    pending = new HashMap<>();
    bytes = 0;
    return message;
  }

  /** Takes back a message that may not have arrived. */
  void restore(Message message) {
    message.invalidations().forEach(this::add);
  }
}
