package dev.mayfly.internal.cache;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.mayfly.internal.store.Daemons;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/** The threads on which one manager runs user code. No thread or pool exists until it is needed. */
final class Workers {
  private static final int MAX_LOADERS = 32;
  private static final int IDLE_SECONDS = 30;

  /** Unbounded, so that a stuck listener starves no other. Each {@link Worker} uses one at most. */
  final Executor listeners = task -> pools().listeners.execute(task);

  /** Runs {@code loadAll}. After closing it runs a task in place, which reports the closing. */
  final Executor loaders = task -> pools().loaders.execute(task);

  private final ClassLoader classLoader;

  // Written under this object's monitor.
  private volatile @Nullable Pools pools;
  private boolean closed;

  Workers(ClassLoader classLoader) {
    this.classLoader = classLoader;
  }

  private Pools pools() {
    Pools known = pools;
    return known != null ? known : createPools();
  }

  private synchronized Pools createPools() {
    Pools known = pools;
    if (known == null) {
      known = new Pools(classLoader);
      if (closed) {
        known.close();
      }
      pools = known;
    }
    return known;
  }

  /** Ends the threads, interrupting callbacks that have outstayed their grace. */
  void close() {
    Pools known;
    synchronized (this) {
      closed = true;
      known = pools;
    }
    if (known != null) {
      known.close();
    }
  }

  private static final class Pools {
    final ThreadPoolExecutor listeners;
    final ThreadPoolExecutor loaders;
    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();

    Pools(ClassLoader classLoader) {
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
}
