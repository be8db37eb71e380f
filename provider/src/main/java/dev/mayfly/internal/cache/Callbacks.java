package dev.mayfly.internal.cache;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.mayfly.internal.store.Activity;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import javax.cache.configuration.Factory;

/**
 * Users' objects that are closed together, once the calls that are running in them have ended.
 * ClosingTest holds it to this.
 */
final class Callbacks {
  private static final System.Logger LOGGER = System.getLogger("dev.mayfly");
  private static final long GRACE_NANOS = SECONDS.toNanos(5);

  private final String cacheName;

  /** Filled while the owner is being built. */
  private final List<AutoCloseable> closeables = new ArrayList<>(0);

  // Two striped counts rather than one that goes up and down, which all callers would contend for.
  private final LongAdder entered = new LongAdder();
  private final LongAdder exited = new LongAdder();

  private volatile boolean stopped;

  Callbacks(String cacheName) {
    this.cacheName = cacheName;
  }

  /** Returns the {@link System#nanoTime} until which a closing that starts now may wait. */
  static long endOfGrace() {
    return System.nanoTime() + GRACE_NANOS;
  }

  <T> T create(Factory<T> factory, String what) {
    T callback = factory.create();
    if (callback == null) {
      throw new IllegalArgumentException(
          "The %s factory of cache '%s' returned null.".formatted(what, cacheName));
    }
    if (callback instanceof AutoCloseable closeable
        && closeables.stream().noneMatch(known -> known == closeable)) {
      closeables.add(closeable);
    }
    return callback;
  }

  /** Starts a call, which {@link #exit} must end, or returns false if it is too late. */
  boolean enter() {
    entered.increment();
    if (stopped) {
      exit();
      return false;
    }
    return true;
  }

  void exit() {
    exited.increment();
  }

  void stop() {
    stopped = true;
  }

  void close(long endOfGraceNanos) {
    stop();
    // A callback that closes its own cache would wait for itself.
    int own = Activity.isIdle() ? 0 : 1;
    while (running() > own
        && System.nanoTime() - endOfGraceNanos < 0
        && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(this, MILLISECONDS.toNanos(1));
    }
    for (AutoCloseable closeable : closeables) {
      try {
        closeable.close();
      } catch (Exception e) {
        LOGGER.log(
            Level.WARNING,
            "Cache '%s' could not close its %s."
                .formatted(cacheName, closeable.getClass().getName()),
            e);
      }
    }
  }

  private long running() {
    // Exits first, so that a call is never seen to end without being seen to start.
    long ended = exited.sum();
    return entered.sum() - ended;
  }
}
