package dev.mayfly.internal.store;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Futures for those who wait for something, made only when someone does. A waiter {@link #listen
 * listens} first and then checks that the thing is still to come; whoever ends it {@link #fire
 * fires} afterwards. So either the waiter sees the end, or the signal sees the waiter.
 */
public final class Signals {
  private final ConcurrentHashMap<Object, CompletableFuture<@Nullable Object>> futures =
      new ConcurrentHashMap<>();

  /** Returns the resource's future, which completes with null if it is not still pending. */
  public CompletableFuture<@Nullable Object> listen(Object resource, BooleanSupplier stillPending) {
    var future = futures.computeIfAbsent(resource, unused -> new CompletableFuture<>());
    if (!stillPending.getAsBoolean() && futures.remove(resource, future)) {
      future.complete(null);
    }
    return future;
  }

  public void fire(Object resource, @Nullable Object outcome) {
    var future = futures.isEmpty() ? null : futures.remove(resource);
    if (future != null) {
      future.complete(outcome);
    }
  }
}
