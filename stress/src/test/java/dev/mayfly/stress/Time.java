package dev.mayfly.stress;

import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;

/** A clock with numbers small enough to read in a failing interleaving. */
final class Time implements InstantSource {
  private final AtomicLong millis;

  Time(long millis) {
    this.millis = new AtomicLong(millis);
  }

  void advance(long by) {
    millis.addAndGet(by);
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
