package dev.mayfly.internal.guard;

import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyCachingProvider;
import dev.mayfly.MayflyConfiguration;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import javax.cache.CacheManager;
import javax.cache.configuration.MutableConfiguration;

/**
 * An application that presses on its heap, run by {@link FullHeapTest} in a JVM of its own. It
 * plays the scenarios that its arguments name, and prints a line for each.
 */
final class FullHeap {
  private static final long HEAP = Runtime.getRuntime().maxMemory();
  private static final int TENTH = (int) (HEAP / 10);

  /** How many times the heap a flood writes. */
  private static final long TIMES = Long.getLong("heap.times", 2);

  static volatile Object sink;

  private final CacheManager manager = new MayflyCachingProvider().getCacheManager();
  private final MayflyCache<Long, Object> small = cache("small", true);
  private final List<MayflyCache<Long, Object>> others = new ArrayList<>();

  private FullHeap() {}

  public static void main(String[] scenarios) {
    for (String scenario : scenarios) {
      System.out.println(scenario + ": " + new FullHeap().play(scenario));
      sink = null;
      System.gc();
    }
  }

  private String play(String scenario) {
    fill(small, 1000, 100);
    switch (scenario) {
      case "arrays" -> flood(byValue(), 4000, key -> new byte[4000]);
      case "region-thirds" -> flood(byValue(), 350_000, key -> new byte[350_000]);
      case "region-halves" -> flood(byValue(), 600_000, key -> new byte[600_000]);
      case "twenty-fifths" -> flood(byValue(), HEAP / 25, key -> new byte[(int) (HEAP / 25)]);
      case "tenths" -> floodAlone(byValue(), TENTH, key -> new byte[TENTH]);
      case "objects" -> flood(byValue(), 2000, FullHeap::lines);
      case "lopsided-lists" -> flood(byValue(), 100_000, key -> lopsided(100_000));
      case "mixed" -> flood(byValue(), 2600, key -> new byte[key % 100 == 0 ? 250_000 : 8]);
      case "opaque" -> flood(byReference(), 10_000, key -> new ByteArrayOutputStream(10_000));
      case "opaque-tenths" ->
          floodAlone(byReference(), TENTH, key -> new ByteArrayOutputStream(TENTH));
      case "sudden-tenths" -> floodAlone(ofTinyLists(), TENTH, key -> lopsided(TENTH));
      case "swelling" -> swell();
      case "many-caches" -> floodMany();
      case "beside-own-data" -> beside(0.5, () -> flood(byValue(), 4000, key -> new byte[4000]));
      case "garbage" -> churnAmidGarbage();
      case "bounded" -> beside(0.72, this::churnAtTheBound);
      case "spike" -> keepSessionsThroughASpike();
      default -> throw new IllegalArgumentException(scenario);
    }
    String result =
        "small=%d shed=%b"
            .formatted(small.size(), others.stream().anyMatch(c -> c.statistics().evictions() > 0));
    manager.close();
    return result;
  }

  private MayflyCache<Long, Object> byValue() {
    others.add(cache("large" + others.size(), true));
    return others.get(others.size() - 1);
  }

  private MayflyCache<Long, Object> byReference() {
    others.add(cache("large" + others.size(), false));
    return others.get(others.size() - 1);
  }

  private MayflyCache<Long, Object> cache(String name, boolean byValue) {
    var configuration = new MutableConfiguration<Long, Object>().setStoreByValue(byValue);
    return MayflyCache.of(manager.createCache(name, configuration));
  }

  private MayflyCache<Long, Object> ofTinyLists() {
    MayflyCache<Long, Object> cache = byReference();
    LongStream.range(-50_000, 0).forEach(key -> cache.put(key, List.of(new byte[8])));
    return cache;
  }

  private static List<String> lines(long key) {
    return new ArrayList<>(LongStream.range(0, 30).mapToObj(i -> i + " of line " + key).toList());
  }

  private static List<byte[]> lopsided(int bytes) {
    return new ArrayList<>(
        IntStream.rangeClosed(0, 10).mapToObj(i -> new byte[i == 10 ? bytes : 16]).toList());
  }

