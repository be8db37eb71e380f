package dev.mayfly.internal.store;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.internal.time.Expiry;
import org.jspecify.annotations.Nullable;

/**
 * When a written entry becomes due for refresh. Unlike a deadline this time is soft: a refresh that
 * starts a little late breaks no promise.
 *
 * @param afterMillis the time from the write, or zero
 * @param fraction otherwise, the share of the time until the entry's deadline
 */
public record RefreshTimes(long afterMillis, double fraction) {
  public static final long NEVER = Expiry.NO_DEADLINE;

  /** Returns null if the cache does not refresh. */
  public static @Nullable RefreshTimes of(MayflyConfiguration<?, ?> configuration) {
    long afterMillis =
        configuration.getRefreshAfterWrite().map(after -> Expiry.after(after).millis()).orElse(0L);
    double fraction = configuration.getRefreshAfterFraction().orElse(0);
    return afterMillis == 0 && fraction == 0 ? null : new RefreshTimes(afterMillis, fraction);
  }

  public boolean dependsOnDeadline() {
    return afterMillis == 0;
  }

  public long dueAt(long now, long deadline) {
    if (!dependsOnDeadline()) {
      return Math.min(now + afterMillis, NEVER);
    }
    return deadline == Expiry.NO_DEADLINE
        ? NEVER
        : now + Math.max(1, (long) ((deadline - now) * fraction));
  }
}
