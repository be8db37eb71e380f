package dev.mayfly.spring;

import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyStatistics;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/** One cache's meters, under the names and tag keys that Boot gives other caches' meters. */
final class CacheMeters {
  private final MayflyCache<?, ?> cache;
  private final MeterRegistry registry;
  private final Tags tags;
  private final List<Meter> meters;

  /** Registers the meters. */
  CacheMeters(MayflyCache<?, ?> cache, MeterRegistry registry) {
    this.cache = cache;
    this.registry = registry;
    tags = Tags.of("cache", cache.getName(), "name", cache.getName(), "cache.manager", "mayfly");
    meters =
        List.of(
            Gauge.builder("cache.size", cache, whileOpen(MayflyCache::size))
                .tags(tags)
                .register(registry),
            counter("cache.gets", MayflyStatistics::hits, "result", "hit"),
            counter("cache.gets", MayflyStatistics::misses, "result", "miss"),
            counter("cache.puts", MayflyStatistics::puts),
            counter("cache.removals", MayflyStatistics::removals),
            counter("cache.evictions", MayflyStatistics::evictions),
            counter("cache.expirations", MayflyStatistics::expirations));
  }

  private Meter counter(String name, ToLongFunction<MayflyStatistics> count, String... moreTags) {
    return FunctionCounter.builder(name, cache, whileOpen(it -> count.applyAsLong(it.statistics())))
        .tags(tags.and(moreTags))
        .register(registry);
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
