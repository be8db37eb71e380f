package dev.mayfly.testing;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * Waits for what another thread or the collector will do, and fails after a minute, or the seconds
 * in {@code mayfly.patience}.
 */
public final class Eventually {
  private static final long PATIENCE_NANOS = SECONDS.toNanos(Long.getLong("mayfly.patience", 60));

  private Eventually() {}

  public static void eventually(String what, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      assertThat(System.nanoTime() - start < PATIENCE_NANOS).as(what).isTrue();
      LockSupport.parkNanos(MILLISECONDS.toNanos(2));
    }
  }

  /** Collects garbage before each look at the condition. */
  public static void afterCollection(String what, BooleanSupplier condition) {
    eventually(
        what,
        () -> {
          System.gc();
          return condition.getAsBoolean();
        });
  }
}
