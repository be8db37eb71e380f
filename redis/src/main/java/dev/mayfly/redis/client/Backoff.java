package dev.mayfly.redis.client;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The pauses between the tries of one call: short at first, and never in step with others'. */
public final class Backoff {
  private static final long FIRST_NANOS = TimeUnit.MICROSECONDS.toNanos(100);
  private static final long LONGEST_NANOS = TimeUnit.MILLISECONDS.toNanos(25);

  private long limitNanos = FIRST_NANOS;

  public void pause() {
    LockSupport.parkNanos(nextNanos());
  }

  /** Returns the next pause, for a caller that must not block. */
  public long nextNanos() {
    long nanos = ThreadLocalRandom.current().nextLong(limitNanos / 2, limitNanos);
    limitNanos = Math.min(limitNanos * 2, LONGEST_NANOS);
    return nanos;
  }
}
