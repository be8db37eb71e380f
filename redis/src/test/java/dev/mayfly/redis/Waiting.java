package dev.mayfly.redis;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import javax.cache.Cache;

/** A real server's clock cannot be moved, so its tests wait for what they expect. */
final class Waiting {
  private Waiting() {}

  /** Repeats a check until it passes, and fails with its last complaint after a minute. */
  static void eventually(Runnable check) {
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
    while (true) {
      try {
        check.run();
        return;
      } catch (AssertionError | RuntimeException e) {
        if (System.nanoTime() - deadline > 0) {
          throw e;
        }
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
    }
  }

  /** Returns once the clock, which the test's servers share, is past a Unix time. */
  static void until(long millis) {
    while (System.currentTimeMillis() <= millis) {
      LockSupport.parkNanos(200_000);
    }
  }

  static <T> CompletableFuture<T> inBackground(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, task -> new Thread(task).start())
        .orTimeout(2, TimeUnit.MINUTES);
  }

  /** Starts a processor that holds a key, and returns what lets it set the value and finish. */
  static <K, V> Runnable holdKey(Cache<K, V> cache, K key, V value) {
    var entered = new CompletableFuture<Void>();
    var released = new CompletableFuture<Void>();
    CompletableFuture<Object> call =
        inBackground(
            () ->
                cache.invoke(
                    key,
                    (entry, arguments) -> {
                      entered.complete(null);
                      released.join();
                      entry.setValue(value);
                      return null;
                    }));
    CompletableFuture.anyOf(entered, call).join();
    return () -> {
      released.complete(null);
      call.join();
    };
  }
}
