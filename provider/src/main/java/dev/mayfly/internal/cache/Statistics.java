package dev.mayfly.internal.cache;

import dev.mayfly.MayflyStatistics;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import javax.cache.management.CacheStatisticsMXBean;
import org.jspecify.annotations.Nullable;

/**
 * One cache's counts, which are exact, and its average times, which come from a sample because
 * reading the clock twice costs more than a hit.
 *
 * <p>An operation calls {@link #start} once and passes the result on, so that it is counted wholly
 * or not at all when statistics are switched meanwhile.
 */
final class Statistics implements CacheStatisticsMXBean {
  // Starts of operations that are not counted, and that are counted but not timed.
  private static final long OFF = 0;
  private static final long UNTIMED = 2;

  // The last bits of other starts: whether the operation stands for itself or for a whole sample.
  private static final long TIMED = 1;
  private static final long SAMPLED = 3;

  private static final int TIME_ONE_IN = 128;

  /** Made on first use, since they would be a quarter of an empty cache. */
  private volatile @Nullable Counts counts;

  private volatile boolean enabled;

  /** The first operations are all timed, so that a quiet cache has averages too. Racy. */
  private int alwaysTimed = TIME_ONE_IN;

  Counts counts() {
    Counts existing = counts;
    return existing != null ? existing : createCounts();
  }

  private synchronized Counts createCounts() {
    Counts existing = counts;
    if (existing == null) {
      counts = existing = new Counts();
    }
    return existing;
  }

  void setEnabled(boolean enabled) {
    this.enabled = enabled;
  }

  long start() {
    return enabled ? startCounted() : OFF;
  }

  private long startCounted() {
    if (alwaysTimed > 0) {
      alwaysTimed--;
      return (System.nanoTime() & ~SAMPLED) | TIMED;
    }
    return ThreadLocalRandom.current().nextInt(TIME_ONE_IN) == 0
        ? System.nanoTime() | SAMPLED
        : UNTIMED;
  }

  void read(long start, boolean hit) {
    if (start != OFF) {
      Counts counts = counts();
      (hit ? counts.hits : counts.misses).increment();
      counts.getTime.record(start, 1);
    }
  }

  void read(long start, int hits, int misses) {
    if (start != OFF) {
      Counts counts = counts();
      counts.hits.add(hits);
      counts.misses.add(misses);
      counts.getTime.record(start, hits + misses);
    }
  }

  void put(long start, int count) {
    if (start != OFF && count > 0) {
      counts().puts.add(count);
      counts().putTime.record(start, count);
    }
  }

  void removed(long start, long count) {
    if (start != OFF && count > 0) {
      counts().removals.add(count);
      counts().removeTime.record(start, count);
    }
  }

  /** Like {@link #start}, but every load is timed: the clock costs little beside a source. */
  long startLoad() {
    return enabled ? System.nanoTime() | TIMED : OFF;
  }

  void endLoad(long start) {
    if (start != OFF) {
      counts().loadNanos.add(Math.max(0, System.nanoTime() - start));
    }
  }

  MayflyStatistics snapshot(LongSupplier size) {
    Counts counts = counts();
    return new Snapshot(
        counts.hits.sum(),
        counts.misses.sum(),
        counts.puts.sum(),
        counts.removals.sum(),
        counts.loads.sum(),
        counts.failedLoads.sum(),
        counts.refreshes.sum(),
        Duration.ofNanos(counts.loadNanos.sum()),
        counts.nearCacheHits.sum(),
        counts.bypassedCalls.sum(),
        counts.evictions.sum(),
        counts.lazyExpirations.sum(),
        counts.sampledExpirations.sum(),
        size);
  }

  @Override
  public void clear() {
    counts = null;
    alwaysTimed = TIME_ONE_IN;
  }

  @Override
  public long getCacheHits() {
    return counts().hits.sum();
  }

  @Override
  public float getCacheHitPercentage() {
    return percentage(getCacheHits(), getCacheMisses());
  }

  @Override
  public long getCacheMisses() {
    return counts().misses.sum();
  }

  @Override
  public float getCacheMissPercentage() {
    return percentage(getCacheMisses(), getCacheHits());
  }

  private static float percentage(long part, long rest) {
    return part == 0 ? 0 : (float) part / (part + rest) * 100;
  }

  @Override
  public long getCacheGets() {
    return getCacheHits() + getCacheMisses();
  }

  @Override
  public long getCachePuts() {
    return counts().puts.sum();
  }

  @Override
  public long getCacheRemovals() {
    return counts().removals.sum();
  }

  @Override
  public long getCacheEvictions() {
    return counts().evictions.sum();
  }

  @Override
  public float getAverageGetTime() {
    return counts().getTime.micros();
  }

  @Override
  public float getAveragePutTime() {
    return counts().putTime.micros();
  }

  @Override
  public float getAverageRemoveTime() {
    return counts().removeTime.micros();
  }

  /** Those that are not private are counted whether or not statistics are enabled. */
  static final class Counts {
    final LongAdder loads = new LongAdder();
    final LongAdder failedLoads = new LongAdder();
    final LongAdder refreshes = new LongAdder();
    final LongAdder nearCacheHits = new LongAdder();
    final LongAdder bypassedCalls = new LongAdder();
    final LongAdder evictions = new LongAdder();
    final LongAdder lazyExpirations = new LongAdder();
    final LongAdder sampledExpirations = new LongAdder();
    private final LongAdder loadNanos = new LongAdder();
    private final LongAdder hits = new LongAdder();
    private final LongAdder misses = new LongAdder();
    private final LongAdder puts = new LongAdder();
    private final LongAdder removals = new LongAdder();
    private final Average getTime = new Average();
    private final Average putTime = new Average();
    private final Average removeTime = new Average();
  }

  private static final class Average {
    private final LongAdder nanos = new LongAdder();
    private final LongAdder entries = new LongAdder();

    void record(long start, long count) {
      if (start != UNTIMED) {
        // Without weights the first operations, which are the slowest, would swamp the sample.
        long weight = (start & SAMPLED) == SAMPLED ? TIME_ONE_IN : 1;
        nanos.add(weight * Math.max(0, System.nanoTime() - start));
        entries.add(weight * count);
      }
    }

    float micros() {
      long count = entries.sum();
      return count == 0 ? 0 : nanos.sum() / 1000f / count;
    }
  }

  private record Snapshot(
      long hits,
      long misses,
      long puts,
      long removals,
      long loads,
      long failedLoads,
      long refreshes,
      Duration totalLoadTime,
      long nearCacheHits,
      long bypassedCalls,
      long evictions,
      long lazyExpirations,
      long sampledExpirations,
      LongSupplier counter)
      implements MayflyStatistics {
    @Override
    public long size() {
      return counter.getAsLong();
    }

    @Override
    public String toString() {
      return "MayflyStatistics[hits=%d, misses=%d, puts=%d, removals=%d, loads=%d, evictions=%d, expirations=%d]"
          .formatted(hits, misses, puts, removals, loads, evictions, expirations());
    }
  }
}
