package dev.mayfly.redis.client;

import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * Yields for a moment before a thread parks for its reply: adaptive spinning. On a near server,
 * waking a parked thread takes about as long as the round trip.
 *
 * <p>Each spin that runs out of time doubles the number of waits that then park at once, so a
 * server further away or a busy machine costs next to no processor time. The counts race, which
 * only blurs that.
 */
final class SpinWait {
  private static final long LONGEST_NANOS = TimeUnit.MICROSECONDS.toNanos(100);
  private static final int MOST_SKIPS = 1024;

  private int penalty;
  private int skips;

  void spinFor(Future<?> reply) {
    if (reply.isDone() || isVirtual(Thread.currentThread())) {
      return;
    }
    if (skips > 0) {
      skips--;
      return;
    }
    if (yieldUntilDone(reply)) {
      penalty = 0;
    } else {
      skips = penalty;
      penalty = Math.min(2 * penalty + 1, MOST_SKIPS);
    }
  }

  @SuppressWarnings("ThreadPriorityCheck") // The I/O thread or the server may need this core.
  private static boolean yieldUntilDone(Future<?> reply) {
    long start = System.nanoTime();
    do {
      Thread.yield();
      // Even if the reply is here: on a busy machine, a yield can cost another's whole time slice.
      if (System.nanoTime() - start > LONGEST_NANOS) {
        return false;
      }
    } while (!reply.isDone());
    return true;
  }

  /** Java 17 has no method for this, and no virtual threads. */
  private static boolean isVirtual(Thread thread) {
    return thread.getClass().getName().equals("java.lang.VirtualThread");
  }
}
