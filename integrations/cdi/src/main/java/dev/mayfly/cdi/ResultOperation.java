package dev.mayfly.cdi;

import dev.mayfly.internal.cache.Call;
import jakarta.interceptor.InvocationContext;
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
  public @Nullable Object around(InvocationContext context) throws Exception {
    var invocation = new Invocation(method, context);
    ResolvedCache<Object> cache = invocation.resolve(caches);
    Object key = keys.generateCacheKey(invocation);
    if (skipGet) {
      Object result = proceed(invocation, key);
      cache.putOrRemove(key, result);
      return result;
    }
    Call<Object> call = cache.begin(key);
    Object cached = call.value();
    if (cached == null) {
      return load(invocation, cache, key, call);
    }
    if (call.isDue()) {
      call.refreshInBackground(refresh -> refresh(invocation, cache, key, refresh));
    }
    return cached;
  }

  @SuppressWarnings("NullAway") // Nobody shares the call, so nobody gets the null.
  private @Nullable Object load(
      Invocation invocation, ResolvedCache<Object> cache, Object key, Call<Object> call)
      throws Exception {
    Object result;
    try {
      result = proceed(invocation, key);
    } catch (Throwable thrown) {
      Object old = call.fail(thrown);
      if (old == null || thrown instanceof Error) {
        throw thrown;
      }
      return old;
    }
    if (result == null) {
      call.discard(null);
    } else {
      cache.complete(call, key, result);
    }
    return result;
  }

  private void refresh(
      Invocation invocation, ResolvedCache<Object> cache, Object key, Call<Object> call) {
    try {
      load(invocation, cache, key, call);
    } catch (Exception e) {
      // Nobody waits for it, and the cache has logged it.
    }
  }

  /** Calls the method, unless the exception cache knows what it would throw. */
  private @Nullable Object proceed(Invocation invocation, Object key) throws Exception {
    if (exceptionCaches == null) {
      return invocation.proceed();
    }
    ResolvedCache<Throwable> exceptions = invocation.resolve(exceptionCaches);
    Throwable cached = skipGet ? null : exceptions.get(key);
    if (cached instanceof Error error) {
      throw error;
    } else if (cached instanceof Exception exception) {
      throw exception;
    }
    try {
      return invocation.proceed();
    } catch (Throwable thrown) {
      cacheFor.apply(thrown, () -> exceptions.put(key, thrown));
      throw thrown;
    }
  }
}
