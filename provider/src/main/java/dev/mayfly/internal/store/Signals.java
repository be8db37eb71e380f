package dev.mayfly.internal.store;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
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

  /**
   * Never less than the number of futures. The map's own count lags behind its insertions, so it
   * can call itself empty while a waiter is in it.
   */
  private final AtomicInteger count = new AtomicInteger();

  /** Returns the resource's future, which completes with null if it is not still pending. */
  public CompletableFuture<@Nullable Object> listen(Object resource, BooleanSupplier stillPending) {
    var future = futures.computeIfAbsent(resource, unused -> newFuture());
    if (!stillPending.getAsBoolean() && futures.remove(resource, future)) {
      complete(future, null);
    }
    return future;
  }

  public void fire(Object resource, @Nullable Object outcome) {
    var future = count.get() == 0 ? null : futures.remove(resource);
    if (future != null) {
      complete(future, outcome);
    }
  }

  private CompletableFuture<@Nullable Object> newFuture() {
    count.incrementAndGet();
    return new CompletableFuture<>();
  }

  private void complete(CompletableFuture<@Nullable Object> future, @Nullable Object outcome) {
    count.decrementAndGet();
    future.complete(outcome);
  }
}
