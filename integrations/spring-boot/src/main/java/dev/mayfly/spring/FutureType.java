package dev.mayfly.spring;

import dev.mayfly.internal.store.Throwables;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/** Methods that return a {@link CompletableFuture} or a {@link CompletionStage}. */
final class FutureType implements AsyncType {
  @Override
  public CompletableFuture<@Nullable Object> resultOf(@Nullable Object returned) {
    return returned instanceof CompletionStage<?> stage
        ? stage.<@Nullable Object>thenApply(result -> result).toCompletableFuture()
        : CompletableFuture.completedFuture(null);
  }

  @Override
  public CompletableFuture<?> advise(MethodInvocation invocation, boolean shared, Advice advice)
      throws Throwable {
    AtomicReference<Throwable> thrown = new AtomicReference<>();
    CompletableFuture<@Nullable Object> result =
        advice.apply(
            () -> {
              try {
                return resultOf(MethodCall.proceedAnywhere(invocation));
              } catch (Throwable e) {
                thrown.set(e);
                return CompletableFuture.failedFuture(e);
              }
            });
    // As without a cache, a method that throws rather than return a future throws to its caller.
    if (result.isCompletedExceptionally()) {
      Throwables.rethrow(thrown.get());
    }
    return result.copy();
  }
}
