package dev.mayfly.internal.cache;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.MayflyConfiguration.StoreType;
import dev.mayfly.internal.config.Settings;
import dev.mayfly.internal.heap.HeapStores;
import dev.mayfly.internal.snapshot.Snapshots;
import dev.mayfly.internal.store.LocalStore;
import dev.mayfly.internal.store.RemoteStoreProvider;
import dev.mayfly.internal.store.StoreFactory;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.CacheManager;
import javax.cache.configuration.Configuration;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.spi.CachingProvider;
import org.jspecify.annotations.Nullable;

/** Opens and names caches, and owns the threads and connections that they share. */
public final class Manager implements CacheManager {
  final Settings settings;
  final Workers workers;

  /** Null without a snapshot directory. */
  final @Nullable Snapshots snapshots;

  private final CachingProvider provider;
  private final URI uri;
  private final ClassLoader classLoader;
  private final Properties properties;
  private final Consumer<Manager> onClose;
  private final LocalStore.Factory heap;

  /** Held while a cache opens, and never while one closes. Finding an open cache takes no lock. */
  private final ReentrantLock opening = new ReentrantLock();

  private final Map<String, JCache<?, ?>> caches = new ConcurrentHashMap<>();

  /** The caches that the settings name and nobody has destroyed, open or not. */
  private final Set<String> declared = ConcurrentHashMap.newKeySet();

  @GuardedBy("opening")
  private RemoteStoreProvider.@Nullable Factory remote;

  private volatile boolean closed;

  /** Reads the settings, and starts nothing. {@code onClose} hears when the manager closes. */
  public Manager(
      CachingProvider provider,
      URI uri,
      ClassLoader classLoader,
      Properties properties,
      Consumer<Manager> onClose) {
    this.provider = provider;
    this.uri = uri;
    this.classLoader = classLoader;
    this.properties = properties;
    this.onClose = onClose;
    settings = Settings.load(uri, classLoader, properties, RemoteStoreProvider::isInstalled);
    workers = new Workers(classLoader);
    heap = new HeapStores(settings, classLoader);
    snapshots = settings.snapshotDirectory().map(at -> new Snapshots(at, classLoader)).orElse(null);
    declared.addAll(settings.declaredCaches());
  }

  @Override
  public <K, V, C extends Configuration<K, V>> Cache<K, V> createCache(
      String name, C configuration) {
    checked(name);
    Objects.requireNonNull(configuration, () -> "Cache '" + name + "' needs a configuration.");
    opening.lock();
    try {
      if (caches.containsKey(name)) {
        throw new CacheException(
            "Cache '%s' already exists. Use getCache, or destroy it first.".formatted(name));
      }
      return open(name, configuration);
    } finally {
      opening.unlock();
    }
  }

  @GuardedBy("opening")
  private <K, V> JCache<K, V> open(String name, Configuration<K, V> code) {
    requireOpen();
    MayflyConfiguration<K, V> configuration = settings.resolve(name, code);
    JCache<K, V> cache =
        new CacheLifecycle<>(this, name, configuration, stores(configuration)).root;
    caches.put(name, cache);
    return cache;
  }

  @GuardedBy("opening")
  private StoreFactory stores(MayflyConfiguration<?, ?> configuration) {
    return stores(configuration.getStore() == StoreType.REDIS, configuration.isBroadcastEnabled());
  }

  @GuardedBy("opening")
  private StoreFactory stores(boolean onRedis, boolean broadcast) {
    if (!onRedis && !broadcast) {
      return heap;
    }
    if (remote == null) {
      // The settings have checked that there is one.
      remote =
          ServiceLoader.load(RemoteStoreProvider.class, Manager.class.getClassLoader())
              .findFirst()
              .orElseThrow()
              .connect(settings, classLoader, heap);
    }
    return onRedis ? remote : remote.broadcasting();
  }

  /** Returns the cache, opening it with these types if it is only declared so far. */
  private @Nullable JCache<?, ?> find(String name, Class<?> keyType, Class<?> valueType) {
    JCache<?, ?> cache = caches.get(checked(name));
    if (cache != null || !declared.contains(name)) {
      return cache;
    }
    opening.lock();
    try {
      cache = caches.get(name);
      return cache != null || !declared.contains(name)
          ? cache
          : open(name, typed(keyType, valueType));
    } finally {
      opening.unlock();
    }
  }

  private static <K, V> Configuration<K, V> typed(Class<K> keyType, Class<V> valueType) {
    return new MutableConfiguration<K, V>().setTypes(keyType, valueType);
  }

  @Override
  @SuppressWarnings("unchecked") // JCache leaves this one unchecked.
  public <K, V> @Nullable Cache<K, V> getCache(String name) {
    return (Cache<K, V>) find(name, Object.class, Object.class);
  }

