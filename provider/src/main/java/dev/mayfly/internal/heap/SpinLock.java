package dev.mayfly.internal.heap;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;

/**
 * Guards sections that are short and run no user code. It costs one atomic instruction where a
 * monitor costs two, and does not put a thread to sleep over a wait of nanoseconds. It is a {@link
 * Lock} so that Error Prone can check what it guards; a wait this short needs no other form.
 */
@SuppressWarnings("serial") // Extends AtomicBoolean only to save an indirection.
final class SpinLock extends AtomicBoolean implements Lock {
  private static final int SPINS = 64;
  private static final int YIELDS = 64;

  @Override
  public void lock() {
    for (int round = 0; !tryLock(); round++) {
      pause(round);
    }
  }

  @Override
  public void lockInterruptibly() {
    lock();
  }

  @Override
  public boolean tryLock() {
    return !get() && compareAndSet(false, true);
  }

  @Override
  public boolean tryLock(long time, TimeUnit unit) {
    lock();
    return true;
  }

  @Override
  public Condition newCondition() {
    throw new UnsupportedOperationException("Nothing may wait while it holds a spin lock");
  }

  @Override
  public void unlock() {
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
