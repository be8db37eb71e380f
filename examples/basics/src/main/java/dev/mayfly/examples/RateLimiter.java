package dev.mayfly.examples;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import java.time.Duration;
import javax.cache.CacheManager;
import javax.cache.Caching;

/** Allows each client a number of requests in a window that opens with its first one. */
public final class RateLimiter {
  private final MayflyCache<String, Long> requests;
  private final int limit;
  private final Lifetime window;

  RateLimiter(CacheManager manager, int limit, Duration window) {
    var configuration = MayflyConfiguration.of(String.class, Long.class).withEviction(false);
    this.requests = MayflyCache.of(manager.createCache("requests", configuration));
    this.limit = limit;
    this.window = Lifetime.of(window);
  }

  boolean allow(String client) {
    return requests.increment(client, 1, window) <= limit;
  }

  /** Returns the time until the client's window closes, for a Retry-After header. */
  Duration retryAfter(String client) {
    return Duration.ofMillis(Math.max(0, requests.pttl(client)));
  }

  public static void main(String[] args) {
    try (CacheManager manager = Caching.getCachingProvider().getCacheManager()) {
      var limiter = new RateLimiter(manager, 3, Duration.ofMinutes(1));
      for (int request = 1; request <= 4; request++) {
        System.out.println(
            limiter.allow("ada")
                ? "Allowed"
                : "Refused for " + limiter.retryAfter("ada").toMillis() + " ms");
      }
    }
  }
}
