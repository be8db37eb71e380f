package dev.mayfly.internal.config;

import dev.mayfly.internal.store.Expiry;
import java.util.concurrent.TimeUnit;
import javax.cache.expiry.Duration;

/** Bridges {@code java.time} to JCache's built-in expiry policies. */
public final class Policies {
  private Policies() {}

  /** Returns {@code ttl} as a JCache duration, rounded up to a millisecond. */
  public static Duration duration(java.time.Duration ttl) {
    return new Duration(TimeUnit.MILLISECONDS, Expiry.after(ttl).millis());
  }
}
