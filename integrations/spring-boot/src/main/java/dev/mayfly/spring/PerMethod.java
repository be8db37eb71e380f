package dev.mayfly.spring;

import java.lang.reflect.Method;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.aopalliance.intercept.MethodInvocation;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.core.MethodClassKey;

/** Something that is worked out once for each method and bean class. */
final class PerMethod<T> {
  private record Planned<T>(Class<?> targetClass, T value) {}

  private final Map<MethodClassKey, T> known = new ConcurrentHashMap<>();

  /** Most methods have one class, whose bean is no proxy. That spares a hit the unwrapping. */
  private final Map<Method, Planned<T>> latest = new ConcurrentHashMap<>();

  private final BiFunction<Method, Class<?>, T> planner;

  PerMethod(BiFunction<Method, Class<?>, T> planner) {
    this.planner = planner;
  }

  T get(MethodInvocation invocation) {
    Planned<T> usual = latest.get(invocation.getMethod());
    if (usual != null && usual.targetClass == targetOf(invocation).getClass()) {
      return usual.value;
    }
    T value = known.get(new MethodClassKey(invocation.getMethod(), targetClassOf(invocation)));
    return value != null ? value : renew(invocation);
  }

  /** Holds no lock while it plans, since that may create beans which call cached methods. */
  T renew(MethodInvocation invocation) {
    Class<?> targetClass = targetClassOf(invocation);
    T value = planner.apply(invocation.getMethod(), targetClass);
    known.put(new MethodClassKey(invocation.getMethod(), targetClass), value);
    latest.put(invocation.getMethod(), new Planned<>(targetClass, value));
    return value;
  }

  private static Object targetOf(MethodInvocation invocation) {
    return Objects.requireNonNull(invocation.getThis());
  }

  private static Class<?> targetClassOf(MethodInvocation invocation) {
    return AopProxyUtils.ultimateTargetClass(targetOf(invocation));
  }
}
