package dev.mayfly.spring;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.cache.Cache.ValueWrapper;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.core.MethodClassKey;

/*
 * Answers hits of plain @Cacheable methods.
 *
 * On every call Spring's interceptor resolves the caches, builds a context for each operation and
 * interprets the key expression, which costs several times the lookup. For a PlainCacheable all
 * that is worked out once. Misses, failures and other methods go to the interceptor untouched, so
 * none of its rules is repeated here. HitShortcutTest compares the two.
 */
final class HitShortcut implements MethodInterceptor {
  private final Log interceptorLog = LogFactory.getLog(CacheInterceptor.class);
  private final CacheInterceptor interceptor;
  private final Map<MethodClassKey, Optional<PlainCacheable>> methods = new ConcurrentHashMap<>();
  private volatile boolean started;

  HitShortcut(CacheInterceptor interceptor) {
    this.interceptor = interceptor;
  }

  void start() {
    started = true;
  }

  @Override
  public @Nullable Object invoke(MethodInvocation call) throws Throwable {
    // Whoever traces the interceptor wants to see the hits too.
    ValueWrapper hit = started && !interceptorLog.isTraceEnabled() ? find(call) : null;
    if (hit == null) {
      return interceptor.invoke(call);
    }
    return call.getMethod().getReturnType() == Optional.class && !(hit.get() instanceof Optional)
        ? Optional.ofNullable(hit.get())
        : hit.get();
  }

  private @Nullable ValueWrapper find(MethodInvocation call) {
    Object target = call.getThis();
    if (target == null) {
      return null;
    }
    Class<?> targetClass = AopProxyUtils.ultimateTargetClass(target);
    MethodClassKey key = new MethodClassKey(call.getMethod(), targetClass);
    try {
      Optional<PlainCacheable> method = methods.get(key);
      if (method == null) {
        method = PlainCacheable.of(call.getMethod(), targetClass, interceptor);
        methods.put(key, method);
      }
      return method.isPresent() ? method.get().find(call.getArguments()) : null;
    } catch (RuntimeException e) {
      // The interceptor meets the same failure and hands it to the application's error handler,
      // or else replaces a cache that was destroyed.
      methods.remove(key);
      return null;
    }
  }
}
