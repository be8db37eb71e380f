package dev.mayfly.examples.redis;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import java.time.Duration;
import javax.cache.CacheManager;
import javax.cache.Caching;

/** One instance of a service. Only {@code mayfly.conf} knows that its cache is on Redis. */
public final class Instance {
  private static final int LIMIT = 10;
  private static final Lifetime WINDOW = Lifetime.of(Duration.ofMinutes(5));

  private Instance() {}

  /** Serves eight requests of one client. The argument is this instance's name. */
  public static void main(String[] args) throws InterruptedException {
    try (CacheManager manager = Caching.getCachingProvider().getCacheManager()) {
      var configuration = MayflyConfiguration.of(String.class, Long.class);
      MayflyCache<String, Long> requests =
          MayflyCache.of(manager.createCache("requests", configuration));

      for (int i = 0; i < 8; i++) {
        long count = requests.increment("ada", 1, WINDOW);
        String answer = count <= LIMIT ? "allowed" : "refused for " + requests.ttl("ada") + " s";
        System.out.println("Instance " + args[0] + ": request " + count + " " + answer);
        Thread.sleep(100);
      }
    }
  }
}
