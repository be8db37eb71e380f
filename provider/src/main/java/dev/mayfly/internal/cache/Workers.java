package dev.mayfly.internal.cache;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.mayfly.internal.store.Daemons;
import dev.mayfly.internal.store.Reply;
import dev.mayfly.internal.store.Waits;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The threads on which one manager runs user code. No thread or pool exists until it is needed. */
@SuppressWarnings("CollectionUndefinedEquality") // Futures are kept by their identity.
final class Workers {
  private static final int MAX_LOADERS = 32;
  private static final int MAX_WAITERS = 64;
  private static final int MAX_REFRESHERS = 128;
  private static final int ASYNC_PARALLELISM = 64;
  private static final int IDLE_SECONDS = 30;

  /** Unbounded, so that a stuck listener starves no other. Each {@link Worker} uses one at most. */
  final Executor listeners = task -> pools().listeners.execute(task);

  /** Runs the {@code CacheLoader} for {@code loadAll} and for asynchronous calls. */
  final Executor loaders = task -> orInPlace(pools().loaders, task);

  /** Runs background refreshes, and refuses one for which it has no thread. */
  final Executor refreshers = task -> pools().refreshers.execute(task);

  /**
   * Completes asynchronous calls, and so runs users' stages. It adds a thread for each stage that
   * waits for another future, which a fixed pool could not survive.
   */
  final Executor async = task -> orInPlace(pools().async, task);

  /** Runs the part of an asynchronous call that waits for a key, or calls a writer or listener. */
  final Executor waiters = task -> orInPlace(pools().waiters, task);

  private final ClassLoader classLoader;

  /** Written under this object's monitor. */
  private volatile @Nullable Pools pools;

  /** Written under this object's monitor. */
  private volatile boolean closed;

  /** The futures that have a time limit running, with the names of their caches. */
  private final Map<CompletableFuture<?>, String> limited = new ConcurrentHashMap<>();

  Workers(ClassLoader classLoader) {
    this.classLoader = classLoader;
  }

  /** After closing a task runs in place, where it reports the closing. */
  private static void orInPlace(Executor pool, Runnable task) {
    try {
      pool.execute(task);
    } catch (RejectedExecutionException e) {
      task.run();
    }
  }

  /** Finishes a reply's work without blocking this thread, or one that reads a connection. */
  <T> CompletableFuture<T> future(Reply<T> reply) {
    if (reply.isDone()) {
      return CompletableFuture.completedFuture(reply.await());
    }
    return reply.isDeferred()
        ? future(reply::await, waiters)
        : reply.arrival().handleAsync((answer, failure) -> reply.await(), async).copy();
  }

  /** Does work that may block on a pool that users' stages cannot use up. */
  <T> CompletableFuture<T> future(Supplier<T> work, Executor pool) {
    return CompletableFuture.supplyAsync(work, pool).whenCompleteAsync((result, e) -> {}, async);
  }

  /** Runs a task that does not block after a delay, unless the manager has closed by then. */
  Future<?> schedule(Runnable task, long delayNanos) {
    try {
      return pools().timer.schedule(task, delayNanos, NANOSECONDS);
    } catch (RejectedExecutionException e) {
      return CompletableFuture.completedFuture(null);
    }
  }

  /** Fails a future that is not done at {@code claim-timeout}, or when the manager closes. */
  void limit(CompletableFuture<?> future, String cacheName, Waits waits) {
    Runnable giveUp = () -> future.completeExceptionally(waits.timedOut("a load's future"));
    Future<?> timer = schedule(() -> async.execute(giveUp), waits.timeoutNanos());
    limited.put(future, cacheName);
    var unused =
        future.whenComplete(
            (value, failure) -> {
              timer.cancel(false);
              limited.remove(future);
            });
    if (closed) {
      failAsClosed(future, cacheName);
    }
  }

  private static void failAsClosed(CompletableFuture<?> future, String cacheName) {
    future.completeExceptionally(CacheLifecycle.closed(cacheName));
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
    limited.forEach(Workers::failAsClosed);
  }

  private static final class Pools {
    final ExecutorService listeners;
    final ExecutorService loaders;
    final ExecutorService waiters;
    final ExecutorService refreshers;
    final ExecutorService async;
    final ScheduledThreadPoolExecutor timer;
    private final ClassLoader classLoader;
    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();

    Pools(ClassLoader classLoader) {
      this.classLoader = classLoader;
      listeners = withoutQueue("listener", Integer.MAX_VALUE);
      refreshers = withoutQueue("refresher", MAX_REFRESHERS);
      loaders = withQueue("loader", MAX_LOADERS);
      waiters = withQueue("waiter", MAX_WAITERS);
      async =
          new ForkJoinPool(ASYNC_PARALLELISM, this::newAsyncThread, null, /* asyncMode= */ true);
      timer = new ScheduledThreadPoolExecutor(1, daemons("timer"));
      timer.setRemoveOnCancelPolicy(true);
      timer.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    private ExecutorService withoutQueue(String role, int limit) {
      return new ThreadPoolExecutor(
          0, limit, IDLE_SECONDS, SECONDS, new SynchronousQueue<>(), daemons(role));
    }

    private ExecutorService withQueue(String role, int limit) {
      var pool =
          new ThreadPoolExecutor(
              limit, limit, IDLE_SECONDS, SECONDS, new LinkedBlockingQueue<>(), daemons(role));
      pool.allowCoreThreadTimeOut(true);
      return pool;
    }

    private ThreadFactory daemons(String role) {
      ThreadFactory factory = new Daemons(role, classLoader);
      return task -> tracked(factory.newThread(task));
    }

    private ForkJoinWorkerThread newAsyncThread(ForkJoinPool pool) {
      ForkJoinWorkerThread thread = ForkJoinPool.defaultForkJoinWorkerThreadFactory.newThread(pool);
      thread.setName("mayfly-async-" + thread.getId());
      thread.setContextClassLoader(classLoader);
      return tracked(thread);
    }

    private <T extends Thread> T tracked(T thread) {
      threads.removeIf(other -> other.getState() == Thread.State.TERMINATED);
      threads.add(thread);
      return thread;
    }

    void close() {
      List.of(listeners, loaders, waiters, refreshers, async, timer)
          .forEach(ExecutorService::shutdown);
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
