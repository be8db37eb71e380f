package dev.mayfly.cdi;

import jakarta.interceptor.InvocationContext;
import javax.cache.Cache;
import javax.cache.annotation.CacheKeyGenerator;
import javax.cache.annotation.CacheResolver;
import org.jspecify.annotations.Nullable;

/** {@code CacheResult}: answers from the cache, or else calls the method and keeps its outcome. */
record ResultOperation(
    CachedMethod method,
    CacheKeyGenerator keys,
    CacheResolver caches,
    @Nullable CacheResolver exceptionCaches,
    boolean skipGet,
    ExceptionRule cacheFor)
    implements Operation {

  @Override
  public @Nullable Object around(InvocationContext call) throws Exception {
    var invocation = new Invocation(method, call);
    Cache<Object, Object> cache = caches.resolveCache(invocation);
    Object key = keys.generateCacheKey(invocation);
    Object cached = skipGet ? null : cache.get(key);
    if (cached != null) {
      return cached;
    }
    Object result =
        exceptionCaches == null
            ? call.proceed()
            : proceed(call, key, exceptionCaches.resolveCache(invocation));
    // After a miss, a null result has no old value to remove.
    if (result != null || skipGet) {
      Operation.store(cache, key, result);
    }
    return result;
  }

  private @Nullable Object proceed(
      InvocationContext call, Object key, Cache<Object, Throwable> exceptions) throws Exception {
    Throwable cached = skipGet ? null : exceptions.get(key);
    if (cached instanceof Error error) {
      throw error;
    } else if (cached instanceof Exception exception) {
      throw exception;
    }
    try {
      return call.proceed();
    } catch (Throwable thrown) {
      cacheFor.apply(thrown, () -> exceptions.put(key, thrown));
      throw thrown;
    }
  }
}
