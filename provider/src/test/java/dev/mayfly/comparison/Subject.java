package dev.mayfly.comparison;

import dev.mayfly.testing.RecordingListener;
import dev.mayfly.testing.RecordingSource;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.configuration.CompleteConfiguration;
import javax.cache.configuration.Factory;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.expiry.ExpiryPolicy;
import javax.cache.management.CacheStatisticsMXBean;
import javax.management.JMException;
import javax.management.JMX;
import javax.management.ObjectName;

/** Any provider's cache, and all that JCache lets a test see of it. */
final class Subject {
  enum Callbacks {
    NONE,
    LISTENER,
    LISTENER_LOADER_AND_WRITER
  }

  /**
   * What one call did. JCache sets no order among keys, so the lists are sorted, and no time for
   * EXPIRED, which therefore shows only in the {@link #history}.
   */
  record Observation(String result, List<String> sourceCalls, List<String> events, Counts counts) {}

  record Counts(long hits, long misses, long puts, long removals) {}

  /** The value that only {@link #settle} writes. */
  static final long SETTLED = 99;

  private final Cache<String, Long> cache;
  private final CacheStatisticsMXBean statistics;
  private final RecordingListener<String, Long> listener = new RecordingListener<>();
  private final RecordingSource<String, Long> source =
      new RecordingSource<>(key -> key.compareTo("d") < 0 ? 7L : null);
  private final List<String> history = new ArrayList<>();

  /** Creates the cache. {@code tuning} adds what only its provider understands. */
  Subject(
      CacheManager manager,
      UnaryOperator<CompleteConfiguration<String, Long>> tuning,
      Factory<ExpiryPolicy> policy,
      Callbacks callbacks)
      throws JMException {
    var configuration =
        new MutableConfiguration<String, Long>()
            .setStatisticsEnabled(true)
            .setExpiryPolicyFactory(policy);
    if (callbacks != Callbacks.NONE) {
      configuration.addCacheEntryListenerConfiguration(listener.synchronous());
    }
    if (callbacks == Callbacks.LISTENER_LOADER_AND_WRITER) {
      configuration.setCacheLoaderFactory(() -> source).setReadThrough(true);
      configuration.setCacheWriterFactory(() -> source).setWriteThrough(true);
    }
    cache = manager.createCache("compared", tuning.apply(configuration));
    var name = "javax.cache:type=CacheStatistics,Cache=compared,CacheManager=" + manager.getURI();
    statistics =
        JMX.newMXBeanProxy(
            ManagementFactory.getPlatformMBeanServer(),
            new ObjectName(name),
            CacheStatisticsMXBean.class);
  }

  Observation observe(JCacheCalls.Action action) throws Exception {
    statistics.clear();
    String result = String.valueOf(action.on(cache));
    List<String> events = listener.drain();
    history.addAll(events);
    return new Observation(
        result,
        // Caffeine also calls loadAll when no key is left to load, which JCache leaves open.
        source.drain().stream().filter(call -> !call.equals("loadAll ")).sorted().toList(),
        events.stream().filter(event -> !event.startsWith("EXPIRED")).sorted().toList(),
        new Counts(
            statistics.getCacheHits(),
            statistics.getCacheMisses(),
            statistics.getCachePuts(),
            statistics.getCacheRemovals()));
  }

  /** Overwrites every key, which makes any provider report the dead entry that it replaces. */
  void settle() throws Exception {
    for (String key : JCacheCalls.KEYS) {
      observe(unused -> cache.getAndPut(key, SETTLED));
    }
  }

  /** Returns all of one key's events, in the order in which they came. */
  List<String> history(String key) {
    return history.stream().filter(event -> event.contains(" " + key + "=")).toList();
  }
}
