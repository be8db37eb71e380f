package dev.mayfly.cdi;

import java.lang.annotation.Annotation;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.CacheManager;
import javax.cache.annotation.CacheInvocationContext;
import javax.cache.annotation.CacheMethodDetails;
import javax.cache.annotation.CacheResolver;
import javax.cache.annotation.CacheResolverFactory;
import javax.cache.annotation.CacheResult;
import javax.cache.configuration.MutableConfiguration;

/** The default resolver factory: finds a cache by its name, and creates it on first use. */
final class NamedCaches implements CacheResolverFactory {
  private final CacheManager manager;

  NamedCaches(CacheManager manager) {
    this.manager = manager;
  }

  @Override
  public CacheResolver getCacheResolver(CacheMethodDetails<? extends Annotation> method) {
    return resolver(method.getCacheName());
  }

  @Override
  public CacheResolver getExceptionCacheResolver(CacheMethodDetails<CacheResult> method) {
    return resolver(method.getCacheAnnotation().exceptionCacheName());
  }

  private CacheResolver resolver(String name) {
    return new CacheResolver() {
      @Override
      public <K, V> Cache<K, V> resolveCache(CacheInvocationContext<? extends Annotation> call) {
        // Looked up on each call, since the application may destroy a cache and create it anew.
        Cache<K, V> cache = manager.getCache(name);
        return cache != null ? cache : create(name);
      }
    };
  }

  private <K, V> Cache<K, V> create(String name) {
    try {
      return manager.createCache(name, new MutableConfiguration<>());
    } catch (CacheException e) {
      Cache<K, V> createdMeanwhile = manager.getCache(name);
      if (createdMeanwhile == null) {
        throw e;
      }
      return createdMeanwhile;
    }
  }
}
