package dev.mayfly.internal.option;

import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import javax.cache.configuration.Factory;
import javax.cache.expiry.CreatedExpiryPolicy;
import javax.cache.expiry.ExpiryPolicy;
import javax.cache.expiry.ModifiedExpiryPolicy;
import javax.cache.expiry.TouchedExpiryPolicy;

/** The three {@code expire-after} settings, each a short way to one of JCache's policies. */
public enum ExpireAfter {
  WRITE,
  ACCESS,
  CREATE;

  /** Returns the policy for a positive {@code ttl}, which is rounded up to a millisecond. */
  public Factory<ExpiryPolicy> policy(Duration ttl) {
    if (ttl.isZero() || ttl.isNegative()) {
      throw new IllegalArgumentException(
          this + " must be positive, but was " + ttl + ". For no expiry, call withoutExpiry.");
    }
    long millis = TimeUnit.MILLISECONDS.convert(ttl);
    boolean roundsUp = ttl.toNanosPart() % 1_000_000 != 0 && millis < Long.MAX_VALUE;
    return new Policy(this, roundsUp ? millis + 1 : millis);
  }

  /** Unlike JCache's own factory, it can say what it stands for. */
  public record Policy(ExpireAfter event, long ttlMillis) implements Factory<ExpiryPolicy> {
    @Override
    public ExpiryPolicy create() {
      var ttl = new javax.cache.expiry.Duration(TimeUnit.MILLISECONDS, ttlMillis);
      return switch (event) {
        case WRITE -> new ModifiedExpiryPolicy(ttl);
        case ACCESS -> new TouchedExpiryPolicy(ttl);
        case CREATE -> new CreatedExpiryPolicy(ttl);
      };
    }

    @Override
    public String toString() {
      return event + "=" + Duration.ofMillis(ttlMillis);
    }
  }

  /** Returns the setting's name in a file. */
  @Override
  public String toString() {
    return "expire-after-" + name().toLowerCase(Locale.ROOT);
  }
}
