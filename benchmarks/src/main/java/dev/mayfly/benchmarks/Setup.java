package dev.mayfly.benchmarks;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import javax.cache.Cache;
import javax.cache.configuration.MutableCacheEntryListenerConfiguration;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.event.CacheEntryEvent;
import javax.cache.event.CacheEntryUpdatedListener;
import javax.cache.expiry.ModifiedExpiryPolicy;
import javax.cache.expiry.TouchedExpiryPolicy;
import javax.cache.integration.CacheLoader;
import javax.cache.integration.CacheWriter;

/** A cache's configuration, in terms that every contender can be given. */
record Setup(long bound, Set<Feature> features) {
  static final long UNBOUNDED = Long.MAX_VALUE;
  static final Duration LIFETIME = Duration.ofHours(1);

  static Setup of(long bound, Feature... features) {
    return new Setup(bound, Set.of(features));
  }

  Setup plus(Feature... more) {
    Set<Feature> all = new HashSet<>(features);
    all.addAll(List.of(more));
    return new Setup(bound, all);
  }

  boolean has(Feature feature) {
    return features.contains(feature);
  }

  boolean isBounded() {
    return bound != UNBOUNDED;
  }

  /** Returns as much of this setup as JCache can express. */
  MutableConfiguration<Object, Object> toJCache() {
    var configuration = new MutableConfiguration<Object, Object>();
    configuration.setStoreByValue(has(Feature.BY_VALUE) || has(Feature.REDIS));
    configuration.setStatisticsEnabled(has(Feature.STATISTICS));
    var lifetime = new javax.cache.expiry.Duration(TimeUnit.MILLISECONDS, LIFETIME.toMillis());
    if (has(Feature.TTL)) {
      configuration.setExpiryPolicyFactory(ModifiedExpiryPolicy.factoryOf(lifetime));
    }
    if (has(Feature.SLIDING)) {
      configuration.setExpiryPolicyFactory(TouchedExpiryPolicy.factoryOf(lifetime));
    }
    if (has(Feature.READ_THROUGH)) {
      configuration.setReadThrough(true).setCacheLoaderFactory(Callbacks::new);
    }
    if (has(Feature.WRITE_THROUGH)) {
      configuration.setWriteThrough(true).setCacheWriterFactory(Callbacks::new);
    }
    if (has(Feature.SYNC_LISTENER) || has(Feature.ASYNC_LISTENER)) {
      configuration.addCacheEntryListenerConfiguration(
          new MutableCacheEntryListenerConfiguration<>(
              Callbacks::new, null, false, has(Feature.SYNC_LISTENER)));
    }
    return configuration;
  }

  /** A loader, writer and listener that cost nothing, which leaves the cache's own work. */
  private static final class Callbacks
      implements CacheLoader<Object, Object>,
          CacheWriter<Object, Object>,
          CacheEntryUpdatedListener<Object, Object> {
    @Override
    public Object load(Object key) {
      return key;
    }

    @Override
    public Map<Object, Object> loadAll(Iterable<?> keys) {
      var loaded = new HashMap<Object, Object>();
      keys.forEach(key -> loaded.put(key, key));
      return loaded;
    }

    @Override
    public void write(Cache.Entry<?, ?> entry) {}

    @Override
    public void writeAll(Collection<Cache.Entry<?, ?>> entries) {
      entries.clear();
    }

    @Override
    public void delete(Object key) {}

    @Override
    public void deleteAll(Collection<?> keys) {
      keys.clear();
    }

    @Override
    public void onUpdated(Iterable<CacheEntryEvent<?, ?>> events) {}
  }
}
