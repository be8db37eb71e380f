package dev.mayfly.testing;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;

/** A clock that moves only when a test moves it. Safe for many threads. */
public final class FakeClock implements InstantSource {
  /** Where every fake clock starts. */
  public static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

  private final AtomicLong millis = new AtomicLong(START.toEpochMilli());

  /** Moves the clock on, or back if the duration is negative. */
  public void advance(Duration duration) {
    millis.addAndGet(duration.toMillis());
  }

  /** Returns new properties that make a cache manager tell the time by this clock. */
  public Properties properties() {
    var properties = new Properties();
    properties.put("mayfly.time-source", this);
    return properties;
  }

  @Override
  public long millis() {
    return millis.get();
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(millis());
  }
}
