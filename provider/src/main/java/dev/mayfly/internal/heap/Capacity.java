package dev.mayfly.internal.heap;

import dev.mayfly.CacheFullException;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * How much of a cache's bound is in use. A cache that may not evict reserves room before it writes.
 * One that may is charged afterwards, and its writer evicts what does not fit. A full cache thus
 * swaps one entry for another without changing this count, which all its writers read. CounterTest
 * and BoundsTest race writers against it.
 */
final class Capacity {
  /** The count lies in the middle of an array, to keep it off the cache lines that hits read. */
  private static final int USED = 6;

  final long bound;
  private final String cacheName;
  private final String setting;
  private final AtomicLongArray counts = new AtomicLongArray(2 * USED + 2);

  Capacity(String cacheName, String setting, long bound) {
    this.cacheName = cacheName;
    this.setting = setting;
    this.bound = bound;
  }

  long used() {
    return counts.get(USED);
  }

  /** With a weight of zero, this says whether the bound is exceeded. */
  boolean lacks(long weight) {
    return used() + weight > bound;
  }

  void add(long weight) {
    if (weight != 0) {
      counts.addAndGet(USED, weight);
    }
  }

  boolean tryReserve(long weight) {
    for (long used = used(); used + weight <= bound; used = used()) {
      if (counts.compareAndSet(USED, used, used + weight)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Counts as much of the weight as fits, and returns the rest together with any earlier excess.
   * That debt is the caller's alone, so no two writers evict for the same room.
   */
  long charge(long weight) {
    while (true) {
      long used = used();
      long counted = Math.min(used + weight, bound);
      if (counted == used || counts.compareAndSet(USED, used, counted)) {
        return used + weight - counted;
      }
    }
  }

  /**
   * Does {@link #charge} for a debt less a victim's weight, unless the whole debt fits by now. Then
   * it counts nothing and returns -1, and the victim should stay.
   */
  long pay(long debt, long victimWeight) {
    for (long used = used(); used + debt > bound; used = used()) {
      long total = used + debt - victimWeight;
      long counted = Math.min(total, bound);
      if (counted == used || counts.compareAndSet(USED, used, counted)) {
        return total - counted;
      }
    }
    return -1;
  }

  CacheFullException refusal() {
    return new CacheFullException(
        "Cache '%s' is full (%s = %d) and has eviction = none, so the write was refused. Remove entries, raise %s, or allow eviction."
            .formatted(cacheName, setting, bound, setting));
  }
}
