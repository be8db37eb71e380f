package dev.mayfly.spring;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;

/*
 * Tells a transaction whether this JVM may have written or evicted a key since it began.
 *
 * A ticket only covers the time from the miss on. But a transaction can read a row as it was long
 * before that, from its snapshot or from its persistence context, and would cache it after the
 * writer's eviction. So each transaction starts an epoch, and each write leaves the epoch in the
 * slot of its key or tag. Keys share slots, which can only cost an entry that was sound.
 * CachedMethodContract covers it.
 */
final class RecentWrites {
  private static final int SLOTS = 512;
  private static final int EVERY_KEY = SLOTS;
  private static final AtomicLong EPOCH = new AtomicLong();

  private final AtomicLongArray epochs = new AtomicLongArray(SLOTS + 1);

  /** Starts an epoch, and returns it. */
  static long newEpoch() {
    return EPOCH.incrementAndGet();
  }

  void add(Object keyOrTag) {
    if (EPOCH.get() != 0) {
      stamp(slotOf(keyOrTag));
    }
  }

  void addAll() {
    stamp(EVERY_KEY);
  }

  private void stamp(int slot) {
    long now = EPOCH.get();
    if (epochs.get(slot) < now) {
      epochs.accumulateAndGet(slot, now, Math::max);
    }
  }

  boolean mayInclude(Object keyOrTag, long since) {
    return epochs.get(EVERY_KEY) >= since || epochs.get(slotOf(keyOrTag)) >= since;
  }

  private static int slotOf(Object keyOrTag) {
    int hash = keyOrTag.hashCode();
    return (hash ^ (hash >>> 16)) & (SLOTS - 1);
  }
}
