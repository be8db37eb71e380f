package dev.mayfly.internal.cache;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.MayflyConfiguration.OnOutage;
import dev.mayfly.internal.snapshot.Snapshot;
import dev.mayfly.internal.store.Claim;
import dev.mayfly.internal.store.Codec;
import dev.mayfly.internal.store.RefreshTimes;
import dev.mayfly.internal.store.RemoteStore;
import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.store.StoreFactory;
import dev.mayfly.internal.store.StoreFailure;
import dev.mayfly.internal.store.Waits;
import java.util.List;
import java.util.function.Predicate;
import javax.cache.Cache;
import org.jspecify.annotations.Nullable;

/** What all views of one cache share, from its opening to its closing. */
final class CacheLifecycle<K, V> {
  final Manager manager;
  final String name;

  /** What the cache was opened with. */
  final MayflyConfiguration<K, V> configuration;

  final Management management;
  final Events<K, V> events;

  /** The view that users get from the manager. */
  final JCache<K, V> root;

  private final Statistics statistics = new Statistics();
  private final Callbacks callbacks;
  private final StoreFactory stores;
  private final Store<K, V> store;
  private final Lifetimes<K, V> lifetimes;
  private final Source<K, V> source;
  private final Waits waits;
  private final @Nullable Refreshes refreshes;

  /** Null on the heap. */
  private final @Nullable MissedInvalidations<K> missed;

  /** Null unless the cache has opened, and is to be saved. */
  private final @Nullable Snapshot<K, V> snapshot;

  /** Made on first use, under this object's monitor. */
  private volatile @Nullable MethodCache<K, V> methodCache;

  /** Set under this object's monitor. */
  private volatile boolean closed;

  CacheLifecycle(
      Manager manager, String name, MayflyConfiguration<K, V> configuration, StoreFactory stores) {
    this.manager = manager;
    this.name = name;
    this.configuration = configuration;
    waits = new Waits(name, manager.settings.claimTimeout());
    callbacks = new Callbacks(name);
    management = new Management(manager.getURI(), name, configuration, statistics);
    events =
        new Events<>(name, this::root, this::codec, statistics, manager.workers.listeners, waits);
    refreshes = RefreshTimes.of(configuration) == null ? null : new Refreshes(name, configuration);
    this.stores = stores;
    store = stores.open(name, configuration, events);
    missed =
        store instanceof RemoteStore<K, V> remote
            ? new MissedInvalidations<>(name, remote, manager.workers)
            : null;
    try {
      lifetimes =
          new Lifetimes<>(
              name,
              callbacks.create(configuration.getExpiryPolicyFactory(), "expiry policy"),
              callbacks,
              configuration);
      source = new Source<>(name, configuration, callbacks);
      boolean bypass = configuration.getOnOutage().orElse(OnOutage.FAIL) == OnOutage.BYPASS;
      root = new JCache<>(this, context(failure -> bypass && failure.isOutage()));
      configuration.getCacheEntryListenerConfigurations().forEach(events::register);
      enableStatistics(configuration.isStatisticsEnabled());
      management.enableManagement(configuration.isManagementEnabled());
      // Last, so that a cache that fails to open leaves its snapshot for the next attempt.
      snapshot =
          manager.snapshots == null
              ? null
              : manager.snapshots.open(name, configuration, store, root.writes::weighRestored);
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  private Cache<K, V> root() {
    return root;
  }

  private Codec<K, V> codec() {
    return store.codec();
  }

  boolean isRemote() {
    return configuration.getStore() == MayflyConfiguration.StoreType.REDIS;
  }

  /** Returns the context of a view that goes on without the store after the given failures. */
  private CacheContext<K, V> context(Predicate<StoreFailure> bypassed) {
    Claims<K> claims;
    Claims<K> writeClaims;
    Store<K, V> seen = store;
    if (missed == null || !(store instanceof RemoteStore<K, V> remote)) {
      claims = writeClaims = new Claims<>(store, events.backlog);
    } else {
      seen = new OutageStore<>(remote, missed, bypassed, statistics, waits);
      writeClaims = new Claims<>(seen, events.backlog);
      claims =
          new Claims<>(
              new OutageStore<>(remote, missed, failure -> false, statistics, waits),
              events.backlog);
    }
    return new CacheContext<>(
        name,
        configuration,
        new Arguments<>(name, configuration),
        seen,
        claims,
        writeClaims,
        lifetimes,
        source,
        events,
        statistics,
        waits,
        manager.workers,
        refreshes,
        List.of());
  }

  /** Returns the claims that the current thread holds on this cache. */
  List<Claim<K>> ownClaims() {
    return store.ownClaims();
  }

  MethodCache<K, V> methodCache() {
    MethodCache<K, V> made = methodCache;
    return made != null ? made : makeMethodCache();
  }

  private synchronized MethodCache<K, V> makeMethodCache() {
    if (methodCache == null) {
      boolean fail = configuration.getOnOutage().orElse(OnOutage.BYPASS) == OnOutage.FAIL;
      methodCache = new MethodCache<>(this, context(failure -> !fail || failure.isFull()));
    }
    return methodCache;
  }

  boolean isAvailable() {
    return stores.isAvailable();
  }

  synchronized void enableStatistics(boolean enabled) {
    root.allowPlainHits(false);
    management.enableStatistics(enabled);
    root.allowPlainHits(!enabled && !closed);
  }

  /** Returns the configuration as it stands. */
  MayflyConfiguration<K, V> currentConfiguration() {
    // Only what has changed is chosen again, so that the rest keeps its origin.
    MayflyConfiguration<K, V> current = configuration;
    if (current.isStatisticsEnabled() != management.isStatisticsEnabled()) {
      current = current.withStatistics(management.isStatisticsEnabled());
    }
    if (current.isManagementEnabled() != management.isManagementEnabled()) {
      current = current.withManagement(management.isManagementEnabled());
    }
    if (current.getCacheEntryListenerConfigurations().equals(events.configurations())) {
      return current;
    }
    for (var listener : configuration.getCacheEntryListenerConfigurations()) {
      current = current.withoutListener(listener);
    }
    for (var listener : events.configurations()) {
      current = current.withListener(listener);
    }
    return current;
  }

  boolean isClosed() {
    return closed;
  }

  void requireOpen() {
    if (closed) {
      throw closed(name);
    }
  }

  static IllegalStateException closed(String name) {
    return new IllegalStateException(
        "Cache '%s' is closed. Get or create it again from an open manager.".formatted(name));
  }

  void close() {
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
      // Null if the cache failed to open.
      if (root != null) {
        root.allowPlainHits(false);
      }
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
      if (snapshot != null) {
        snapshot.save(endOfGraceNanos);
      }
      if (missed != null) {
        missed.close();
      }
    } finally {
      store.close();
    }
  }
}
