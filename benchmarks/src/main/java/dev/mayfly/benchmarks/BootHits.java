package dev.mayfly.benchmarks;

import dev.mayfly.spring.MayflyAutoConfiguration;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.springframework.cache.annotation.Cacheable;

/**
 * Hits on a {@code @Cacheable} method of a Spring Boot application whose cache is on Redis. Mayfly
 * comes through its starter. Each contender has its defaults and the same time to live.
 */
record BootHits(Result result) implements Workload {
  private static final int KEYS = 256;
  private static final String TTL = Setup.LIFETIME.toSeconds() + "s";

  @Override
  public boolean needsRedis() {
    return true;
  }

  @Override
  public Fixture open(Contender contender) {
    var loads = new AtomicLong();
    Shop shop =
        BootApplication.start(settings(contender), Shop.class, () -> new Shop(result, loads));
    fill(shop, loads);
    long filled = loads.get();
    return thread -> {
      int[] ids = Traffic.UNIFORM.sequence(KEYS, thread);
      return step -> {
        Object found = shop.find((long) ids[step & (ids.length - 1)]);
        return loads.get() == filled ? found : null;
      };
    };
  }

  /** Spring Data Redis may write in the background, so this goes on until a pass only hits. */
  private static void fill(Shop shop, AtomicLong loads) {
    for (int pass = 0; pass < 50; pass++) {
      long before = loads.get();
      for (long id = 0; id < KEYS; id++) {
        Object unused = shop.find(id);
      }
      if (loads.get() == before) {
        return;
      }
      LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
    }
    throw new IllegalStateException("The cache does not keep what the method returns");
  }

  private Map<String, Object> settings(Contender contender) {
    String uri = System.getProperty(Caches.REDIS_URI);
    return switch (contender) {
      case MAYFLY ->
          Map.of(
              "mayfly.redis.uri",
              uri,
              "mayfly.redis.namespace",
              result.name(),
              "mayfly.redis.allowed-classes",
              Order.class.getPackageName() + ".*",
              "mayfly.defaults.store",
              "redis",
              "mayfly.defaults.expire-after-write",
              TTL);
      case SPRING_DATA_REDIS ->
          Map.of(
              "spring.autoconfigure.exclude",
              MayflyAutoConfiguration.class.getName(),
              "spring.cache.type",
              "redis",
              "spring.data.redis.url",
              uri,
              "spring.cache.redis.key-prefix",
              result.name(),
              "spring.cache.redis.time-to-live",
              TTL);
      default -> throw new IllegalArgumentException(contender + " has no settings for Spring Boot");
    };
  }

  /** Open to Spring's subclass proxy. */
  public static class Shop {
    private final Result result;
    private final AtomicLong loads;

    Shop(Result result, AtomicLong loads) {
      this.result = result;
      this.loads = loads;
    }

    @Cacheable("results")
    public Object find(Long id) {
      loads.incrementAndGet();
      return result.of(id);
    }
  }
}
