package dev.mayfly.benchmarks;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import com.github.benmanes.caffeine.jcache.configuration.CaffeineConfiguration;
import com.github.benmanes.caffeine.jcache.spi.CaffeineCachingProvider;
import dev.mayfly.MayflyCachingProvider;
import dev.mayfly.MayflyConfiguration;
import java.util.OptionalLong;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.configuration.CompleteConfiguration;
import javax.cache.configuration.Configuration;
import javax.cache.spi.CachingProvider;
import org.cache2k.Cache2kBuilder;
import org.cache2k.jcache.ExtendedMutableConfiguration;
import org.ehcache.config.builders.CacheConfigurationBuilder;
import org.ehcache.config.builders.ExpiryPolicyBuilder;
import org.ehcache.config.builders.ResourcePoolsBuilder;
import org.ehcache.jsr107.Eh107Configuration;
import org.ehcache.jsr107.EhcacheCachingProvider;
import org.ehcache.spi.loaderwriter.CacheLoaderWriter;
import org.redisson.config.Config;
import org.redisson.jcache.configuration.RedissonConfiguration;

/**
 * Opens each contender as a {@link Cache}. A JVM measures one contender, so calls through that
 * interface have one receiver and are inlined, as they are in an application.
 */
final class Caches {
  /** The system property that tells a forked JVM where the harness's server listens. */
  static final String REDIS_URI = "benchmarks.redis";

  /** The system property by which JVMs that broadcast to each other share a namespace. */
  static final String NAMESPACE = "benchmarks.namespace";

  private static final AtomicInteger CREATED = new AtomicInteger();

  private Caches() {}

  static Cache<Object, Object> open(Contender contender, Setup setup) {
    return switch (contender) {
      case MAP -> new MapCache(new ConcurrentHashMap<>(), false);
      case MAP_WITH_CLOCK -> new MapCache(new ConcurrentHashMap<>(), true);
      case CAFFEINE_NATIVE -> new MapCache(nativeCaffeine(setup).build().asMap(), false);
      default -> create(manager(contender, setup), contender, setup, setup.toJCache());
    };
  }

  static CachingProvider provider(Contender contender) {
    return switch (contender) {
      case MAYFLY, MAYFLY_UNBOUNDED -> new MayflyCachingProvider();
      case CAFFEINE -> new CaffeineCachingProvider();
      case EHCACHE -> new EhcacheCachingProvider();
      case CACHE2K -> new org.cache2k.jcache.provider.JCacheProvider();
      case REDISSON -> new org.redisson.jcache.JCachingProvider();
      default -> throw new IllegalArgumentException(contender + " is not a JCache provider");
    };
  }

  static CacheManager manager(Contender contender, Setup setup) {
    var properties = new Properties();
    if (setup.has(Feature.CACHED_CLOCK)) {
      properties.setProperty("mayfly.clock", "cached");
    }
    if (setup.has(Feature.HZ_1000)) {
      properties.setProperty("mayfly.hz", "1000");
    }
    if (setup.has(Feature.BROADCAST)) {
      properties.setProperty("mayfly.redis.uri", System.getProperty(REDIS_URI));
      // Its own, since a JVM that ends without closing has the namespace's caches emptied.
      properties.setProperty(
          "mayfly.redis.namespace",
          System.getProperty(NAMESPACE, "jvm-" + ProcessHandle.current().pid()));
      properties.setProperty("mayfly.redis.timeout", "30s");
      properties.setProperty("mayfly.defaults.broadcast", "true");
    }
    if (setup.has(Feature.REDIS)) {
      properties.setProperty("mayfly.redis.uri", System.getProperty(REDIS_URI));
      properties.setProperty("mayfly.redis.namespace", "benchmarks");
      properties.setProperty("mayfly.redis.allowed-classes", Order.class.getPackageName() + ".*");
      properties.setProperty("mayfly.defaults.store", "redis");
    }
    if (setup.has(Feature.NEAR_CACHE)) {
      properties.setProperty("mayfly.defaults.near-cache.max-entries", "100000");
    }
    CachingProvider provider = provider(contender);
    return provider.getCacheManager(
        provider.getDefaultURI(), provider.getDefaultClassLoader(), properties);
  }

