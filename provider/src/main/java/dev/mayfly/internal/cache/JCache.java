package dev.mayfly.internal.cache;

import dev.mayfly.ExpireOption;
import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.MayflyStatistics;
import dev.mayfly.internal.store.Codec;
import dev.mayfly.internal.store.ExpireCondition;
import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.store.StoreFactory;
import dev.mayfly.internal.store.Waits;
import dev.mayfly.internal.store.WriteMode;
import dev.mayfly.internal.time.Expiry;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import javax.cache.CacheManager;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.configuration.Configuration;
import javax.cache.integration.CacheLoaderException;
import javax.cache.integration.CompletionListener;
import javax.cache.processor.EntryProcessor;
import javax.cache.processor.EntryProcessorResult;
import org.jspecify.annotations.Nullable;

/**
 * The cache that users hold. It checks each call and passes it to {@link Reads}, {@link Writes} or
 * {@link Processors}, where JCache's methods and Redis's commands share their rules.
 */
final class JCache<K, V> implements MayflyCache<K, V> {
  private static final System.Logger LOGGER = System.getLogger("dev.mayfly");

  final Management management;
  private final Manager manager;
  private final String name;
  private final MayflyConfiguration<K, V> configuration;
  private final Callbacks callbacks;
  private final Arguments<K, V> arguments;
  private final Events<K, V> events;
  private final Store<K, V> store;
  private final Codec<K, V> codec;
  private final CacheContext<K, V> context;
  private final Loads<K, V> loads;
  private final Reads<K, V> reads;
  private final Writes<K, V> writes;
  private final Processors<K, V> processors;

  /** Set under this object's monitor. */
  private volatile boolean closed;

  /**
   * What a hit does to a deadline, while that is all a hit has to do: the cache is open, counts
   * nothing and asks no policy. Testing one field makes {@code get} a seventh faster. Set under
   * this object's monitor.
   */
  private volatile @Nullable Expiry plainAccess;

