package dev.mayfly.hibernate;

import java.lang.System.Logger.Level;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import javax.cache.Cache;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** Keeps Hibernate off the shared caches from a failure of Redis until they have been emptied. */
final class OutageRecovery implements AutoCloseable {
  /*
   * Transactions go on committing during an outage, and their invalidations are lost. Replaying
   * this instance's would not do: another instance may have died with its own, and a server that
   * restarts from a snapshot brings back rows that were invalidated long before. So any instance
   * that meets an outage, even on a read, empties every shared cache when the server is back.
   *
   * Invalidations resume before the emptying starts, so each commit is covered by one or the other.
   * Reads resume only after a pause and a second emptying, which covers what other instances
   * committed before they too found the server again. OutageTest holds it to this.
   */

  private static final System.Logger LOGGER = System.getLogger("dev.mayfly");
  private static final long RETRY_MILLIS = 100;
  private static final long PAUSE_MILLIS = 1000;

  private enum State {
    UP,
    DOWN,
    EMPTYING
  }

  private final AtomicReference<State> state = new AtomicReference<>(State.UP);
  private final List<Cache<Object, Object>> caches = new CopyOnWriteArrayList<>();
  private final Runnable afterwards;
  private volatile @Nullable Thread thread;
  private volatile boolean closed;

  OutageRecovery(Runnable afterwards) {
    this.afterwards = afterwards;
  }

  void watch(Cache<Object, Object> cache) {
    caches.add(cache);
  }

  boolean allowsReads() {
    return state.get() == State.UP;
  }

  boolean allowsWrites() {
    return state.get() != State.DOWN;
  }

  void begin(CacheException cause) {
    if (state.getAndSet(State.DOWN) == State.UP) {
      LOGGER.log(
          Level.WARNING,
          "Hibernate's regions cannot reach Redis. Hibernate uses the database until they can.",
          cause);
      Thread started = new Thread(this::recover, "mayfly-hibernate-recovery");
      started.setDaemon(true);
      thread = started;
      started.start();
    }
  }

  private void recover() {
    try {
      do {
        Thread.sleep(RETRY_MILLIS);
      } while (!closed && !resume());
      if (!closed) {
        LOGGER.log(Level.INFO, "Hibernate's regions are back on Redis, and start empty.");
        afterwards.run();
      }
    } catch (InterruptedException | IllegalStateException closing) {
      LOGGER.log(Level.DEBUG, "Hibernate's regions closed during an outage.", closing);
    }
  }

  private boolean resume() throws InterruptedException {
    try {
      // A processor needs the server whatever the cache's near cache or on-outage setting.
      caches.get(0).invoke("recovery", (entry, unused) -> entry.exists());
      state.set(State.EMPTYING);
      empty();
      Thread.sleep(PAUSE_MILLIS);
      empty();
      return state.compareAndSet(State.EMPTYING, State.UP);
    } catch (CacheException e) {
      state.set(State.DOWN);
      return false;
    }
  }

  /** Timestamps go first: without them no older transaction can fill a region that was emptied. */
  private void empty() {
    caches.stream().filter(UpdateTimestamps::isKeptIn).forEach(Cache::clear);
    caches.stream().filter(cache -> !UpdateTimestamps.isKeptIn(cache)).forEach(Cache::clear);
  }

  /** Stops, after a last try at emptying the caches if that is still owed. */
  @Override
  public void close() {
    closed = true;
    Thread running = thread;
    if (running != null) {
      running.interrupt();
    }
    if (!allowsReads()) {
      try {
        empty();
      } catch (CacheException | IllegalStateException e) {
        LOGGER.log(
            Level.WARNING,
            "Hibernate is closing while Redis is out of reach, so its regions may keep rows that have changed. Unless another instance met this outage too, call evictAllRegions() once Redis is back.",
            e);
      }
    }
  }
}