  private static void fill(MayflyCache<Long, Object> cache, long entries, int bytes) {
    LongStream.range(0, entries).forEach(key -> cache.put(key, new byte[bytes]));
  }

  private static void flood(MayflyCache<Long, Object> cache, long bytes, LongFunction<?> values) {
    long puts = TIMES * HEAP / bytes;
    inThreads(
        () -> LongStream.range(0, puts / 2).forEach(key -> cache.put(key, values.apply(key))),
        () -> LongStream.range(puts / 2, puts).forEach(key -> cache.put(key, values.apply(key))));
  }

  private static void floodAlone(
      MayflyCache<Long, Object> cache, long bytes, LongFunction<?> values) {
    LongStream.range(0, TIMES * HEAP / bytes).forEach(key -> cache.put(key, values.apply(key)));
  }

  /** Grows without gaining an entry. */
  private void swell() {
    MayflyCache<Long, Object> cache = byValue();
    fill(cache, TIMES * HEAP / 8000, 10);
    fill(cache, TIMES * HEAP / 8000, 8000);
  }

  private void floodMany() {
    IntStream.range(0, 30).forEach(i -> byValue());
    for (long key = 0; key < TIMES * HEAP / 4000; key++) {
      others.get((int) (key % others.size())).put(key, new byte[4000]);
    }
  }

  /** Fills half the heap, among old garbage and the young garbage of short-lived threads. */
  private void churnAmidGarbage() {
    MayflyCache<Long, Object> cache = byValue();
    int entries = (int) (HEAP / 2 / 1100);
    var done = new AtomicBoolean();
    inThreads(
        () -> {
          var random = new Random(1);
          for (long i = 0; i < 2 * TIMES * entries; i++) {
            cache.put((long) random.nextInt((int) Math.min(i / 2 + 1, entries)), new byte[1000]);
            cache.put(i / 2 % entries, new byte[1000]);
          }
          done.set(true);
        },
        () -> {
          while (!done.get()) {
            inThreads(() -> LongStream.range(0, HEAP / 10_000).forEach(i -> sink = new byte[1000]));
          }
        });
  }

  /** Fails unless the cache ends as full as its bound allows. */
  private void churnAtTheBound() {
    long bound = HEAP * 8 / 100 / 1100;
    var configuration = MayflyConfiguration.of(Long.class, Object.class).withMaxEntries(bound);
    MayflyCache<Long, Object> cache = MayflyCache.of(manager.createCache("bound", configuration));
    long least = bound;
    for (long key = 0; key < 6 * bound; key++) {
      cache.put(key, new byte[1000]);
      least = key < bound ? bound : Math.min(least, cache.size());
    }
    if (least < bound) {
      throw new AssertionError("The cache fell to %d of %d entries".formatted(least, bound));
    }
  }

  /** The sessions, a fifth of the heap, are renewed and joined by others. Locks are taken. */
  private void keepSessionsThroughASpike() {
    MayflyCache<Long, Object> sessions = byValue();
    MayflyCache<Long, Object> locks = byValue();
    int bytes = (int) (HEAP / 5 / 20_000) - 100;
    fill(sessions, 20_000, bytes);
    List<byte[]> spike = new ArrayList<>();
    for (long i = 0; i < 20_000; i++) {
      if (i < 10_000) {
        spike.add(new byte[(int) (HEAP * 0.55 / 10_000)]);
      }
      sessions.put(i % 100 == 0 ? -i : i, new byte[bytes]);
      locks.putIfAbsent(i / 30, new byte[3000]);
    }
    sink = spike;
  }

  private static void beside(double ownShare, Runnable work) {
    List<byte[]> own = new ArrayList<>();
    LongStream.range(0, (long) (new JvmHeap().usable() * ownShare / 1020))
        .forEach(i -> own.add(new byte[1000]));
    work.run();
    sink = own;
  }

  private static void inThreads(Runnable... tasks) {
    Arrays.stream(tasks)
        .map(task -> CompletableFuture.runAsync(task, run -> new Thread(run).start()))
        .toList()
        .forEach(CompletableFuture::join);
  }
}
