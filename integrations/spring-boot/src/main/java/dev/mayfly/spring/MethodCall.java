package dev.mayfly.spring;

import dev.mayfly.Lifetime;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;
import org.springframework.cache.Cache;

/** One call of a cached method. */
record MethodCall(MethodPlan plan, MethodInvocation invocation) implements ResultSource {
  /**
   * Runs the rest of a call on any thread, any number of times. The advice further in may look for
   * the invocation in a thread-local, as AspectJ's does.
   */
  static @Nullable Object proceedAnywhere(MethodInvocation invocation) throws Throwable {
    return ExposeInvocationInterceptor.INSTANCE.invoke(copyOf(invocation));
  }

  private static MethodInvocation copyOf(MethodInvocation invocation) {
    return ((ProxyMethodInvocation) invocation).invocableClone();
  }

  @Override
  public Lifetime lifetimeOf(@Nullable Object result, Cache cache) {
    return plan.lifetime.apply(invocation, List.of(cache), result);
  }

  @Override
  public List<String> tagsOf(@Nullable Object result, Cache cache) {
    return plan.tags == null ? List.of() : plan.tags.apply(invocation, List.of(cache), result);
  }

  @Override
  public boolean vetoes(@Nullable Object result, Cache cache) {
    return plan.operations.stream()
        .anyMatch(it -> it.reads() && it.vetoes(invocation, List.of(cache), result));
  }

  @Override
  public Supplier<CompletableFuture<@Nullable Object>> later() {
    MethodInvocation copy = copyOf(invocation);
    AsyncType type = plan.asyncType;
    return () -> {
      try {
        Object returned = proceedAnywhere(copy);
        return type != null
            ? type.resultOf(returned)
            : CompletableFuture.completedFuture(plan.unwrap(returned));
      } catch (Throwable e) {
        return CompletableFuture.failedFuture(e);
      }
    };
  }
}
