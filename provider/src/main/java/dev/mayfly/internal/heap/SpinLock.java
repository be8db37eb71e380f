package dev.mayfly.internal.heap;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/**
 * Guards sections that are short and run no user code. It costs one atomic instruction where a
 * monitor costs two, and does not put a thread to sleep over a wait of nanoseconds.
 */
@SuppressWarnings("serial") // Extends AtomicBoolean only to save an indirection.
final class SpinLock extends AtomicBoolean {
  private static final int SPINS = 64;
  private static final int YIELDS = 64;

  void lock() {
    for (int round = 0; get() || !compareAndSet(false, true); round++) {
      pause(round);
    }
  }

  void unlock() {
    setRelease(false);
  }

  /** Waits a little, more politely the longer it has been: the other thread may need this core. */
  @SuppressWarnings("ThreadPriorityCheck") // Nothing depends on the yield but speed.
  static void pause(int round) {
    if (round < SPINS) {
      Thread.onSpinWait();
    } else if (round < SPINS + YIELDS) {
      Thread.yield();
    } else {
      LockSupport.parkNanos(10_000);
    }
  }
}
