package dev.mayfly.examples.redis;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import java.util.Map;
import javax.cache.CacheManager;
import org.jspecify.annotations.Nullable;

/** One instance's prices. Only {@code broadcast.conf} knows that there are others. */
final class Prices {
  private final MayflyCache<String, Long> cache;
  private final Map<String, Long> database;

  Prices(CacheManager manager, Map<String, Long> database) {
    cache = MayflyCache.of(manager.getCache("prices", String.class, Long.class));
    this.database = database;
  }

  @Nullable Long find(String product) {
    return cache.computeIfAbsent(product, Lifetime.DEFAULT, database::get);
  }

  void change(String product, long price) {
    database.put(product, price);
    cache.remove(product);
  }
}
