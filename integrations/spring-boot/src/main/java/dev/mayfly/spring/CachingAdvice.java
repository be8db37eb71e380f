package dev.mayfly.spring;

import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationSource;

/**
 * Stands in for the interceptor that {@code @EnableCaching} sets up, and picks each method's route:
 * a {@link Shortcut}, {@link AsyncOperations}, or that interceptor in a {@link CallScope}.
 */
final class CachingAdvice implements MethodInterceptor {
  private record Route(MethodPlan plan, @Nullable Shortcut shortcut) {}

  private final Log springLog = LogFactory.getLog(CacheInterceptor.class);
  private final CacheInterceptor spring;
  private final ConfigurableBeanFactory beans;
  private final boolean takesShortcuts;
  private final PerMethod<Route> routes = new PerMethod<>(this::route);
  private volatile boolean started;

  CachingAdvice(CacheInterceptor spring, ConfigurableBeanFactory beans, boolean takesShortcuts) {
    this.spring = spring;
    this.beans = beans;
    this.takesShortcuts = takesShortcuts;
  }

  void start() {
    started = true;
  }

  private Route route(Method method, Class<?> targetClass) {
    MethodSignature signature = new MethodSignature(method, targetClass, beans);
    CacheOperationSource source = spring.getCacheOperationSource();
    Collection<CacheOperation> operations =
        source == null ? null : source.getCacheOperations(method, targetClass);
    MethodPlan plan =
        new MethodPlan(
            signature,
            Objects.requireNonNullElse(operations, List.<CacheOperation>of()).stream()
                .map(operation -> new PlannedOperation(operation, signature, spring))
                .toList());
    return new Route(plan, takesShortcuts && isSpringsOwn() ? Shortcut.of(plan, spring) : null);
  }

  /** An application's subclass must see every call. */
  private boolean isSpringsOwn() {
    return spring.getClass() == CacheInterceptor.class;
  }

  @Override
  public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
    if (!started || invocation.getThis() == null) {
      return spring.invoke(invocation);
    }
    Route route = routes.get(invocation);
    Shortcut shortcut = route.shortcut;
    if (shortcut != null && shortcut.isStale()) {
      shortcut = routes.renew(invocation).shortcut;
    }
    // Whoever traces the interceptor wants to see these calls too.
    return shortcut != null && !springLog.isTraceEnabled()
        ? shortcut.invoke(invocation)
        : invoke(new MethodCall(route.plan, invocation));
  }

  private @Nullable Object invoke(MethodCall call) throws Throwable {
    AsyncType type = call.plan().asyncType;
    if (type == null) {
      return ScopedInvocation.through(spring, call);
    } else if (isSpringsOwn()) {
      AsyncOperations operations = new AsyncOperations(call, spring.getErrorHandler());
      if (operations.areForMayfly()) {
        return operations.invoke(type);
      }
    }
    return spring.invoke(call.invocation());
  }
}
