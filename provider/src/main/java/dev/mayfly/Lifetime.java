package dev.mayfly;

import dev.mayfly.internal.time.Expiry;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;

/**
 * How long an entry lives. A deadline that a lifetime sets or removes is explicit: reads leave it
 * alone, even in a cache that expires after access.
 *
 * <p>Deadlines are whole milliseconds, and saturate in the year 10889.
 */
public sealed interface Lifetime permits ChosenLifetime {
  /** No deadline, like Redis's plain {@code SET}. */
  Lifetime FOREVER = new ChosenLifetime(Expiry.NEVER.asExplicit());

  /** The deadline that the entry has, like {@code KEEPTTL}. A new entry gets none. */
  Lifetime KEEP = new ChosenLifetime(Expiry.KEEP);

  /** Whatever the cache is configured to give. */
  Lifetime DEFAULT = new ChosenLifetime(Expiry.CONFIGURED);

  /**
   * Returns a lifetime counted from the moment it is applied, rounded up to a millisecond.
   *
   * @throws IllegalArgumentException if {@code ttl} is zero or negative
   */
  static Lifetime of(Duration ttl) {
    if (ttl.isZero() || ttl.isNegative()) {
      throw new IllegalArgumentException(
          "A lifetime must be positive, but was "
              + ttl
              + ". To end an entry now, call remove or expire.");
    }
    return new ChosenLifetime(Expiry.after(ttl).asExplicit());
  }

  /** Returns a lifetime that ends at {@code deadline}, which may have passed. */
  static Lifetime until(Instant deadline) {
    return new ChosenLifetime(Expiry.at(Objects.requireNonNull(deadline, "deadline")));
  }
}
