package dev.mayfly.internal.cache;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs tasks one at a time and in order, on a thread that it borrows only while it has some.
 * EventOrderTest covers the order.
 */
final class Worker {
  /** Waking a thread costs a writer more than its write, so a busy worker naps before it leaves. */
  private static final long LINGER_NANOS = 100_000;

  private final Executor threads;
  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean running = new AtomicBoolean();

  Worker(Executor threads) {
    this.threads = threads;
  }

  void submit(Runnable task) {
    tasks.add(task);
    start();
  }

  /** Runs the waiting tasks on this thread, for an owner that no longer cares about order. */
  void runQueued() {
    for (Runnable task; (task = tasks.poll()) != null; ) {
      task.run();
    }
  }

  private void start() {
    if (!running.get() && running.compareAndSet(false, true)) {
      try {
        threads.execute(this::drain);
      } catch (RejectedExecutionException e) {
        // The manager has closed, so the tasks call no listener. A writer may be waiting for one.
        running.set(false);
        runQueued();
      } catch (OutOfMemoryError e) {
        // No thread can be had. The next task tries again.
        running.set(false);
      }
    }
  }

  private void drain() {
    try {
      do {
        for (Runnable task; (task = tasks.poll()) != null; ) {
          task.run();
          // One listener's interrupt is not the next one's.
          Thread.interrupted();
        }
        LockSupport.parkNanos(LINGER_NANOS);
      } while (!tasks.isEmpty());
    } finally {
      running.set(false);
      if (!tasks.isEmpty()) {
        start();
      }
    }
  }
}
