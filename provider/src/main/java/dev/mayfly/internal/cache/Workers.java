package dev.mayfly.internal.cache;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.mayfly.internal.store.Daemons;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;

/** The threads on which one manager runs user code. None exists until it is needed. */
final class Workers {
  private static final int MAX_LOADERS = 32;
  private static final int IDLE_SECONDS = 30;

  /** Unbounded, so that a stuck listener starves no other. Each {@link Worker} uses one at most. */
  final ThreadPoolExecutor listeners;

  /** Runs {@code loadAll}. After closing it runs a task in place, which reports the closing. */
  final ThreadPoolExecutor loaders;

  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();

  Workers(ClassLoader classLoader) {
    listeners =
        new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            IDLE_SECONDS,
            SECONDS,
            new SynchronousQueue<>(),
            tracked(new Daemons("listener", classLoader)));
    loaders =
        new ThreadPoolExecutor(
            MAX_LOADERS,
            MAX_LOADERS,
            IDLE_SECONDS,
            SECONDS,
            new LinkedBlockingQueue<>(),
            tracked(new Daemons("loader", classLoader)),
            (task, pool) -> task.run());
    loaders.allowCoreThreadTimeOut(true);
  }

  private ThreadFactory tracked(ThreadFactory factory) {
    return task -> {
      threads.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
      Thread thread = factory.newThread(task);
      threads.add(thread);
      return thread;
    };
  }

  /** Ends the threads, interrupting callbacks that have outstayed their grace. */
  void close() {
    listeners.shutdown();
    loaders.shutdown();
    threads.remove(Thread.currentThread());
    threads.forEach(Thread::interrupt);
    long end = System.nanoTime() + SECONDS.toNanos(1);
    try {
      for (Thread thread : threads) {
        NANOSECONDS.timedJoin(thread, end - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    threads.clear();
  }
}
