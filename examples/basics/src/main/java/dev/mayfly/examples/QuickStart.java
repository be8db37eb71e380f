package dev.mayfly.examples;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import java.time.Duration;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.configuration.MutableConfiguration;

/** Plain JCache, and then a TTL per key. */
public final class QuickStart {
  private QuickStart() {}

  public static void main(String[] args) {
    try (CacheManager manager = Caching.getCachingProvider().getCacheManager()) {
      Cache<String, String> cache = manager.createCache("codes", new MutableConfiguration<>());
      MayflyCache<String, String> codes = MayflyCache.of(cache);

      codes.set("ada", "493817", Lifetime.of(Duration.ofMinutes(1))); // SET ada 493817 EX 60
      System.out.println(codes.ttl("ada")); // 60
      codes.expire("ada", Duration.ZERO); // EXPIRE ada 0
      System.out.println(cache.get("ada")); // null
    }
  }
}
