package dev.mayfly.benchmarks;

import dev.mayfly.spring.CacheLifetime;
import dev.mayfly.spring.CacheTags;
import dev.mayfly.spring.MayflyAutoConfiguration;
import java.util.Map;
import java.util.stream.LongStream;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;

/**
 * Calls of a cached method in a Spring Boot application whose cache is on the heap: Mayfly through
 * its starter, or native Caffeine. Both have the same bound and time to live. The method returns a
 * result that was made beforehand.
 *
 * @param byValue whether Mayfly copies, as by default. Caffeine never does.
 */
record BootMethods(Use use, Result result, boolean byValue) implements Workload {
  private static final int KEYS = 256;
  private static final int BOUND = 2 * KEYS;
  private static final String TTL = Setup.LIFETIME.toSeconds() + "s";

  /** Which method is called, and with which keys. */
  enum Use {
    HIT("@Cacheable hit"),
    MISS("@Cacheable miss"),
    PUT("@CachePut"),
    KEY("@Cacheable hit with a key expression"),
    CONDITION("@Cacheable hit with a condition"),
    ANNOTATIONS("@Cacheable hit with @CacheLifetime and @CacheTags");

    final String title;

    Use(String title) {
      this.title = title;
    }
  }

  @Override
  public Fixture open(Contender contender) {
    Shop target = new Shop(LongStream.range(0, KEYS).mapToObj(result::of).toArray());
    Shop shop = BootApplication.start(settings(contender), Shop.class, () -> target);
    if (use == Use.MISS) {
      return thread -> {
        long first = (long) thread << 40;
        return step -> shop.find(first + step);
      };
    }
    Long[] keys = LongStream.range(0, KEYS).boxed().toArray(Long[]::new);
    for (Long key : keys) {
      Object unused = call(shop, key);
    }
    target.mayLoad = false;
    return thread -> {
      int[] ids = Traffic.UNIFORM.sequence(KEYS, thread);
      return step -> call(shop, keys[ids[step & (ids.length - 1)]]);
    };
  }

  private Object call(Shop shop, Long id) {
    return switch (use) {
      case HIT, MISS -> shop.find(id);
      case PUT -> shop.save(id);
      case KEY -> shop.findByExpression("eu", id);
      case CONDITION -> shop.findIfValid(id);
      case ANNOTATIONS -> shop.findDescribed(id);
    };
  }

  private Map<String, Object> settings(Contender contender) {
    return switch (contender) {
      case MAYFLY ->
          Map.of(
              "mayfly.defaults.max-entries", BOUND,
              "mayfly.defaults.expire-after-write", TTL,
              "mayfly.defaults.store-by-value", byValue);
      case CAFFEINE_NATIVE ->
          Map.of(
              "spring.autoconfigure.exclude",
              MayflyAutoConfiguration.class.getName(),
              "spring.cache.type",
              "caffeine",
              "spring.cache.caffeine.spec",
              "maximumSize=" + BOUND + ",expireAfterWrite=" + TTL);
      default -> throw new IllegalArgumentException(contender + " has no settings for Spring Boot");
    };
  }

  /** Open to Spring's subclass proxy. */
  @CacheConfig(cacheNames = "results")
  public static class Shop {
    private final Object[] results;

    /** If not, a miss makes its call count as failed. */
    private boolean mayLoad = true;

    Shop(Object[] results) {
      this.results = results;
    }

    private Object load(Long id) {
      return mayLoad ? resultFor(id) : false;
    }

    private Object resultFor(Long id) {
      return results[id.intValue() & (KEYS - 1)];
    }

    @Cacheable
    public Object find(Long id) {
      return load(id);
    }

    @CachePut
    public Object save(Long id) {
      return resultFor(id);
    }

    @Cacheable(key = "#p0 + ':' + #p1")
    public Object findByExpression(String region, Long id) {
      return load(id);
    }

    @Cacheable(condition = "#p0 >= 0")
    public Object findIfValid(Long id) {
      return load(id);
    }

    @Cacheable
    @CacheLifetime("1h")
    @CacheTags("'product:' + #p0")
    public Object findDescribed(Long id) {
      return load(id);
    }
  }
}
