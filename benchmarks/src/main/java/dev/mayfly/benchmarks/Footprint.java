package dev.mayfly.benchmarks;

import static dev.mayfly.benchmarks.Expiration.MILLION;

import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.util.Map;
import java.util.stream.IntStream;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * The bytes that a cache holds beside its keys and values, from the JVM's count of live objects.
 */
final class Footprint {
  private static final Setup SETUP = Setup.of(MILLION, Feature.TTL);
  private static final int EMPTY_CACHES = 500;

  private Footprint() {}

  /** Puts {@code fills} times as many entries as the bound allows. */
  static Map<String, Double> bytesPerEntry(Contender contender, int fills, Feature... more)
      throws JMException, InterruptedException {
    Object[] keys = IntStream.range(0, fills * MILLION).mapToObj(Data.LONGS::key).toArray();
    CacheManager manager = warmManager(contender);
    long before = liveBytes();
    Cache<Object, Object> cache =
        Caches.create(manager, contender, SETUP.plus(more), SETUP.toJCache());
    for (Object key : keys) {
      cache.put(key, true);
    }
    // Some contenders evict in the background.
    Thread.sleep(500);
    long bytes = liveBytesWith(keys) - before;
    int entries = 0;
    for (Cache.Entry<Object, Object> unused : cache) {
      entries++;
    }
    return Map.of(Measurement.SCORE, (double) bytes / entries);
  }

  static Map<String, Double> bytesPerEmptyCache(Contender contender) throws JMException {
    CacheManager manager = warmManager(contender);
    long before = liveBytes();
    Object[] caches =
        IntStream.range(0, EMPTY_CACHES).mapToObj(i -> create(manager, contender)).toArray();
    long bytes = liveBytesWith(caches) - before;
    return Map.of(Measurement.SCORE, (double) bytes / EMPTY_CACHES);
  }

  /** Returns a manager whose one-time costs, and the histogram's, have been paid. */
  private static CacheManager warmManager(Contender contender) throws JMException {
    CacheManager manager = Caches.manager(contender, SETUP);
    create(manager, contender).put("key", true);
    long unused = liveBytes();
    return manager;
  }

  private static Cache<Object, Object> create(CacheManager manager, Contender contender) {
    return Caches.create(manager, contender, SETUP, SETUP.toJCache());
  }

  private static long liveBytesWith(Object[] kept) throws JMException {
    try {
      return liveBytes();
    } finally {
      Reference.reachabilityFence(kept);
    }
  }

  /** Collects, and returns the total that ends the class histogram. */
  private static long liveBytes() throws JMException {
    String histogram =
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "gcClassHistogram",
                new Object[] {new String[0]},
                new String[] {String[].class.getName()})
            .toString()
            .strip();
    return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
  }
}
