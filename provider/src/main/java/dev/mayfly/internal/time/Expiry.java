package dev.mayfly.internal.time;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What an operation does to an entry's deadline. Every expiry policy result and every command
 * becomes one of these, and {@link #deadline} turns it into the entry's one number.
 */
public class Expiry {
  /** The deadline of an entry that has none. It fills 48 bits, and is later than every other. */
  public static final long NO_DEADLINE = (1L << 48) - 1;

  /** Where deadlines saturate, in the year 10889. */
  public static final long LAST_DEADLINE = NO_DEADLINE - 1;

  public static final Expiry KEEP = new Expiry(Kind.KEEP, 0, false);
  public static final Expiry NEVER = new Expiry(Kind.AT, NO_DEADLINE, false);

  /** Stands for {@code Lifetime.DEFAULT}. The cache resolves it, so no store meets it. */
  public static final Expiry CONFIGURED = new Expiry(Kind.CONFIGURED, 0, false);

  /** How {@link #millis} is to be read. */
  public enum Kind {
    KEEP,
    AFTER,
    AT,
    CONFIGURED
  }

  private final Kind kind;
  private final long millis;
  private final boolean explicit;

  public Expiry(Kind kind, long millis, boolean explicit) {
    this.kind = kind;
    this.millis = millis;
    this.explicit = explicit;
  }

  /** Rounds up, so that a positive time to live never means "dead at once". */
  public static Expiry after(Duration ttl) {
    long millis = TimeUnit.MILLISECONDS.convert(ttl);
    boolean fraction = !ttl.isNegative() && ttl.toNanosPart() % 1_000_000 != 0;
    return afterMillis(saturate(millis) + (fraction ? 1 : 0));
  }

  public static Expiry afterMillis(long ttlMillis) {
    return new Expiry(Kind.AFTER, saturate(ttlMillis), false);
  }

  public static Expiry at(Instant deadline) {
    long seconds = saturate(deadline.getEpochSecond());
    long millis = deadline.getEpochSecond() < 0 ? 0 : deadline.getNano() / 1_000_000;
    return new Expiry(Kind.AT, saturate(seconds * 1000 + millis), true);
  }

  private static long saturate(long millis) {
    return Math.max(0, Math.min(millis, LAST_DEADLINE));
  }

  public final Kind kind() {
    return kind;
  }

  /** Returns the time to live for {@code AFTER}, and the deadline for {@code AT}. */
  public final long millis() {
    return millis;
  }

  /** Whether the caller asked for it, so that access expiry must leave it alone. */
  public final boolean explicit() {
    return explicit;
  }

  public final Expiry asExplicit() {
    return new Expiry(kind, millis, true);
  }

  /** Returns the deadline of an entry that had {@code current}. */
  public final long deadline(long current, long now) {
    if (kind == Kind.AFTER) {
      return saturate(now + millis);
    }
    return kind == Kind.AT ? millis : current;
  }

  public final boolean keeps() {
    return kind == Kind.KEEP;
  }

  /** Whether it gives the entry a deadline, so that applying it takes a look at the clock. */
  public final boolean needsClock() {
    return kind == Kind.AFTER || (kind == Kind.AT && millis != NO_DEADLINE);
  }

  /** Whether the deadline that it gives could already have passed. */
  public final boolean mayBePast() {
    return kind == Kind.AFTER ? millis == 0 : needsClock();
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof Expiry that
        && kind == that.kind
        && millis == that.millis
        && explicit == that.explicit;
  }

  @Override
  public final int hashCode() {
    return Objects.hash(kind, millis, explicit);
  }

  @Override
  public final String toString() {
    return switch (kind) {
      case KEEP -> "KEEP";
      case CONFIGURED -> "DEFAULT";
      case AFTER -> Duration.ofMillis(millis).toString();
      case AT -> millis == NO_DEADLINE ? "FOREVER" : "until " + Instant.ofEpochMilli(millis);
    };
  }
}
