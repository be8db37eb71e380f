package dev.mayfly.benchmarks;

import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.spi.CachingProvider;

/** Opening and closing, once the classes are loaded. */
enum Lifecycle implements Workload {
  MANAGER {
    @Override
    Call callOn(CachingProvider provider) {
      return step -> {
        CacheManager manager = provider.getCacheManager();
        manager.close();
        return manager;
      };
    }
  },
  CACHE {
    @Override
    Call callOn(CachingProvider provider) {
      CacheManager manager = provider.getCacheManager();
      return step -> {
        Cache<?, ?> cache = manager.createCache("orders", new MutableConfiguration<>());
        manager.destroyCache("orders");
        return cache;
      };
    }
  };

  abstract Call callOn(CachingProvider provider);

  @Override
  public Fixture open(Contender contender) {
    return thread -> callOn(Caches.provider(contender));
  }
}
