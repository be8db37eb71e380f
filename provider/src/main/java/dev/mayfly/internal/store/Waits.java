package dev.mayfly.internal.store;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * One cache's waiting: a queue for each claimed key that is wanted, and the limit on any wait.
 *
 * <p>Waiters are served in the order of their coming. Only the first in a queue watches the claim,
 * so a release wakes one thread. A newcomer may take a free key ahead of them, which keeps a busy
 * key from idling while a thread wakes, but not once the first has waited a millisecond: the rule
 * of Go's mutex. WaiterTest covers the order, interrupts and time-outs.
 */
public final class Waits {
  private static final long OVERDUE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
  private static final String CLAIMED_KEY = "a key that another thread or another instance holds";

  private final String cacheName;
  private final long timeoutNanos;
  private final ConcurrentHashMap<KeyQueue, KeyQueue> queues = new ConcurrentHashMap<>();

  public Waits(String cacheName, Duration timeout) {
    this.cacheName = cacheName;
    this.timeoutNanos = TimeUnit.NANOSECONDS.convert(timeout);
  }

  /** Returns how long one operation may wait in all. */
  public long timeoutNanos() {
    return timeoutNanos;
  }

  /** Whether a newcomer must queue for this key even if it is free. */
  public boolean isOverdue(Object key) {
    KeyQueue queue = queues.isEmpty() ? null : queues.get(new KeyQueue(key));
    return queue != null
        && queue.turn.isLocked()
        && System.nanoTime() - queue.firstSinceNanos > OVERDUE_NANOS;
  }

  /**
   * Queues for a key, and once first in its queue, repeats {@code attempt} until it succeeds.
   *
   * @param released returns what completes when the key's present claim may have ended
   * @throws WaitGraph.CycleException if the key's holder is this thread or waits for it
   * @throws CacheException if patience runs out or the thread is interrupted
   */
  public <T> T inTurn(
      Object key, Supplier<@Nullable T> attempt, Supplier<? extends Future<?>> released) {
    long startNanos = System.nanoTime();
    KeyQueue queue = pin(key);
    try {
      return WaitGraph.waitingFor(
          queue, cacheName, () -> inTurn(queue, startNanos, attempt, released));
    } finally {
      unpin(queue);
    }
  }

  private <T> T inTurn(
      KeyQueue queue,
      long startNanos,
      Supplier<@Nullable T> attempt,
      Supplier<? extends Future<?>> released) {
    try {
      while (!queue.turn.tryLock(patienceLeft(startNanos, CLAIMED_KEY), TimeUnit.NANOSECONDS)) {}
    } catch (InterruptedException e) {
      throw interrupted(CLAIMED_KEY);
    }
    try {
      queue.firstSinceNanos = startNanos;
      // Others wait for this thread now, so it must leave listeners to a worker.
      queue.enter();
      T result;
      while ((result = attempt.get()) == null) {
        await(released.get(), startNanos, CLAIMED_KEY);
      }
      return result;
    } finally {
      queue.exit();
      queue.turn.unlock();
    }
  }

  /** Waits for another's load, and returns its outcome. */
  public @Nullable Object join(Lookup.Loading<?> load, long startNanos) {
    return WaitGraph.waitingFor(
        load.resource(), cacheName, () -> await(load.outcome(), startNanos, "another call's load"));
  }

  private <T> T await(Future<T> signal, long startNanos, String what) {
    while (true) {
      try {
        return signal.get(patienceLeft(startNanos, what), TimeUnit.NANOSECONDS);
      } catch (InterruptedException e) {
        throw interrupted(what);
      } catch (TimeoutException e) {
        // The next round says so.
      } catch (ExecutionException e) {
        throw new AssertionError("A signal never fails", e);
      }
    }
  }

  /** Returns how much longer a wait for {@code what} may last, or throws if it must end. */
  public long patienceLeft(long startNanos, String what) {
    if (Thread.currentThread().isInterrupted()) {
      throw interrupted(what);
    }
    long leftNanos = timeoutNanos - (System.nanoTime() - startNanos);
    if (leftNanos <= 0) {
      throw timedOut(what);
    }
    return leftNanos;
  }

  public CacheException timedOut(String what) {
    return new CacheException(
        "Cache '%s' gave up after %d ms of waiting for %s. Look for a stuck loader, writer, processor or listener, or raise claim-timeout."
            .formatted(cacheName, timeoutNanos / 1_000_000, what));
  }

  private CacheException interrupted(String what) {
    Thread.currentThread().interrupt();
    return new CacheException(
        "Cache '%s' was interrupted while waiting for %s.".formatted(cacheName, what),
        new InterruptedException());
  }

  /** Returns the key's queue, which stays its only one until {@link #unpin}. */
  KeyQueue pin(Object key) {
    return queues.compute(
        new KeyQueue(key),
        (fresh, existing) -> {
          KeyQueue queue = existing != null ? existing : fresh;
          queue.pins++;
          return queue;
        });
  }

  void unpin(Object queue) {
    queues.computeIfPresent((KeyQueue) queue, (same, own) -> --own.pins == 0 ? null : own);
  }

  /** Equal to another for an equal key. It keeps its hash, so it is found even if that changes. */
  static final class KeyQueue extends Hold {
    private final Object key;
    private final int hash;
    private final ReentrantLock turn = new ReentrantLock(/* fair= */ true);
    private volatile long firstSinceNanos;

    /** Changed only inside the map's atomic updates. */
    private int pins;

    private KeyQueue(Object key) {
      this.key = key;
      hash = key.hashCode();
    }

    @Override
    Object pin() {
      // The first in the queue does not hold the key, so this is no edge of any cycle.
      return turn;
    }

    @Override
    void unpin(Object resource) {}

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof KeyQueue that && Objects.equals(key, that.key);
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }
}