  JCache(
      Manager manager, String name, MayflyConfiguration<K, V> configuration, StoreFactory stores) {
    this.manager = manager;
    this.name = name;
    this.configuration = configuration;
    Statistics statistics = new Statistics();
    Waits waits = new Waits(name, manager.settings.claimTimeout());
    arguments = new Arguments<>(name, configuration);
    callbacks = new Callbacks(name);
    management = new Management(manager.getURI(), name, configuration, statistics);
    events = new Events<>(name, this, this::codec, statistics, manager.workers.listeners, waits);
    store = stores.open(name, configuration, events);
    codec = store.codec();
    try {
      Lifetimes<K, V> lifetimes =
          new Lifetimes<>(
              name,
              callbacks.create(configuration.getExpiryPolicyFactory(), "expiry policy"),
              callbacks,
              configuration.getLifetime().orElse(null));
      Source<K, V> source = new Source<>(name, configuration, callbacks);
      Claims<K> claims = new Claims<>(store, events.backlog);
      context =
          new CacheContext<>(
              name, arguments, store, claims, lifetimes, source, events, statistics, waits);
      writes = new Writes<>(context, configuration);
      loads = new Loads<>(context, writes);
      reads = new Reads<>(context, writes, loads);
      processors = new Processors<>(context, writes);
      configuration.getCacheEntryListenerConfigurations().forEach(this::registerCacheEntryListener);
      enableStatistics(configuration.isStatisticsEnabled());
      management.enableManagement(configuration.isManagementEnabled());
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  private Codec<K, V> codec() {
    return codec;
  }

  synchronized void enableStatistics(boolean enabled) {
    plainAccess = null;
    management.enableStatistics(enabled);
    if (!enabled && !closed) {
      plainAccess = context.lifetimes().onEveryAccess();
    }
  }

  static IllegalStateException closed(String name) {
    return new IllegalStateException(
        "Cache '%s' is closed. Get or create it again from an open manager.".formatted(name));
  }

  private void requireOpen() {
    if (closed) {
      throw closed(name);
    }
  }

  /** Checks what every single-key call must. */
  private K checked(K key) {
    requireOpen();
    return arguments.present(key, "key");
  }

  private @Nullable V decode(@Nullable Object stored) {
    return stored == null ? null : codec.decode(stored);
  }

  // Reads

  @Override
  public @Nullable V get(K key) {
    Expiry onAccess = plainAccess;
    if (onAccess == null || key == null) {
      return reads.get(checked(key));
    }
    Object stored = store.get(key, onAccess, Store.Read.USE);
    return stored != null ? codec.decode(stored) : reads.loadIfReadThrough(key, Lifetime.DEFAULT);
  }

  @Override
  public Map<K, V> getAll(Set<? extends K> keys) {
    requireOpen();
    return reads.getAll(arguments.keys(keys));
  }

  @Override
  public boolean containsKey(K key) {
    return store.get(checked(key), Expiry.KEEP, Store.Read.PEEK) != null;
  }

  @Override
  public @Nullable V getAndExpire(K key, Lifetime lifetime) {
    return reads.getAndExpire(checked(key), arguments.present(lifetime, "lifetime"));
  }

  @Override
  public @Nullable V computeIfAbsent(
      K key, Lifetime lifetime, Function<? super K, ? extends @Nullable V> source) {
    return reads.computeIfAbsent(
        checked(key), arguments.present(lifetime, "lifetime"), arguments.present(source, "source"));
  }

  @Override
  public void loadAll(
      Set<? extends K> keys, boolean replaceExistingValues, @Nullable CompletionListener listener) {
    requireOpen();
    List<K> copy = arguments.keys(keys);
    if (context.source().hasLoader()) {
      manager.workers.loaders.execute(() -> loadAllNow(copy, replaceExistingValues, listener));
    } else if (listener != null) {
      listener.onCompletion();
    }
  }

  private void loadAllNow(List<K> keys, boolean replace, @Nullable CompletionListener listener) {
    try {
      requireOpen();
      reads.loadAll(keys, replace);
    } catch (Exception | Error e) {
      String message = "Cache '%s' could not finish a loadAll.".formatted(name);
      if (listener == null) {
        LOGGER.log(Level.WARNING, message, e);
      } else {
        listener.onException(
            e instanceof RuntimeException failure ? failure : new CacheLoaderException(message, e));
      }
      return;
    }
    if (listener != null) {
      listener.onCompletion();
    }
  }

  @Override
  public Iterator<Entry<K, V>> iterator() {
    requireOpen();
    return new EntryIterator<>(this, context);
  }

  // Writes

  private @Nullable Object write(K key, V value, WriteMode mode, Lifetime lifetime) {
    requireOpen();
    arguments.entry(key, value);
    return writes.put(key, value, mode, arguments.present(lifetime, "lifetime")).await();
  }

  @Override
  public void put(K key, V value) {
    set(key, value, Lifetime.DEFAULT);
  }

  @Override
  public void set(K key, V value, Lifetime lifetime) {
    write(key, value, WriteMode.ALWAYS, lifetime);
  }

  @Override
  public @Nullable V getAndPut(K key, V value) {
    return getAndSet(key, value, Lifetime.DEFAULT);
  }

  @Override
  public @Nullable V getAndSet(K key, V value, Lifetime lifetime) {
    return decode(write(key, value, WriteMode.GET_ALWAYS, lifetime));
  }

  @Override
  public boolean putIfAbsent(K key, V value) {
    return setIfAbsent(key, value, Lifetime.DEFAULT);
  }

  @Override
  public boolean setIfAbsent(K key, V value, Lifetime lifetime) {
    return write(key, value, WriteMode.IF_ABSENT, lifetime) == null;
  }

  @Override
  public boolean setIfPresent(K key, V value, Lifetime lifetime) {
    return write(key, value, WriteMode.IF_PRESENT, lifetime) != null;
  }

  @Override
  public boolean replace(K key, V value) {
    return setIfPresent(key, value, Lifetime.DEFAULT);
  }

  @Override
  public boolean replace(K key, V oldValue, V newValue) {
    arguments.entry(checked(key), newValue);
    return writes.compareAndSet(key, arguments.present(oldValue, "value"), newValue);
  }

  @Override
  public @Nullable V getAndReplace(K key, V value) {
    return decode(write(key, value, WriteMode.GET_IF_PRESENT, Lifetime.DEFAULT));
  }

  @Override
  public void putAll(Map<? extends K, ? extends V> map) {
    requireOpen();
    List<K> keys = new ArrayList<>(arguments.present(map, "map").size());
    List<V> values = new ArrayList<>(map.size());
    map.forEach(
        (key, value) -> {
          arguments.entry(key, value);
          keys.add(key);
          values.add(value);
        });
    writes.putAll(keys, values).await();
  }

  @Override
  public boolean remove(K key) {
    return writes.remove(checked(key), WriteMode.ALWAYS).await() != null;
  }

  @Override
  public boolean remove(K key, V oldValue) {
    return writes.compareAndSet(checked(key), arguments.present(oldValue, "value"), null);
  }

  @Override
  public @Nullable V getAndRemove(K key) {
    return decode(writes.remove(checked(key), WriteMode.GET_ALWAYS).await());
  }

  @Override
  public void removeAll(Set<? extends K> keys) {
    requireOpen();
    writes.removeAll(arguments.keys(keys));
  }

  @Override
  public void removeAll() {
    requireOpen();
    writes.removeAll();
  }

  @Override
  public void clear() {
    requireOpen();
    store.drop(Store.Drop.SILENTLY);
  }

  // Processors

  @Override
  public <T> @Nullable T invoke(K key, EntryProcessor<K, V, T> processor, Object... args) {
    return processors.invoke(checked(key), arguments.present(processor, "entry processor"), args);
  }

  @Override
  public <T> Map<K, EntryProcessorResult<T>> invokeAll(
      Set<? extends K> keys, EntryProcessor<K, V, T> processor, Object... args) {
    requireOpen();
    arguments.present(processor, "entry processor");
    return processors.forEach(arguments.keys(keys), key -> invoke(key, processor, args));
  }

  @Override
  public long increment(K key, long delta, Lifetime ifCreated) {
    return processors.increment(checked(key), delta, arguments.present(ifCreated, "lifetime"));
  }

  // Deadlines

  @Override
  public boolean expire(K key, Duration ttl, ExpireOption... options) {
    return expire(key, Expiry.after(arguments.present(ttl, "time to live")).asExplicit(), options);
  }

  private boolean expire(K key, Expiry expiry, ExpireOption[] options) {
    ExpireCondition condition = ExpireCondition.of(name, arguments.present(options, "option"));
    return writes.expire(checked(key), expiry, condition).await() != null;
  }

  @Override
  public boolean expireAt(K key, Instant deadline, ExpireOption... options) {
    return expire(key, Expiry.at(arguments.present(deadline, "deadline")), options);
  }

  @Override
  public boolean persist(K key) {
    return writes
            .expire(checked(key), (Expiry) Lifetime.FOREVER, ExpireCondition.HAS_DEADLINE)
            .await()
        != null;
  }

  @Override
  public long ttl(K key) {
    long millis = pttl(key);
    return millis < 0 ? millis : (millis + 500) / 1000;
  }

  @Override
  public long pttl(K key) {
    return store.deadline(checked(key), /* relative= */ true).await();
  }

  @Override
  public long pexpireTime(K key) {
    return store.deadline(checked(key), /* relative= */ false).await();
  }

  // The cache itself

  @Override
  public long size() {
    requireOpen();
    return store.size();
  }

  @Override
  public MayflyStatistics statistics() {
    requireOpen();
    if (configuration.getStore() == MayflyConfiguration.StoreType.REDIS) {
      return context.statistics().snapshot(this::size);
    }
    long size = store.size();
    return context.statistics().snapshot(() -> size);
  }

  @Override
  public void registerCacheEntryListener(CacheEntryListenerConfiguration<K, V> listener) {
    requireOpen();
    events.register(arguments.present(listener, "listener configuration"));
  }

  @Override
  public void deregisterCacheEntryListener(CacheEntryListenerConfiguration<K, V> listener) {
    requireOpen();
    events.deregister(arguments.present(listener, "listener configuration"));
  }

  /** Returns the configuration that the cache was opened with. */
  MayflyConfiguration<K, V> initialConfiguration() {
    return configuration;
  }

  @Override
  public <C extends Configuration<K, V>> C getConfiguration(Class<C> type) {
    if (!type.isInstance(configuration)) {
      throw new IllegalArgumentException(
          "The configuration of cache '%s' is not a %s. Ask for CompleteConfiguration or MayflyConfiguration."
              .formatted(name, type.getName()));
    }
    MayflyConfiguration<K, V> current =
        configuration
            .withStatistics(management.isStatisticsEnabled())
            .withManagement(management.isManagementEnabled());
    for (var listener : configuration.getCacheEntryListenerConfigurations()) {
      current = current.withoutListener(listener);
    }
    for (var listener : events.configurations()) {
      current = current.withListener(listener);
    }
    return type.cast(current);
  }

  @Override
  public String getName() {
    return name;
  }

  @Override
  public CacheManager getCacheManager() {
    return manager;
  }

  @Override
  public <T> T unwrap(Class<T> type) {
    return Arguments.unwrap(this, type);
  }

  @Override
  public boolean isClosed() {
    return closed;
  }

  @Override
  public void close() {
    if (stop()) {
      release(Callbacks.endOfGrace());
    }
  }

  /**
   * Refuses new calls and ends delivery. Returns true to the one caller who must {@link #release}.
   */
  boolean stop() {
    synchronized (this) {
      if (closed) {
        return false;
      }
      closed = true;
      plainAccess = null;
      // Here, so that delivery has ended by the time that any caller returns.
      events.stop();
    }
    callbacks.stop();
    management.close();
    manager.forget(this);
    return true;
  }

  void release(long endOfGraceNanos) {
    try {
      events.close(endOfGraceNanos);
      callbacks.close(endOfGraceNanos);
    } finally {
      store.close();
    }
  }

  @Override
  public String toString() {
    return "MayflyCache[" + name + "]";
  }
}
