package dev.mayfly.redis.store;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.internal.config.RedisSettings;
import dev.mayfly.internal.config.Settings;
import dev.mayfly.internal.store.LocalStore;
import dev.mayfly.internal.store.Observer;
import dev.mayfly.internal.store.RefreshTimes;
import dev.mayfly.internal.store.RemoteStoreProvider;
import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.store.StoreFactory;
import dev.mayfly.internal.store.Waits;
import dev.mayfly.redis.broadcast.BroadcastStores;
import dev.mayfly.redis.client.Routine;
import dev.mayfly.redis.client.Servers;
import dev.mayfly.redis.format.Format;
import dev.mayfly.redis.format.Layout;
import java.time.Duration;
import java.time.InstantSource;
import java.util.function.Function;
import javax.cache.CacheException;

/** Opens one manager's Redis stores, which share connections and threads. */
final class RedisStores implements RemoteStoreProvider.Factory {
  private final RedisSettings settings;
  private final Duration claimTimeout;
  private final InstantSource clock;
  private final ClassLoader loader;
  private final StoreFactory heap;
  private final Function<Object, ?> keyCodec;
  private final Servers servers;
  private final BroadcastStores broadcasting;

  // Two threads, so that no flood of events can cost a lease.
  private final Routine leaseKeeper;
  private final Routine eventReader;

  private final Pauses pauses;
  private final Evictions evictions;

  RedisStores(Settings all, ClassLoader loader, LocalStore.Factory heap) {
    settings = all.redis().orElseThrow();
    claimTimeout = all.claimTimeout();
    clock = all.timeSource();
    this.loader = loader;
    this.heap = heap;
    keyCodec = settings.keyCodec().map(name -> newKeyCodec(name, loader)).orElse(key -> null);
    servers = new Servers(settings, loader);
    broadcasting = new BroadcastStores(settings, keyCodec, loader, heap, servers);
    leaseKeeper = new Routine("leases", loader);
    eventReader = new Routine("events", loader);
    pauses = new Pauses(loader);
    evictions = new Evictions(servers.clientFor(""));
  }

  @SuppressWarnings("unchecked") // Only its result's text is used.
  private static Function<Object, Object> newKeyCodec(String className, ClassLoader loader) {
    try {
      return Class.forName(className, false, loader)
          .asSubclass(Function.class)
          .getConstructor()
          .newInstance();
    } catch (ReflectiveOperationException | ClassCastException e) {
      throw new CacheException(
          "The setting mayfly.redis.key-codec names %s, which cannot be used. Make it a public Function<Object, String> with a public constructor that takes nothing."
              .formatted(className),
          e);
    }
  }

  @Override
  public <K, V> Store<K, V> open(
      String name, MayflyConfiguration<K, V> configuration, Observer<K> observer) {
    Keyspace keyspace = keyspace(name);
    var format = new Format<>(name, configuration, settings, keyCodec, loader);
    var waits = new Waits(name, claimTimeout);
    Reader reader = new ServerReader(keyspace, format, evictions);
    if (configuration.getNearCacheMaxEntries().isPresent()) {
      long maxEntries = configuration.getNearCacheMaxEntries().getAsLong();
      reader = NearCache.open(keyspace, format, reader, observer, heap, maxEntries, loader);
    }
    Store<K, V> store =
        new RedisStore<>(
            new StoreContext<>(
                keyspace, format, reader, observer, waits, RefreshTimes.of(configuration), clock),
            new LeaseKeeper(keyspace, settings.lease(), leaseKeeper),
            pauses,
            eventReader);
    format.beforeRenamedKey(
        new KeyMigration(store, keyspace, format, settings.keyCodec().orElse("none")));
    return store;
  }

  @Override
  public StoreFactory broadcasting() {
    return broadcasting;
  }

  @Override
  public void destroy(String name) {
    Removal.silent(keyspace(name)).destroy();
  }

  @Override
  public boolean isAvailable() {
    return servers.clientFor("").isAvailable();
  }

  private Keyspace keyspace(String name) {
    return new Keyspace(name, new Layout(settings.namespace(), name), servers);
  }

  @Override
  public void close() {
    broadcasting.close();
    // Before the rest, since it ends the calls that the threads may be in.
    servers.close();
    leaseKeeper.close();
    pauses.close();
    eventReader.close();
  }
}
