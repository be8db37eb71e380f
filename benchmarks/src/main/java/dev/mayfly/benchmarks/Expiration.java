package dev.mayfly.benchmarks;

import dev.mayfly.MayflyCache;
import java.lang.management.ManagementFactory;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import javax.cache.Cache;
import javax.cache.configuration.MutableCacheEntryListenerConfiguration;
import javax.cache.event.CacheEntryExpiredListener;
import javax.cache.expiry.Duration;
import javax.cache.expiry.ExpiryPolicy;
import org.jspecify.annotations.Nullable;

/** How promptly, and how cheaply, entries that nobody reads are reclaimed. */
final class Expiration {
  static final int MILLION = 1_000_000;

  private static final int SHORT_LIVED = 10_000;
  private static final int FIRST_DEADLINE_MILLIS = 1_000;
  private static final int SPREAD_MILLIS = 4_000;
  private static final int PATIENCE_MILLIS = 5_000;

  private Expiration() {}

  /** An event that has not come five seconds after the last deadline is infinitely late. */
  static Map<String, Double> lagMillis(Contender contender, Feature feature)
      throws InterruptedException {
    var heard = new ConcurrentHashMap<Object, Instant>(2 * SHORT_LIVED);
    var unheard = new CountDownLatch(SHORT_LIVED);
    CacheEntryExpiredListener<Object, Object> listener =
        events ->
            events.forEach(
                event -> {
                  heard.put(event.getKey(), Instant.now());
                  unheard.countDown();
                });
    var nextLifetime = new AtomicReference<>(Duration.ONE_HOUR);
    Setup setup = Setup.of(Setup.UNBOUNDED, feature);
    var configuration =
        setup
            .toJCache()
            .setExpiryPolicyFactory(() -> new ChosenLifetime(nextLifetime))
            .addCacheEntryListenerConfiguration(
                new MutableCacheEntryListenerConfiguration<>(() -> listener, null, false, true));
    Cache<Object, Object> cache =
        Caches.create(Caches.manager(contender, setup), contender, setup, configuration);
    fill(cache, MILLION);
    System.gc();

    var deadlines = new Instant[SHORT_LIVED];
    for (int i = 0; i < SHORT_LIVED; i++) {
      long millis = FIRST_DEADLINE_MILLIS + (long) i * SPREAD_MILLIS / SHORT_LIVED;
      nextLifetime.set(new Duration(TimeUnit.MILLISECONDS, millis));
      deadlines[i] = Instant.ofEpochMilli(System.currentTimeMillis() + millis);
      cache.put(Data.LONGS.key(MILLION + i), true);
    }
    boolean unused =
        unheard.await(
            FIRST_DEADLINE_MILLIS + SPREAD_MILLIS + PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
    double[] lags =
        IntStream.range(0, SHORT_LIVED)
            .mapToDouble(i -> millisBetween(deadlines[i], heard.get(Data.LONGS.key(MILLION + i))))
            .sorted()
            .toArray();
    return Map.of(Measurement.SCORE, lags[SHORT_LIVED * 99 / 100 - 1]);
  }

  static Map<String, Double> reclaimMillis() throws InterruptedException {
    MayflyCache<Object, Object> cache = openMayfly();
    Instant deadline = fillWithOneDeadline(cache);
    while (cache.size() > 0) {
      requireProgress(deadline);
      Thread.sleep(2);
    }
    return Map.of(Measurement.SCORE, millisBetween(deadline, Instant.now()));
  }

  static Map<String, Double> idleSamplerPercent() throws InterruptedException {
    fill(openMayfly(), 10 * MILLION);
    Thread sampler =
        Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> thread.getName().startsWith("mayfly-sampler"))
            .findFirst()
            .orElseThrow();
    var threads = ManagementFactory.getThreadMXBean();
    long startNanos = System.nanoTime();
    long startCpuNanos = threads.getThreadCpuTime(sampler.getId());
    Thread.sleep(10_000);
    long cpuNanos = threads.getThreadCpuTime(sampler.getId()) - startCpuNanos;
    return Map.of(Measurement.SCORE, 100.0 * cpuNanos / (System.nanoTime() - startNanos));
  }

  static MayflyCache<Object, Object> openMayfly() {
    return (MayflyCache<Object, Object>)
        Caches.open(Contender.MAYFLY, Setup.of(Setup.UNBOUNDED, Feature.TTL));
  }

  /** Adds a million entries and returns their deadline, which is still ahead. */
  static Instant fillWithOneDeadline(MayflyCache<Object, Object> cache) {
    long startNanos = System.nanoTime();
    fill(cache, MILLION);
    System.gc();
    // As long again as the fill took is time enough to set the deadlines, on any machine.
    long marginMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos) + 1_000;
    Instant deadline = Instant.ofEpochMilli(System.currentTimeMillis() + marginMillis);
    for (int i = 0; i < MILLION; i++) {
      cache.expireAt(Data.LONGS.key(i), deadline);
    }
    if (Instant.now().isAfter(deadline)) {
      throw new IllegalStateException("The deadline passed while it was being set");
    }
    return deadline;
  }

  static void requireProgress(Instant deadline) {
    if (System.currentTimeMillis() > deadline.toEpochMilli() + 60_000) {
      throw new IllegalStateException("Dead entries remain a minute after their deadline");
    }
  }

  private static void fill(Cache<Object, Object> cache, int entries) {
    for (int i = 0; i < entries; i++) {
      cache.put(Data.LONGS.key(i), true);
    }
  }

  private static double millisBetween(Instant start, @Nullable Instant end) {
    return end == null ? Double.POSITIVE_INFINITY : ChronoUnit.MICROS.between(start, end) / 1e3;
  }

  /** JCache's only way to give entries different lifetimes. */
  private record ChosenLifetime(AtomicReference<Duration> next) implements ExpiryPolicy {
    @Override
    public @Nullable Duration getExpiryForCreation() {
      return next.get();
    }

    @Override
    public @Nullable Duration getExpiryForAccess() {
      return null;
    }

    @Override
    public @Nullable Duration getExpiryForUpdate() {
      return null;
    }
  }
}
