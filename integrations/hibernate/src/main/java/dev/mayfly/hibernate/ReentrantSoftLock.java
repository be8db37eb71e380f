package dev.mayfly.hibernate;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import org.hibernate.cache.spi.access.SoftLock;
import org.jspecify.annotations.Nullable;

/**
 * This JVM's handle on a soft lock. Hibernate locks anew for each flush and each bulk statement,
 * and a long transaction would otherwise fill one tombstone with thousands of locks.
 */
final class ReentrantSoftLock implements SoftLock {
  private static final long REUSE_NANOS = Tombstone.LOCK_TIMEOUT.toNanos() / 2;

  /** Null if the lock could not be written. */
  private final @Nullable Moment taken;

  @GuardedBy("this")
  private int holds = 1;

  @GuardedBy("this")
  private boolean reentered;

  ReentrantSoftLock(@Nullable Moment taken) {
    this.taken = taken;
  }

  @Nullable Moment taken() {
    return taken;
  }

  /** Holds the lock once more, unless it was never written, is released or will soon lapse. */
  synchronized boolean reenter() {
    if (taken == null || holds == 0 || Moment.currentTick() - taken.tick() > REUSE_NANOS) {
      return false;
    }
    holds++;
    reentered = true;
    return true;
  }

  synchronized boolean wasReentered() {
    return reentered;
  }

  /** Gives up one hold, and returns the lock to take out of the cache if that was the last. */
  synchronized @Nullable Moment release() {
    return --holds == 0 ? taken : null;
  }

  synchronized boolean isHeld() {
    return holds > 0;
  }
}
