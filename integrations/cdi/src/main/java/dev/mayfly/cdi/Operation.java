package dev.mayfly.cdi;

import jakarta.interceptor.InvocationContext;
import java.lang.annotation.Annotation;
import javax.cache.annotation.CacheKeyGenerator;
import javax.cache.annotation.CachePut;
import javax.cache.annotation.CacheRemove;
import javax.cache.annotation.CacheRemoveAll;
import javax.cache.annotation.CacheResolver;
import javax.cache.annotation.CacheResolverFactory;
import javax.cache.annotation.CacheResult;
import org.jspecify.annotations.Nullable;

/** What a cache annotation does around the calls of one method. */
interface Operation {
  @Nullable Object around(InvocationContext call) throws Exception;

  static Operation of(CachedMethod method, Collaborators collaborators) {
    Annotation annotation = method.annotation.source();
    CacheKeyGenerator keys = collaborators.keyGenerator(method.annotation.keyGenerator());
    CacheResolverFactory factory =
        collaborators.resolverFactory(method.annotation.resolverFactory());
    CacheResolver caches = factory.getCacheResolver(new MethodDetails<>(method, annotation));

    if (annotation instanceof CacheResult result) {
      CacheResolver exceptionCaches =
          result.exceptionCacheName().isEmpty()
              ? null
              : factory.getExceptionCacheResolver(new MethodDetails<>(method, result));
      return new ResultOperation(
          method,
          keys,
          caches,
          exceptionCaches,
          result.skipGet(),
          ExceptionRule.allByDefault(result.cachedExceptions(), result.nonCachedExceptions()));
    }
    if (annotation instanceof CachePut put) {
      return new ChangeOperation(
          method,
          put.afterInvocation(),
          ExceptionRule.noneByDefault(put.cacheFor(), put.noCacheFor()),
          call -> call.resolve(caches).putOrRemove(keys.generateCacheKey(call), call.value()));
    }
    if (annotation instanceof CacheRemove remove) {
      return new ChangeOperation(
          method,
          remove.afterInvocation(),
          ExceptionRule.noneByDefault(remove.evictFor(), remove.noEvictFor()),
          call -> call.resolve(caches).remove(keys.generateCacheKey(call)));
    }
    CacheRemoveAll removeAll = (CacheRemoveAll) annotation;
    return new ChangeOperation(
        method,
        removeAll.afterInvocation(),
        ExceptionRule.noneByDefault(removeAll.evictFor(), removeAll.noEvictFor()),
        call -> call.resolve(caches).removeAll());
  }
}
