package dev.mayfly.concurrency;

import javax.cache.expiry.Duration;
import javax.cache.expiry.ExpiryPolicy;

/** An expiry policy that runs a test's code before each answer. */
final class HookedPolicy implements ExpiryPolicy, AutoCloseable {
  volatile Runnable onAsk = () -> {};
  volatile boolean closed;

  private Duration answer() {
    onAsk.run();
    return Duration.ONE_MINUTE;
  }

  @Override
  public Duration getExpiryForCreation() {
    return answer();
  }

  @Override
  public Duration getExpiryForAccess() {
    return answer();
  }

  @Override
  public Duration getExpiryForUpdate() {
    return answer();
  }

  @Override
  public void close() {
    closed = true;
  }
}
