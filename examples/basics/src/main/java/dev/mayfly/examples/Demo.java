package dev.mayfly.examples;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.MayflyStatistics;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.configuration.MutableCacheEntryListenerConfiguration;
import javax.cache.event.CacheEntryExpiredListener;

/** Shows TTLs counting down, and the sampler reporting entries that nobody reads. */
public final class Demo {
  private static final int BYSTANDERS = 100_000;

  private Demo() {}

  public static void main(String[] args) throws InterruptedException {
    try (CacheManager manager = Caching.getCachingProvider().getCacheManager()) {
      countDown(create(manager, "countdown"));
      System.out.println();
      expireUnread(create(manager, "unread"));
    }
  }

  private static void countDown(MayflyCache<String, String> cache) throws InterruptedException {
    System.out.println("Each key has its own TTL (-1: no deadline, -2: no such key).");
    cache.set("code", "493817", Lifetime.of(Duration.ofSeconds(2)));
    cache.put("session", "ada");
    cache.expire("session", Duration.ofSeconds(3));
    cache.put("motto", "carpe diem");

    for (int second = 0; second <= 3; second++) {
      Thread.sleep(second == 0 ? 0 : 1000);
      System.out.printf(
          "  after %d s:  code %2d   session %2d   motto %2d%n",
          second, cache.ttl("code"), cache.ttl("session"), cache.ttl("motto"));
    }
  }

  private static void expireUnread(MayflyCache<String, String> cache) throws InterruptedException {
    System.out.printf("Three keys expire among %d others. Nobody reads them.%n", BYSTANDERS);
    for (int i = 0; i < BYSTANDERS; i++) {
      cache.set("bystander-" + i, "", Lifetime.of(Duration.ofHours(1)));
    }
    BlockingQueue<String> expired = new LinkedBlockingQueue<>();
    CacheEntryExpiredListener<String, String> listener =
        events -> events.forEach(event -> expired.add(event.getKey()));
    cache.registerCacheEntryListener(
        new MutableCacheEntryListenerConfiguration<>(() -> listener, null, false, false));

    Map<String, Long> deadlines = new HashMap<>();
    for (String key : List.of("egg", "nymph", "adult")) {
      Duration ttl = Duration.ofMillis(450L * (deadlines.size() + 1));
      deadlines.put(key, System.currentTimeMillis() + ttl.toMillis());
      cache.set(key, "", Lifetime.of(ttl));
    }
    while (!deadlines.isEmpty()) {
      String key = expired.take();
      long lateMillis = System.currentTimeMillis() - Objects.requireNonNull(deadlines.remove(key));
      System.out.printf("  EXPIRED %-5s  %d ms after its deadline%n", key, lateMillis);
    }

    MayflyStatistics statistics = cache.statistics();
    System.out.printf(
        "The sampler reclaimed %d entries, and readers %d.%n",
        statistics.sampledExpirations(), statistics.lazyExpirations());
  }

  private static MayflyCache<String, String> create(CacheManager manager, String name) {
    return MayflyCache.of(
        manager.createCache(name, MayflyConfiguration.of(String.class, String.class)));
  }
}
