package dev.mayfly.internal.guard;

import java.lang.System.Logger.Level;
import java.util.concurrent.atomic.AtomicBoolean;

/** One store's place under the {@link HeapGuard}. */
public final class GuardedCache {
  /** Used under the guard's lock. */
  final Holdings holdings;

  private final HeapGuard guard;
  private final String cacheName;
  private final AtomicBoolean warned = new AtomicBoolean();

  GuardedCache(HeapGuard guard, String cacheName, Holdings holdings) {
    this.guard = guard;
    this.cacheName = cacheName;
    this.holdings = holdings;
  }

  /** Call after each write. Now and then it looks at the heap, and it waits for any shedding. */
  public void wrote(Object key, Object storedValue) {
    long moved = guard.sampler.pick(key, storedValue);
    if (moved != 0) {
      guard.look(this, key, storedValue, moved);
    }
  }

  public void close() {
    guard.leave(this);
  }

  /** Logs, the first time, that the cache sheds. */
  void warn() {
    if (warned.compareAndSet(false, true)) {
      System.getLogger("dev.mayfly")
          .log(
              Level.WARNING,
              "The heap is nearly full, so cache '%s' is shedding entries. Give it a max-entries or max-weight that fits the heap, or eviction = none if it must lose nothing."
                  .formatted(cacheName));
    }
  }
}
