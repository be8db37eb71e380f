package dev.mayfly.internal.snapshot;

import java.lang.System.Logger.Level;
import javax.cache.CacheException;

/** Counts what became of the entries of one saving or loading, for one line in the log. */
final class Tally {
  long done;
  long expired;
  long leftOut;
  private long skipped;
  private String firstReason = "";

  /** Counts an entry that failed. Only Mayfly's own messages are sure to show no contents. */
  void skip(Throwable failure) {
    if (skipped++ == 0) {
      firstReason =
          failure instanceof CacheException
              ? String.valueOf(failure.getMessage())
              : "It caused a " + failure.getClass().getName() + ".";
    }
  }

  void log(String summary) {
    if (skipped == 0) {
      Snapshots.LOGGER.log(Level.INFO, summary);
    } else {
      Snapshots.LOGGER.log(
          Level.WARNING,
          "%s It skipped %d. The first: %s".formatted(summary, skipped, firstReason));
    }
  }
}
