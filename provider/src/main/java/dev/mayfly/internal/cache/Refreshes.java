package dev.mayfly.internal.cache;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.MayflyConfiguration.RefreshBy;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What all of one cache's refreshes share: where they run, how many may run in the background, and
 * how long to wait after a failure. A refresh itself is a {@link Load}.
 *
 * <p>The back-off is the cache's and not each entry's. That costs an entry nothing, and suits the
 * usual cause, a source that is down for all keys. RefreshTest covers it.
 */
final class Refreshes {
  static final int MAX_IN_BACKGROUND = 16;

  private static final System.Logger LOGGER = System.getLogger("dev.mayfly");
  private static final long FIRST_BACKOFF_MILLIS = 100;
  private static final long LONGEST_BACKOFF_MILLIS = 30_000;
  private static final long LOG_INTERVAL_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final String cacheName;
  private final @Nullable RefreshBy chosen;
  private final Semaphore background = new Semaphore(MAX_IN_BACKGROUND);

  // Racy by design: a lost update changes one pause, or logs one more line.
  private volatile long backoffMillis;
  private volatile long loggedAtNanos = System.nanoTime() - LOG_INTERVAL_NANOS;

  Refreshes(String cacheName, MayflyConfiguration<?, ?> configuration) {
    this.cacheName = cacheName;
    chosen = configuration.getRefreshBy().orElse(null);
  }

  /** A caller's function may need its thread's transaction or login, which a loader never has. */
  boolean runInBackground(Load.Origin origin) {
    return chosen != null ? chosen == RefreshBy.BACKGROUND : origin == Load.Origin.LOADER;
  }

  /** Starts a refresh in the background, unless too many are running. A later read tries again. */
  void startIfRoom(Supplier<CompletableFuture<?>> refresh) {
    if (background.tryAcquire()) {
      var unused =
          CompletableFuture.completedFuture(null)
              .thenCompose(start -> refresh.get())
              .whenComplete((result, failure) -> background.release());
    }
  }

  void succeeded() {
    backoffMillis = 0;
  }

  long backoffMillis() {
    return backoffMillis;
  }

  /**
   * Returns how long the entry is to wait for its next refresh.
   *
   * @param earlierMillis the back-off when the refresh began, so that the entries that fail
   *     together double it only once
   */
  long failed(Throwable cause, long earlierMillis) {
    long now = System.nanoTime();
    if (now - loggedAtNanos >= LOG_INTERVAL_NANOS) {
      loggedAtNanos = now;
      LOGGER.log(
          System.Logger.Level.WARNING,
          "Cache '%s' could not refresh an entry. It serves the old value until its deadline, and will try again. This is logged once a minute at most."
              .formatted(cacheName),
          cause);
    }
    long pause =
        Math.min(Math.max(FIRST_BACKOFF_MILLIS, 2 * earlierMillis), LONGEST_BACKOFF_MILLIS);
    backoffMillis = pause;
    return pause;
  }
}
