package dev.mayfly.hibernate;

import java.util.concurrent.atomic.AtomicLongArray;

/**
 * When this JVM last changed each row of a region, in fixed memory: keys share slots, so it may
 * date a change too late but never too early. It stands in for a tombstone that a bounded cache has
 * evicted.
 */
final class RecentChanges {
  private static final int SLOT_BITS = 10;

  private final AtomicLongArray ticks = new AtomicLongArray(1 << SLOT_BITS);

  void record(Object key) {
    ticks.accumulateAndGet(slot(key), Moment.currentTick(), Math::max);
  }

  boolean mayHaveChangedSince(Object key, long tick) {
    return ticks.get(slot(key)) >= tick;
  }

  /** Fibonacci hashing. */
  private static int slot(Object key) {
    return (key.hashCode() * 0x9E3779B9) >>> (Integer.SIZE - SLOT_BITS);
  }
}
