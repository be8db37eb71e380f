package dev.mayfly.spring;

import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration.StoreType;
import dev.mayfly.MayflyStatistics;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/** One cache's meters, under the names and tag keys that Boot gives other caches' meters. */
final class CacheMeters {
  private final MayflyCache<?, ?> cache;
  private final MeterRegistry registry;
  private final Tags tags;
  private final List<Meter> meters = new ArrayList<>();

  /** Registers the meters. */
  CacheMeters(MayflyCache<?, ?> cache, MeterRegistry registry) {
    this.cache = cache;
    this.registry = registry;
    tags = Tags.of("cache", cache.getName(), "name", cache.getName(), "cache.manager", "mayfly");
    // On Redis the size takes a scan of the database, and a scrape must not wait for the server.
    if (ContextManager.configurationOf(cache).getStore() == StoreType.HEAP) {
      meters.add(
          Gauge.builder("cache.size", cache, whileOpen(MayflyCache::size))
              .tags(tags)
              .register(registry));
    }
    count("cache.gets", MayflyStatistics::hits, "result", "hit");
    count("cache.gets", MayflyStatistics::misses, "result", "miss");
    count("cache.puts", MayflyStatistics::puts);
    count("cache.removals", MayflyStatistics::removals);
    count("cache.evictions", MayflyStatistics::evictions);
    count("cache.expirations", MayflyStatistics::expirations);
    count("cache.refreshes", MayflyStatistics::refreshes);
    count("cache.near.hits", MayflyStatistics::nearCacheHits);
    count("cache.bypasses", MayflyStatistics::bypassedCalls);

    // These have the names and types that Micrometer gives Caffeine's, so dashboards carry over.
    count("cache.load", MayflyStatistics::loads, "result", "success");
    count("cache.load", MayflyStatistics::failedLoads, "result", "failure");
    var loadNanos = whileOpen(it -> it.statistics().totalLoadTime().toNanos());
    meters.add(
        TimeGauge.builder("cache.load.duration", cache, TimeUnit.NANOSECONDS, loadNanos)
            .tags(tags)
            .register(registry));
  }

  private void count(String name, ToLongFunction<MayflyStatistics> count, String... moreTags) {
    meters.add(
        FunctionCounter.builder(name, cache, whileOpen(it -> count.applyAsLong(it.statistics())))
            .tags(tags.and(moreTags))
            .register(registry));
  }

  /** A closed cache throws, which would spoil the registry's whole report. */
  private static ToDoubleFunction<MayflyCache<?, ?>> whileOpen(
      ToLongFunction<MayflyCache<?, ?>> reading) {
    return cache -> cache.isClosed() ? 0.0 : (double) reading.applyAsLong(cache);
  }

  boolean measures(MayflyCache<?, ?> other) {
    return cache.equals(other);
  }

  void remove() {
    meters.forEach(registry::remove);
  }
}
