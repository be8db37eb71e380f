package dev.mayfly.redis.client;

import dev.mayfly.internal.store.Daemons;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** A daemon thread that repeats its tasks, once it has been started or woken. */
public final class Routine {
  /** Something to be done again and again. */
  public interface Task {
    /** Returns the nanoseconds until it should run again at the latest. */
    long run();
  }

  private static final System.Logger LOG = System.getLogger("dev.mayfly");
  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
  private static final long JOIN_MILLIS = 1000;

  private final List<Task> tasks;
  private final Thread thread;
  private final Semaphore wakes = new Semaphore(0);
  private volatile boolean started;
  private volatile boolean closed;

  public Routine(String role, ClassLoader loader, Task... tasks) {
    this.tasks = new CopyOnWriteArrayList<>(tasks);
    thread = new Daemons("redis-" + role, loader).newThread(this::repeat);
  }

  public void add(Task task) {
    tasks.add(task);
    wakes.release();
  }

  public void remove(Task task) {
    tasks.remove(task);
  }

  /** Starts the thread, unless that has been done. */
  public void start() {
    if (!started) {
      synchronized (this) {
        if (!started) {
          thread.start();
          started = true;
        }
      }
    }
  }

  /** Makes sure that a run of each task begins after this call, and soon. */
  public void wake() {
    start();
    if (wakes.availablePermits() == 0) {
      wakes.release();
    }
  }

  private void repeat() {
    try {
      while (!closed) {
        wakes.drainPermits();
        long restNanos = tasks.stream().mapToLong(this::run).min().orElse(Long.MAX_VALUE);
        boolean unused = wakes.tryAcquire(restNanos, TimeUnit.NANOSECONDS);
      }
    } catch (InterruptedException e) {
      // Only close() interrupts.
    }
  }

  private long run(Task task) {
    try {
      return task.run();
    } catch (RuntimeException | Error e) {
      // Callers hear of an outage from their own calls.
      Level level = closed || e instanceof ServerException ? Level.DEBUG : Level.WARNING;
      LOG.log(level, thread.getName() + " failed, and will try again.", e);
      return RETRY_NANOS;
    }
  }

  /** Ends the thread, and waits for that unless a task is stuck. */
  public void close() {
    closed = true;
    thread.interrupt();
    try {
      thread.join(JOIN_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
