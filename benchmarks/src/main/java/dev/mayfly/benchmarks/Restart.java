package dev.mayfly.benchmarks;

import static dev.mayfly.benchmarks.Expiration.MILLION;

import dev.mayfly.MayflyConfiguration;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.Properties;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.spi.CachingProvider;
import org.ehcache.config.builders.CacheConfigurationBuilder;
import org.ehcache.config.builders.ConfigurationBuilder;
import org.ehcache.config.builders.ExpiryPolicyBuilder;
import org.ehcache.config.builders.ResourcePoolsBuilder;
import org.ehcache.config.units.MemoryUnit;
import org.ehcache.impl.config.persistence.DefaultPersistenceConfiguration;
import org.ehcache.jsr107.Eh107Configuration;
import org.ehcache.jsr107.EhcacheCachingProvider;

/**
 * Carries a million small entries across a restart. Ehcache writes its disk tier on each put and
 * reads it on each get, where Mayfly does both at once. So each score covers the whole job, and the
 * time of closing or opening alone goes with it.
 */
final class Restart implements AutoCloseable {
  /** The metric for the part of the score that closing or opening took. */
  static final String ALONE = "alone";

  private final Contender contender;
  private final Path directory = Files.createTempDirectory("restart");
  private final String[] values =
      IntStream.range(0, MILLION).mapToObj(i -> "value-" + i).toArray(String[]::new);

  private Restart(Contender contender) throws IOException {
    this.contender = contender;
  }

  static Map<String, Double> saveMillis(Contender contender) throws IOException {
    try (var restart = new Restart(contender)) {
      return restart.save();
    }
  }

  static Map<String, Double> loadMillis(Contender contender) throws IOException {
    try (var restart = new Restart(contender)) {
      restart.save();
      System.gc();
      return restart.load();
    }
  }

  private Map<String, Double> save() {
    Cache<Long, String> cache = open();
    long start = System.nanoTime();
    for (int i = 0; i < MILLION; i++) {
      cache.put((long) i, values[i]);
    }
    long filled = System.nanoTime();
    cache.getCacheManager().close();
    return Map.of(Measurement.SCORE, millisSince(start), ALONE, millisSince(filled));
  }

  private Map<String, Double> load() {
    long start = System.nanoTime();
    Cache<Long, String> cache = open();
    double opening = millisSince(start);
    for (int i = 0; i < MILLION; i++) {
      if (!values[i].equals(cache.get((long) i))) {
        throw new IllegalStateException(contender + " lost entry " + i);
      }
    }
    double whole = millisSince(start);
    cache.getCacheManager().close();
    return Map.of(Measurement.SCORE, whole, ALONE, opening);
  }

  private static double millisSince(long startNanos) {
    return (System.nanoTime() - startNanos) / 1e6;
  }

  private Cache<Long, String> open() {
    return contender == Contender.EHCACHE ? openEhcache() : openMayfly();
  }

  private Cache<Long, String> openMayfly() {
    var settings = new Properties();
    settings.setProperty("mayfly.snapshot-directory", directory.toString());
    CachingProvider provider = Caches.provider(contender);
    return provider
        .getCacheManager(provider.getDefaultURI(), provider.getDefaultClassLoader(), settings)
        .createCache(
            "orders",
            MayflyConfiguration.of(Long.class, String.class)
                .withMaxEntries(MILLION)
                .withExpireAfterWrite(Setup.LIFETIME)
                .withSnapshot(true));
  }

  /** With its own serializers for these types, and no heap tier to keep up. */
  private Cache<Long, String> openEhcache() {
    var provider = new EhcacheCachingProvider();
    CacheManager manager =
        provider.getCacheManager(
            provider.getDefaultURI(),
            ConfigurationBuilder.newConfigurationBuilder()
                .withService(new DefaultPersistenceConfiguration(directory.toFile()))
                .build());
    var disk = ResourcePoolsBuilder.newResourcePoolsBuilder().disk(512, MemoryUnit.MB, true);
    return manager.createCache(
        "orders",
        Eh107Configuration.fromEhcacheCacheConfiguration(
            CacheConfigurationBuilder.newCacheConfigurationBuilder(Long.class, String.class, disk)
                .withExpiry(ExpiryPolicyBuilder.timeToLiveExpiration(Setup.LIFETIME))));
  }

  @Override
  public void close() throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
