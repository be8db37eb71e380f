package dev.mayfly.spring;

import dev.mayfly.internal.store.Throwables;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;

/** The few ways of joining futures that {@link CompletableFuture} lacks. */
final class Futures {
  private Futures() {}

  /** Starts some work, and puts into its future what it throws at once. */
  static <T> CompletableFuture<T> attempt(Supplier<CompletableFuture<T>> work) {
    return CompletableFuture.completedFuture(work).thenCompose(Supplier::get);
  }

  /** Continues in one of two ways. The second gets the failure itself, and none of the first's. */
  static <T, R> CompletableFuture<R> either(
      CompletableFuture<T> future,
      Function<T, CompletableFuture<R>> onResult,
      Function<Throwable, CompletableFuture<R>> onFailure) {
    return future
        .handle((result, e) -> Optional.ofNullable(e))
        .thenCompose(
            e -> e.isEmpty() ? onResult.apply(future.join()) : onFailure.apply(causeOf(e.get())));
  }

  /** Gives the future's value, or the failure if that is null. */
  static CompletableFuture<Object> orFail(
      CompletableFuture<@Nullable Object> value, Throwable failure) {
    return value.thenCompose(
        found ->
            found != null
                ? CompletableFuture.completedFuture(found)
                : CompletableFuture.failedFuture(failure));
  }

  static Throwable causeOf(Throwable failure) {
    Throwable cause = Throwables.causeOf(failure);
    return cause instanceof ThrowableWrapper wrapper ? wrapper.getOriginal() : cause;
  }
}