  /** Creates a cache from {@code jcache} and those parts of the setup that JCache lacks. */
  static Cache<Object, Object> create(
      CacheManager manager,
      Contender contender,
      Setup setup,
      CompleteConfiguration<Object, Object> jcache) {
    Configuration<Object, Object> configuration =
        switch (contender) {
          case MAYFLY -> mayfly(setup, jcache);
          case CAFFEINE -> caffeine(setup, jcache);
          case EHCACHE -> setup.isBounded() ? ehcache(setup) : jcache;
          case CACHE2K -> setup.has(Feature.BY_VALUE) ? jcache : cache2k(setup, jcache);
          case REDISSON -> redisson(jcache);
          default -> jcache;
        };
    Cache<Object, Object> cache =
        manager.createCache("cache-" + CREATED.incrementAndGet(), configuration);
    if (configuration instanceof Eh107Configuration) {
      manager.enableStatistics(cache.getName(), jcache.isStatisticsEnabled());
      jcache.getCacheEntryListenerConfigurations().forEach(cache::registerCacheEntryListener);
    }
    return cache;
  }

  private static Configuration<Object, Object> mayfly(
      Setup setup, CompleteConfiguration<Object, Object> jcache) {
    if (!setup.isBounded()) {
      return jcache;
    }
    var bounded = MayflyConfiguration.from(jcache).withMaxEntries(setup.bound());
    return setup.has(Feature.REFRESH) ? bounded.withRefreshAfterWrite(Loading.REFRESH) : bounded;
  }

  static Caffeine<Object, Object> nativeCaffeine(Setup setup) {
    Caffeine<Object, Object> builder = Caffeine.newBuilder();
    if (setup.isBounded()) {
      builder.maximumSize(setup.bound());
    }
    if (setup.has(Feature.TTL)) {
      builder.expireAfterWrite(Setup.LIFETIME);
    }
    if (setup.has(Feature.SLIDING)) {
      builder.expireAfterAccess(Setup.LIFETIME);
    }
    return builder;
  }

  private static Configuration<Object, Object> caffeine(
      Setup setup, CompleteConfiguration<Object, Object> jcache) {
    if (setup.has(Feature.BY_VALUE)) {
      return jcache;
    }
    var configuration = new CaffeineConfiguration<>(jcache);
    if (setup.isBounded()) {
      configuration.setMaximumSize(OptionalLong.of(setup.bound()));
    }
    if (setup.has(Feature.SCHEDULER)) {
      configuration.setSchedulerFactory(Scheduler::systemScheduler);
    }
    return configuration;
  }

  /** Only a native configuration gives Ehcache a bound, and it replaces all of JCache's. */
  private static Configuration<Object, Object> ehcache(Setup setup) {
    var builder =
        CacheConfigurationBuilder.newCacheConfigurationBuilder(
            Object.class, Object.class, ResourcePoolsBuilder.heap(setup.bound()));
    if (setup.has(Feature.TTL)) {
      builder = builder.withExpiry(ExpiryPolicyBuilder.timeToLiveExpiration(Setup.LIFETIME));
    }
    if (setup.has(Feature.SLIDING)) {
      builder = builder.withExpiry(ExpiryPolicyBuilder.timeToIdleExpiration(Setup.LIFETIME));
    }
    if (setup.has(Feature.READ_THROUGH) || setup.has(Feature.WRITE_THROUGH)) {
      builder = builder.withLoaderWriter(new EhcacheCallbacks());
    }
    return Eh107Configuration.fromEhcacheCacheConfiguration(builder);
  }

  private static Configuration<Object, Object> cache2k(
      Setup setup, CompleteConfiguration<Object, Object> jcache) {
    var configuration = new ExtendedMutableConfiguration<Object, Object>();
    // A native configuration turns off the exact expiry that JCache requires.
    configuration.setCache2kConfiguration(
        Cache2kBuilder.of(Object.class, Object.class)
            .entryCapacity(setup.bound())
            .sharpExpiry(true)
            .config());
    jcache
        .getCacheEntryListenerConfigurations()
        .forEach(configuration::addCacheEntryListenerConfiguration);
    return configuration
        .setStoreByValue(false)
        .setStatisticsEnabled(jcache.isStatisticsEnabled())
        .setExpiryPolicyFactory(jcache.getExpiryPolicyFactory())
        .setReadThrough(jcache.isReadThrough())
        .setCacheLoaderFactory(jcache.getCacheLoaderFactory())
        .setWriteThrough(jcache.isWriteThrough())
        .setCacheWriterFactory(jcache.getCacheWriterFactory());
  }

  private static Configuration<Object, Object> redisson(Configuration<Object, Object> jcache) {
    var config = new Config();
    config.useSingleServer().setAddress(System.getProperty(REDIS_URI));
    return RedissonConfiguration.fromConfig(config, jcache);
  }

  private static final class EhcacheCallbacks implements CacheLoaderWriter<Object, Object> {
    @Override
    public Object load(Object key) {
      return key;
    }

    @Override
    public void write(Object key, Object value) {}

    @Override
    public void delete(Object key) {}
  }
}
