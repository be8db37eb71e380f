package dev.mayfly;

import java.io.Serializable;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.Semaphore;
import javax.cache.CacheManager;
import javax.cache.configuration.MutableCacheEntryListenerConfiguration;
import javax.cache.event.CacheEntryExpiredListener;
import javax.cache.integration.CacheLoader;
import javax.cache.integration.CompletionListenerFuture;
import javax.cache.spi.CachingProvider;

/** Uses its own classes as keys, values and callbacks, and makes a manager start every thread. */
public final class BusyApplication {
  record Order(int id, List<String> lines) implements Serializable {
    // Written out, because Java 17 itself pins the record whose generated equals it linked last.
    @Override
    public boolean equals(Object other) {
      return other instanceof Order order && order.id == id;
    }

    @Override
    public int hashCode() {
      return id;
    }
  }

  private BusyApplication() {}

  /** Returns without closing anything. */
  public static void main(String[] arguments) throws Exception {
    use(new MayflyCachingProvider().getCacheManager());
  }

  /** Runs and closes a manager of {@code shared}, or of a provider of its own if that is null. */
  public static void runAndClose(Object shared) throws Exception {
    CachingProvider provider =
        shared == null ? new MayflyCachingProvider() : (CachingProvider) shared;
    URI uri = URI.create("busy");
    ClassLoader loader = BusyApplication.class.getClassLoader();
    var settings = new Properties();
    settings.setProperty("mayfly.defaults.expire-after-write", "1h");
    settings.setProperty("mayfly.caches.\"o*\".max-entries", "100");
    settings.setProperty("mayfly.caches.\"or*\".max-entries", "200");
    use(provider.getCacheManager(uri, loader, settings));
    provider.close(uri, loader);
  }

  static void use(CacheManager manager) throws Exception {
    var expired = new Semaphore(0);
    CacheEntryExpiredListener<Order, Order> listener = events -> expired.release();
    var configuration =
        MayflyConfiguration.of(Order.class, Order.class)
            .withStatistics(true)
            .withManagement(true)
            .withExpireAfterAccess(Duration.ofHours(1))
            .withLoader(Loader::new)
            .withListener(
                new MutableCacheEntryListenerConfiguration<>(() -> listener, null, true, true))
            .withListener(
                new MutableCacheEntryListenerConfiguration<>(() -> listener, null, true, false));
    var cache = MayflyCache.of(manager.createCache("orders", configuration));

    var order = new Order(1, new ArrayList<>(List.of("tea")));
    var loaded = new CompletionListenerFuture();
    cache.loadAll(Set.of(order), true, loaded);
    loaded.get();
    cache.set(order, order, Lifetime.of(Duration.ofHours(1)));
    cache.invoke(order, (entry, arguments) -> entry.getValue());
    cache.set(new Order(2, List.of()), order, Lifetime.of(Duration.ofMillis(1)));
    expired.acquire(2);
    cache.expire(order, Duration.ZERO);
    cache.set(order, order, Lifetime.of(Duration.ofHours(1)));
  }

  private static final class Loader implements CacheLoader<Order, Order> {
    @Override
    public Order load(Order key) {
      return key;
    }

    @Override
    public Map<Order, Order> loadAll(Iterable<? extends Order> keys) {
      Order only = keys.iterator().next();
      return Map.of(only, only);
    }
  }
}
