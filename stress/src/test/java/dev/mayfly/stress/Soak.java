package dev.mayfly.stress;

import static dev.mayfly.testing.Eventually.eventually;
import static java.util.concurrent.TimeUnit.SECONDS;
import static javax.cache.event.EventType.CREATED;
import static javax.cache.event.EventType.EXPIRED;
import static javax.cache.event.EventType.REMOVED;
import static javax.cache.event.EventType.UPDATED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyCachingProvider;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.MayflyStatistics;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import javax.cache.CacheManager;

/**
 * Mixed operations with short lifetimes from eight threads, on the real clock and sampler. After
 * each round the threads pause and the books must balance.
 */
public final class Soak {
  private static final int THREADS = 8;
  private static final int COUNTERS = 4;
  private static final int LONGEST_ROUND_SECONDS = 20;
  private static final long HEAP_SLACK_BYTES = 1 << 20;
  private static final MayflyConfiguration<Long, Long> SHORT_LIVED =
      MayflyConfiguration.of(Long.class, Long.class)
          .withStatistics(true)
          .withExpireAfterAccess(Duration.ofMillis(50));

  private final Ledger synchronous = new Ledger();
  private final Ledger asynchronous = new Ledger();
  private final Ledger ofBatches = new Ledger();

  /** Listeners make every write take a claim. */
  private final Traffic heard;

  /** Without them, writes take the store's single steps; and this one evicts. */
  private final Traffic bounded;

  private final MayflyCache<Long, Long> batches;
  private final MayflyCache<Long, Long> counters;
  private final AtomicLong window = new AtomicLong();
  private long steps;

  private Soak(CacheManager manager) {
    heard =
        new Traffic(
            open(
                manager,
                "heard",
                SHORT_LIVED
                    .withListener(synchronous.listening(true))
                    .withListener(asynchronous.listening(false))));
    bounded = new Traffic(open(manager, "bounded", SHORT_LIVED.withMaxEntries(1000)));
    batches = open(manager, "batches", SHORT_LIVED.withListener(ofBatches.listening(true)));
    counters = open(manager, "counters", MayflyConfiguration.of(Long.class, Long.class));
  }

  private static MayflyCache<Long, Long> open(
      CacheManager manager, String name, MayflyConfiguration<Long, Long> configuration) {
    return MayflyCache.of(manager.createCache(name, configuration));
  }

  /** Takes the duration in seconds. */
  public static void main(String[] args) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try (CacheManager manager = new MayflyCachingProvider().getCacheManager()) {
      new Soak(manager).run(threads, Long.parseLong(args[0]));
    } finally {
      threads.shutdownNow();
    }
  }

  private void run(ExecutorService threads, long seconds) throws Exception {
    long rounds = Math.max(3, seconds / LONGEST_ROUND_SECONDS);
    long firstHeap = 0;
    for (int round = 1; round <= rounds; round++) {
      long end = System.nanoTime() + SECONDS.toNanos(seconds) / rounds;
      List<Callable<Long>> work = new ArrayList<>(Collections.nCopies(THREADS, () -> work(end)));
      for (Future<Long> done : threads.invokeAll(work)) {
        steps += done.get();
      }
      audit();
      long heap = usedHeap();
      firstHeap = round == 1 ? heap : firstHeap;
      System.out.printf(
          "Round %d of %d: %,d calls; %,d created = %,d removed + %,d expired + %,d alive; heap %,d KB%n",
          round,
          rounds,
          4 * steps,
          synchronous.count(CREATED),
          synchronous.count(REMOVED),
          synchronous.count(EXPIRED),
          heard.cache.size(),
          heap >> 10);
      assertThat(heap).as("bytes of heap in use").isLessThan(firstHeap + HEAP_SLACK_BYTES);
    }
  }

  /** Makes one call on each cache per step, and returns the number of steps. */
  private long work(long endNanos) {
    long done = 0;
    for (; System.nanoTime() - endNanos < 0; done++) {
      long windowStart = done % 4 == 0 ? window.incrementAndGet() : window.get();
      heard.call(windowStart);
      bounded.call(windowStart);
      callInBulk(windowStart);
      counters.increment(done % COUNTERS, 1, Lifetime.FOREVER);
    }
    return done;
  }

  private void callInBulk(long windowStart) {
    var random = ThreadLocalRandom.current();
    long key = windowStart + random.nextInt(64);
    long other = key + random.nextInt(1, 8);
    int dice = random.nextInt(10_000);
    if (dice == 0) {
      batches.removeAll();
    } else if (dice < 3000) {
      batches.removeAll(Set.of(key, other));
    } else {
      batches.putAll(Map.of(key, random.nextLong(), other, random.nextLong()));
    }
  }

  private void audit() {
    for (Traffic traffic : List.of(heard, bounded)) {
      int survivors = settle(traffic.cache).size();
      MayflyStatistics statistics = traffic.cache.statistics();
      assertThat(Traffic.Counts.of(statistics)).isEqualTo(traffic.counts());
      assertThat(statistics.removals() + statistics.expirations() + statistics.evictions())
          .as("entries of %s that have ended", traffic.cache)
          .isEqualTo(traffic.creations() - survivors);
    }
    audit(heard.cache, synchronous);
    audit(heard.cache, asynchronous);
    audit(batches, ofBatches);
    assertThat(synchronous.count(CREATED)).as("CREATED events").isEqualTo(heard.creations());

    long sum = 0;
    for (var counter : counters) {
      sum += counter.getValue();
    }
    assertThat(sum).as("the sum of the counters").isEqualTo(steps);
  }

  private static void audit(MayflyCache<Long, Long> cache, Ledger ledger) {
    Set<Long> survivors = settle(cache);
    MayflyStatistics statistics = cache.statistics();
    eventually(
        "every event of " + cache,
        () ->
            ledger.keys().equals(survivors)
                && ledger.count(REMOVED) == statistics.removals()
                && ledger.count(EXPIRED) == statistics.expirations()
                && ledger.count(CREATED) + ledger.count(UPDATED) == statistics.puts());
    ledger.assertInOrder();
    assertThat(ledger.count(REMOVED) + ledger.count(EXPIRED) + survivors.size())
        .as("removed, expired and surviving entries of %s", cache)
        .isEqualTo(ledger.count(CREATED));
  }

  /** Waits until the sampler alone has reclaimed all that has a deadline, and returns the rest. */
  private static Set<Long> settle(MayflyCache<Long, Long> cache) {
    Set<Long> survivors = Traffic.eternalKeys(cache);
    eventually("the sampler to empty " + cache, () -> cache.size() == survivors.size());
    return survivors;
  }

  /**
   * Takes the least of four readings. The serial collector, which small machines get, leaves up to
   * 5% of the old generation as garbage in three full collections out of four.
   */
  private static long usedHeap() {
    var memory = ManagementFactory.getMemoryMXBean();
    long least = Long.MAX_VALUE;
    for (int reading = 0; reading < 4; reading++) {
      memory.gc();
      least = Math.min(least, memory.getHeapMemoryUsage().getUsed());
    }
    return least;
  }
}
