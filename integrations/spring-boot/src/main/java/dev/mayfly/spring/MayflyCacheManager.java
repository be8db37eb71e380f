package dev.mayfly.spring;

import dev.mayfly.MayflyCache;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.cache.Cache;
import org.springframework.cache.transaction.AbstractTransactionSupportingCacheManager;

/**
 * Spring's view of the context's Mayfly manager. It creates a cache on first use, and the cache's
 * {@link Cache#getNativeCache()} is a {@link MayflyCache}. Change it with a {@code
 * CacheManagerCustomizer<MayflyCacheManager>} bean.
 */
public final class MayflyCacheManager extends AbstractTransactionSupportingCacheManager {
  private final ContextManager manager;

  /** Outlasts {@link #initializeCaches}, because each view knows its cache's recent writes. */
  private final Map<String, SpringCache> views = new ConcurrentHashMap<>();

  MayflyCacheManager(ContextManager manager) {
    this.manager = manager;
  }

  /** Returns the named cache, which it creates if there is none or the last one was destroyed. */
  @Override
  public Cache getCache(String name) {
    Cache cache = super.getCache(name);
    if (cache != null && ((javax.cache.Cache<?, ?>) cache.getNativeCache()).isClosed()) {
      initializeCaches();
      cache = super.getCache(name);
    }
    return Objects.requireNonNull(cache);
  }

  /** Returns the names of all the manager's caches, Hibernate's included. */
  @Override
  public Collection<String> getCacheNames() {
    return manager.names();
  }

  /** Empties every cache without calling its writer or listeners. */
  @Override
  public void resetCaches() {
    getCacheNames().forEach(name -> manager.getOrCreate(name).clear());
  }

  @Override
  protected Collection<Cache> loadCaches() {
    // Opening a declared cache now would stop the application's code from creating it.
    return List.of();
  }

  @Override
  protected Cache getMissingCache(String name) {
    return viewOf(name);
  }

  /** Returns the named cache without its decoration. */
  SpringCache viewOf(String name) {
    MayflyCache<Object, Object> cache = manager.getOrCreate(name);
    return views.compute(
        name,
        (same, view) ->
            view != null && view.getNativeCache().equals(cache) ? view : new SpringCache(cache));
  }
}
