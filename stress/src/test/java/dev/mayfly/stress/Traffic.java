package dev.mayfly.stress;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyStatistics;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * Random calls on one cache, and what their results say that its statistics must be. Half go to a
 * few contended keys. The rest go to a window of keys that moves on for good, so that whatever the
 * cache keeps of a key it has lost piles up.
 */
final class Traffic {
  private static final int HOT_KEYS = 16;
  private static final int WINDOW = 8192;

  final MayflyCache<Long, Long> cache;

  private final LongAdder hits = new LongAdder();
  private final LongAdder reads = new LongAdder();
  private final LongAdder puts = new LongAdder();
  private final LongAdder removals = new LongAdder();
  private final LongAdder creations = new LongAdder();

  Traffic(MayflyCache<Long, Long> cache) {
    this.cache = cache;
  }

  /** The counts that callers and the cache must agree on. */
  record Counts(long hits, long misses, long puts, long removals) {
    static Counts of(MayflyStatistics statistics) {
      return new Counts(
          statistics.hits(), statistics.misses(), statistics.puts(), statistics.removals());
    }
  }

  Counts counts() {
    return new Counts(hits.sum(), reads.sum() - hits.sum(), puts.sum(), removals.sum());
  }

  long creations() {
    return creations.sum();
  }

  /** Returns the keys without a deadline, and looks at no others. */
  static Set<Long> eternalKeys(MayflyCache<Long, Long> cache) {
    return LongStream.rangeClosed(1 - HOT_KEYS, 0)
        .filter(key -> cache.pttl(key) == MayflyCache.NO_DEADLINE)
        .boxed()
        .collect(Collectors.toSet());
  }

  void call(long windowStart) {
    var random = ThreadLocalRandom.current();
    long key =
        random.nextBoolean() ? -random.nextInt(HOT_KEYS) : windowStart + random.nextInt(WINDOW);
    long value = random.nextLong();
    Duration ttl = Duration.ofMillis(random.nextInt(1, 200));
    Lifetime lifetime = Lifetime.of(ttl);
    switch (random.nextInt(14)) {
      case 0, 1 -> read(cache.get(key) != null);
      case 2 -> read(cache.getAndExpire(key, lifetime) != null);
      case 3 -> wrote(read(cache.getAndPut(key, value) != null));
      case 4, 5 -> wrote(read(cache.getAndSet(key, value, lifetime) != null));
      case 6 -> {
        if (!read(!cache.setIfAbsent(key, value, lifetime))) {
          wrote(false);
        }
      }
      case 7 -> {
        if (read(cache.setIfPresent(key, value, lifetime))) {
          wrote(true);
        }
      }
      case 8 -> removals.add(cache.remove(key) ? 1 : 0);
      case 9 -> cache.expire(key, random.nextInt(4) == 0 ? Duration.ZERO : ttl);
      case 10 -> wrote(read(exchange(key, value)));
      case 11 -> {
        Map<Long, Long> found = cache.getAll(Set.of(key, key + 1));
        reads.add(2);
        hits.add(found.size());
      }
      case 12 -> cache.persist(-(long) random.nextInt(HOT_KEYS));
      default -> cache.pttl(key);
    }
  }

  private boolean exchange(long key, long value) {
    return cache.invoke(
        key,
        (entry, unused) -> {
          boolean existed = entry.exists();
          entry.setValue(value);
          return existed;
        });
  }

  private boolean read(boolean hit) {
    reads.increment();
    hits.add(hit ? 1 : 0);
    return hit;
  }

  private void wrote(boolean existed) {
    puts.increment();
    creations.add(existed ? 0 : 1);
  }
}