  @Override
  @SuppressWarnings("unchecked") // Checked against the configuration.
  public <K, V> @Nullable Cache<K, V> getCache(String name, Class<K> keyType, Class<V> valueType) {
    checked(name);
    Objects.requireNonNull(keyType, "keyType");
    Objects.requireNonNull(valueType, "valueType");
    JCache<?, ?> cache = find(name, keyType, valueType);
    if (cache == null) {
      return null;
    }
    Configuration<?, ?> actual = cache.lifecycle.configuration;
    if (actual.getKeyType() != keyType || actual.getValueType() != valueType) {
      throw new ClassCastException(
          "Cache '%s' maps %s to %s, not %s to %s. Ask for its own types, or use getCache(name)."
              .formatted(
                  name,
                  actual.getKeyType().getName(),
                  actual.getValueType().getName(),
                  keyType.getName(),
                  valueType.getName()));
    }
    return (Cache<K, V>) cache;
  }

  @Override
  public Iterable<String> getCacheNames() {
    requireOpen();
    Set<String> names = new TreeSet<>(declared);
    names.addAll(caches.keySet());
    return Collections.unmodifiableSet(names);
  }

  @Override
  public void destroyCache(String name) {
    JCache<?, ?> cache;
    StoreFactory stores;
    opening.lock();
    try {
      // Under the lock, so that it misses no cache that is opening, and connects no closed manager.
      cache = caches.get(checked(name));
      // Another JVM may have filled a cache that this one never opened.
      stores =
          cache != null
              ? stores(cache.lifecycle.configuration)
              : stores(settings.isOnRedis(name), settings.isBroadcast(name));
      if (snapshots != null) {
        // Before the cache closes, which would save it.
        snapshots.destroy(name);
      }
      declared.remove(name);
    } finally {
      opening.unlock();
    }
    if (cache != null) {
      cache.close();
    }
    stores.destroy(name);
  }

  public Settings settings() {
    return settings;
  }

  /** Returns the caches that are open, by name. Unlike {@link #getCache}, it opens none. */
  public Map<String, MayflyCache<?, ?>> openCaches() {
    return Collections.unmodifiableMap(caches);
  }

  void forget(CacheLifecycle<?, ?> cache) {
    caches.computeIfPresent(cache.name, (name, known) -> known.lifecycle == cache ? null : known);
  }

  @Override
  public void enableManagement(String name, boolean enabled) {
    JCache<?, ?> cache = find(name, Object.class, Object.class);
    if (cache != null) {
      cache.lifecycle.management.enableManagement(enabled);
    }
  }

  @Override
  public void enableStatistics(String name, boolean enabled) {
    JCache<?, ?> cache = find(name, Object.class, Object.class);
    if (cache != null) {
      cache.lifecycle.enableStatistics(enabled);
    }
  }

  @Override
  public void close() {
    StoreFactory remoteStores;
    opening.lock();
    try {
      if (closed) {
        return;
      }
      closed = true;
      remoteStores = remote;
    } finally {
      opening.unlock();
    }
    onClose.accept(this);

    // All stop before any is waited for, so that they share one period of grace.
    List<JCache<?, ?>> stopped = new ArrayList<>(caches.values());
    stopped.removeIf(cache -> !cache.lifecycle.stop());
    long endOfGraceNanos = Callbacks.endOfGrace();
    stopped.forEach(cache -> regardless(() -> cache.lifecycle.release(endOfGraceNanos)));
    if (remoteStores != null) {
      regardless(remoteStores::close);
    }
    heap.close();
    workers.close();
  }

  /** JCache asks a closing manager to go on when a cache fails to close. */
  private void regardless(Runnable closing) {
    try {
      closing.run();
    } catch (RuntimeException | Error e) {
      System.getLogger("dev.mayfly")
          .log(System.Logger.Level.WARNING, "A part of a cache manager failed to close.", e);
    }
  }

  @Override
  public boolean isClosed() {
    return closed;
  }

  private void requireOpen() {
    if (closed) {
      throw new IllegalStateException(
          "The cache manager is closed. Get a new one from the caching provider.");
    }
  }

  private String checked(String name) {
    requireOpen();
    return Objects.requireNonNull(name, "A cache's name cannot be null.");
  }

  @Override
  public CachingProvider getCachingProvider() {
    return provider;
  }

  @Override
  public URI getURI() {
    return uri;
  }

  @Override
  public ClassLoader getClassLoader() {
    return classLoader;
  }

  @Override
  public Properties getProperties() {
    return properties;
  }

  @Override
  public <T> T unwrap(Class<T> type) {
    return Arguments.unwrap(this, type);
  }
}
