package dev.mayfly.spring;

import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.internal.cache.Manager;
import dev.mayfly.internal.config.Settings;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.StreamSupport;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.CacheManager;
import javax.cache.configuration.Configuration;
import javax.cache.spi.CachingProvider;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;

/**
 * The JCache manager as an application context shares it. Only the context closes it, since
 * Hibernate closes whatever manager it is given. It also tells watchers which caches come and go,
 * which JCache has no event for.
 */
final class ContextManager implements CacheManager, SmartInitializingSingleton {
  interface Watcher {
    /** Called each time that a cache is handed out, so repeatedly and from any thread. */
    void sawCache(MayflyCache<?, ?> cache);

    void destroyedCache(String name);
  }

  private final Manager manager;
  private final Configuration<?, ?> template;
  private final List<Watcher> watchers = new CopyOnWriteArrayList<>();
  private volatile boolean started;

  ContextManager(CacheManager manager, Configuration<?, ?> template) {
    this.manager = manager.unwrap(Manager.class);
    this.template = template;
  }

  @SuppressWarnings("unchecked") // JCache's method takes a class, which cannot be generic.
  static MayflyConfiguration<?, ?> configurationOf(Cache<?, ?> cache) {
    return ((Cache<Object, Object>) cache).getConfiguration(MayflyConfiguration.class);
  }

  Settings settings() {
    return manager.settings();
  }

  Map<String, MayflyCache<?, ?>> openCaches() {
    return manager.openCaches();
  }

  /**
   * Returns the names that Spring is told. While the context starts they lack the caches that are
   * only declared: Boot's metrics open every cache listed, before the code can give it types.
   */
  List<String> names() {
    return StreamSupport.stream(getCacheNames().spliterator(), false)
        .filter(name -> started || openCaches().containsKey(name))
        .toList();
  }

  @Override
  public void afterSingletonsInstantiated() {
    started = true;
  }

  /** Adds a watcher and shows it the caches that are open. */
  void watch(Watcher watcher) {
    watchers.add(watcher);
    openCaches().values().forEach(watcher::sawCache);
  }

  /** Returns the named cache. One that is not open yet is made from the template. */
  @SuppressWarnings("unchecked") // Spring's caches are untyped.
  MayflyCache<Object, Object> getOrCreate(String name) {
    Cache<?, ?> cache = openCaches().get(name);
    if (cache == null) {
      try {
        cache = manager.createCache(name, template);
      } catch (CacheException e) {
        cache = openCaches().get(name); // Another thread may have created it first.
        if (cache == null) {
          throw e;
        }
      }
    }
    show(cache);
    return cache.unwrap(MayflyCache.class);
  }

  @Override
  public <K, V, C extends Configuration<K, V>> Cache<K, V> createCache(
      String name, C configuration) {
    Cache<K, V> cache = manager.createCache(name, configuration);
    show(cache);
    return cache;
  }

  @Override
  public <K, V> @Nullable Cache<K, V> getCache(String name, Class<K> keyType, Class<V> valueType) {
    Cache<K, V> cache = manager.getCache(name, keyType, valueType);
    show(cache);
    return cache;
  }

  @Override
  public <K, V> @Nullable Cache<K, V> getCache(String name) {
    Cache<K, V> cache = manager.getCache(name);
    show(cache);
    return cache;
  }

  private void show(@Nullable Cache<?, ?> cache) {
    if (cache != null) {
      watchers.forEach(watcher -> watcher.sawCache(cache.unwrap(MayflyCache.class)));
    }
  }

  @Override
  public void destroyCache(String name) {
    manager.destroyCache(name);
    watchers.forEach(watcher -> watcher.destroyedCache(name));
  }

  /** Does nothing: the manager closes with its context. */
  @Override
  public void close() {}

  @Override
  public boolean isClosed() {
    return manager.isClosed();
  }

  @Override
  public Iterable<String> getCacheNames() {
    return manager.getCacheNames();
  }

  @Override
  public void enableManagement(String name, boolean enabled) {
    manager.enableManagement(name, enabled);
  }

  @Override
  public void enableStatistics(String name, boolean enabled) {
    manager.enableStatistics(name, enabled);
  }

  @Override
  public CachingProvider getCachingProvider() {
    return manager.getCachingProvider();
  }

  @Override
  public URI getURI() {
    return manager.getURI();
  }

  @Override
  public ClassLoader getClassLoader() {
    return manager.getClassLoader();
  }

  @Override
  public Properties getProperties() {
    return manager.getProperties();
  }

  @Override
  public <T> T unwrap(Class<T> type) {
    return manager.unwrap(type);
  }
}
