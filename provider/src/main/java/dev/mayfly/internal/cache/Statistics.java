package dev.mayfly.internal.cache;

import dev.mayfly.MayflyStatistics;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import javax.cache.management.CacheStatisticsMXBean;

/**
 * One cache's counts, which are exact, and its average times, which come from a sample because
 * reading the clock twice costs more than a hit.
 *
 * <p>An operation calls {@link #start} once and passes the result on, so that it is counted wholly
 * or not at all when statistics are switched meanwhile.
 */
final class Statistics implements CacheStatisticsMXBean {
  /** The start of an operation that is not counted. */
  static final long OFF = 0;

  private static final long UNTIMED = 2;
  private static final int TIME_ONE_IN = 128;

  private final LongAdder hits = new LongAdder();
  private final LongAdder misses = new LongAdder();
  private final LongAdder puts = new LongAdder();
  private final LongAdder removals = new LongAdder();
  final LongAdder loads = new LongAdder();
  final LongAdder evictions = new LongAdder();
  final LongAdder lazyExpirations = new LongAdder();
  final LongAdder sampledExpirations = new LongAdder();
  private final Average getTime = new Average();
  private final Average putTime = new Average();
  private final Average removeTime = new Average();

  private volatile boolean enabled;

  /** The first operations are all timed, so that a quiet cache has averages too. Racy. */
  private int alwaysTimed = TIME_ONE_IN;

  void setEnabled(boolean enabled) {
    this.enabled = enabled;
  }

  long start() {
    return enabled ? startCounted() : OFF;
  }

  private long startCounted() {
    if (alwaysTimed > 0) {
      alwaysTimed--;
    } else if (ThreadLocalRandom.current().nextInt(TIME_ONE_IN) != 0) {
      return UNTIMED;
    }
    // Odd, and so neither of the two markers.
    return System.nanoTime() | 1;
  }

  void read(long start, boolean hit) {
    if (start != OFF) {
      (hit ? hits : misses).increment();
      getTime.record(start, 1);
    }
  }

  void read(long start, int hitCount, int missCount) {
    if (start != OFF) {
      hits.add(hitCount);
      misses.add(missCount);
      getTime.record(start, hitCount + missCount);
    }
  }

  void put(long start, int count) {
    if (start != OFF && count > 0) {
      puts.add(count);
      putTime.record(start, count);
    }
  }

  void removed(long start, int count) {
    if (start != OFF && count > 0) {
      removals.add(count);
      removeTime.record(start, count);
    }
  }

  MayflyStatistics snapshot(LongSupplier size) {
    return new Snapshot(
        hits.sum(),
        misses.sum(),
        puts.sum(),
        removals.sum(),
        loads.sum(),
        evictions.sum(),
        lazyExpirations.sum(),
        sampledExpirations.sum(),
        size);
  }

  @Override
  public void clear() {
    List.of(hits, misses, puts, removals, loads, evictions, lazyExpirations, sampledExpirations)
        .forEach(LongAdder::reset);
    List.of(getTime, putTime, removeTime).forEach(Average::reset);
    alwaysTimed = TIME_ONE_IN;
  }

  @Override
  public long getCacheHits() {
    return hits.sum();
  }

  @Override
  public float getCacheHitPercentage() {
    return percentage(hits.sum(), misses.sum());
  }

  @Override
  public long getCacheMisses() {
    return misses.sum();
  }

  @Override
  public float getCacheMissPercentage() {
    return percentage(misses.sum(), hits.sum());
  }

  private static float percentage(long part, long rest) {
    return part == 0 ? 0 : (float) part / (part + rest) * 100;
  }

  @Override
  public long getCacheGets() {
    return hits.sum() + misses.sum();
  }

  @Override
  public long getCachePuts() {
    return puts.sum();
  }

  @Override
  public long getCacheRemovals() {
    return removals.sum();
  }

  @Override
  public long getCacheEvictions() {
    return evictions.sum();
  }

  @Override
  public float getAverageGetTime() {
    return getTime.micros();
  }

  @Override
  public float getAveragePutTime() {
    return putTime.micros();
  }

  @Override
  public float getAverageRemoveTime() {
    return removeTime.micros();
  }

  private static final class Average {
    private final LongAdder nanos = new LongAdder();
    private final LongAdder entries = new LongAdder();

    void record(long start, int count) {
      if (start != UNTIMED) {
        nanos.add(Math.max(0, System.nanoTime() - start));
        entries.add(count);
      }
    }

    float micros() {
      long count = entries.sum();
      return count == 0 ? 0 : nanos.sum() / 1000f / count;
    }

    void reset() {
      nanos.reset();
      entries.reset();
    }
  }

  private record Snapshot(
      long hits,
      long misses,
      long puts,
      long removals,
      long loads,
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
