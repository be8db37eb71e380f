package dev.mayfly.spring;

import dev.mayfly.internal.cache.Call;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.SimpleCacheResolver;

/*
 * Carries out a method's only operation, a @Cacheable or a @CachePut on one of Mayfly's caches.
 *
 * On every call Spring's interceptor resolves the caches, builds a context for each operation and
 * interprets the expressions, which costs several times the lookup. Here that was done once.
 * ShortcutTest compares the two.
 */
final class Shortcut {
  private final MethodPlan plan;
  private final PlannedOperation operation;
  private final SpringCache cache;
  private final List<Cache> caches;
  private final CachedResults results;
  private final CacheInterceptor spring;
  private final boolean reads;
  private final boolean shared;

  private Shortcut(MethodPlan plan, SpringCache cache, CacheInterceptor spring) {
    this.plan = plan;
    this.cache = cache;
    this.spring = spring;
    operation = plan.operations.get(0);
    caches = List.of(cache);
    results = cache.results;
    reads = operation.reads();
    shared = operation.isShared();
  }

  /** Returns the method's shortcut, if it has one. */
  static @Nullable Shortcut of(MethodPlan plan, CacheInterceptor spring) {
    if (plan.operations.size() != 1
        || plan.asyncType != null
        || Future.class.isAssignableFrom(plan.signature.method.getReturnType())) {
      return null;
    }
    PlannedOperation only = plan.operations.get(0);
    Set<String> names = only.operation.getCacheNames();
    return (only.reads() || only.puts())
            && !(only.isShared() && only.hasUnless())
            && names.size() == 1
            && only.resolver instanceof SimpleCacheResolver resolver
            && resolver.getClass() == SimpleCacheResolver.class
            && resolver.getCacheManager() instanceof MayflyCacheManager manager
            && manager.getCache(names.iterator().next()) instanceof SpringCache cache
        ? new Shortcut(plan, cache, spring)
        : null;
  }

  /** Whether its cache has been destroyed, so that the name now stands for another. */
  boolean isStale() {
    return cache.getNativeCache().isClosed();
  }

  @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
    return reads ? read(invocation) : put(invocation);
  }

  private @Nullable Object read(MethodInvocation invocation) throws Throwable {
    if (!operation.applies(invocation, caches, null)) {
      return invocation.proceed();
    }
    Object key = operation.key(invocation, caches, null);
    MethodCall source = new MethodCall(plan, invocation);
    Call<Object> call;
    try {
      call = results.begin(key, shared, source);
    } catch (MethodFailure e) {
      throw e.original();
    } catch (RuntimeException e) {
      spring.getErrorHandler().handleCacheGetError(e, cache, key);
      return invocation.proceed();
    }
    Object hit = call.value();
    return hit != null ? plan.wrap(CachedResults.result(hit)) : load(call, key, source);
  }

  private @Nullable Object load(Call<Object> call, Object key, MethodCall source) throws Throwable {
    Object returned;
    try {
      returned = source.invocation().proceed();
    } catch (Throwable e) {
      Object old = CachedResults.fail(call, e);
      if (old == null) {
        throw e;
      }
      return plan.wrap(CachedResults.result(old));
    }
    try {
      Object result = plan.unwrap(returned);
      if (operation.vetoes(source.invocation(), caches, result)) {
        call.discard(null);
        return returned;
      }
      try {
        Object answer = results.complete(call, key, result, source);
        return shared ? plan.wrap(CachedResults.result(answer)) : returned;
      } catch (RuntimeException e) {
        spring.getErrorHandler().handleCachePutError(e, cache, key, result);
        return returned;
      }
    } finally {
      call.abandon();
    }
  }

  private @Nullable Object put(MethodInvocation invocation) throws Throwable {
    Object returned = invocation.proceed();
    Object result = plan.unwrap(returned);
    if (operation.applies(invocation, caches, result)
        && !operation.vetoes(invocation, caches, result)) {
      Object key = operation.key(invocation, caches, result);
      try {
        results.put(key, result, new MethodCall(plan, invocation));
      } catch (RuntimeException e) {
        spring.getErrorHandler().handleCachePutError(e, cache, key, result);
      }
    }
    return returned;
  }
}
