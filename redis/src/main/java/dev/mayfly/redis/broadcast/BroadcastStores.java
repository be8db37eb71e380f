package dev.mayfly.redis.broadcast;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.internal.config.RedisSettings;
import dev.mayfly.internal.store.LocalStore;
import dev.mayfly.internal.store.Observer;
import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.store.StoreFactory;
import dev.mayfly.redis.client.Servers;
import dev.mayfly.redis.format.Format;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Opens one manager's stores that broadcast. It starts nothing before the first. */
public final class BroadcastStores implements StoreFactory {
  private final RedisSettings settings;
  private final Function<Object, ?> keyCodec;
  private final ClassLoader loader;
  private final LocalStore.Factory heap;
  private final Servers servers;
  private final Subscribers subscribers = new Subscribers();

  @GuardedBy("this")
  private @Nullable Broadcaster broadcaster;

  public BroadcastStores(
      RedisSettings settings,
      Function<Object, ?> keyCodec,
      ClassLoader loader,
      LocalStore.Factory heap,
      Servers servers) {
    this.settings = settings;
    this.keyCodec = keyCodec;
    this.loader = loader;
    this.heap = heap;
    this.servers = servers;
  }

  @Override
  public <K, V> Store<K, V> open(
      String name, MayflyConfiguration<K, V> configuration, Observer<K> observer) {
    // The cache's codec is for values, and none is sent.
    var keysOnly = MayflyConfiguration.of(configuration.getKeyType(), Object.class);
    var keys = new BroadcastKeys<>(name, new Format<>(name, keysOnly, settings, keyCodec, loader));
    Outbox outbox = newOutbox(name);
    var store =
        new BroadcastStore<>(
            name, heap.open(name, configuration, observer), keys, outbox, subscribers);
    subscribers.add(store);
    return store;
  }

  private synchronized Outbox newOutbox(String cacheName) {
    if (broadcaster == null) {
      broadcaster = new Broadcaster(settings, servers, cacheName, subscribers, loader);
      servers.invalidations().add(broadcaster);
      broadcaster.start();
    }
    return broadcaster.newOutbox(cacheName);
  }

  @Override
  public void destroy(String name) {
    newOutbox(name).add(Invalidation.CLEAR);
  }

  @Override
  public boolean isAvailable() {
    return !subscribers.isSuspended();
  }

  @Override
  public synchronized void close() {
    if (broadcaster != null) {
      broadcaster.close();
    }
  }
}
