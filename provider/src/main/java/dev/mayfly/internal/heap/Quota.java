package dev.mayfly.internal.heap;

import dev.mayfly.internal.store.CacheFullException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The bound of a cache that may not evict. Writers reserve room first, so it is never passed.
 * CounterTest races writers against it.
 */
final class Quota {
  private final String cacheName;
  private final String setting;
  private final long limit;
  private final AtomicLong used = new AtomicLong();

  Quota(String cacheName, String setting, long limit) {
    this.cacheName = cacheName;
    this.setting = setting;
    this.limit = limit;
  }

  boolean tryReserve(long weight) {
    for (long current = used.get(); weight <= limit - current; current = used.get()) {
      if (used.compareAndSet(current, current + weight)) {
        return true;
      }
    }
    return false;
  }

  void adjust(long weight) {
    if (weight != 0) {
      used.addAndGet(weight);
    }
  }

  CacheFullException refusal() {
    return new CacheFullException(cacheName, setting, limit);
  }
}
