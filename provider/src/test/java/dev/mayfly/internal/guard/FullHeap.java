package dev.mayfly.internal.guard;

import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyCachingProvider;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import javax.cache.CacheManager;
import javax.cache.configuration.MutableConfiguration;

/** An application that presses on its heap, run by {@link FullHeapTest} in a JVM of its own. */
final class FullHeap {
  private static final long HEAP = Runtime.getRuntime().maxMemory();
  private static final CacheManager MANAGER = new MayflyCachingProvider().getCacheManager();

  /** How many times the heap a flood writes. */
  private static final long TIMES = Long.getLong("heap.times", 3);

  static volatile Object sink;

  private FullHeap() {}

  public static void main(String[] args) {
    MayflyCache<Long, Object> small = cache("small", true);
    LongStream.range(0, 1000).forEach(key -> small.put(key, new byte[100]));
    MayflyCache<Long, Object> large = cache("large", !args[0].equals("opaque"));
    switch (args[0]) {
      case "flood" -> {
        int bytes = Integer.parseInt(args[1]);
        flood(large, TIMES * HEAP / (bytes + 100), key -> new byte[bytes]);
      }
      case "mixed" ->
          flood(large, TIMES * HEAP / 2600, key -> new byte[key % 100 == 0 ? 250_000 : 8]);
      case "objects" -> flood(large, TIMES * HEAP / 2000, key -> new ArrayList<>(lines(key)));
      case "opaque" ->
          flood(large, TIMES * HEAP / 10_000, key -> new ByteArrayOutputStream(10_000));
      case "garbage" -> churnBeside(large);
      case "own-data" -> growOwnData(small, 0.78);
      case "idle-cache" -> {
        LongStream.range(0, HEAP / 2 / 1100).forEach(key -> large.put(key, new byte[1000]));
        growOwnData(small, 0.55);
      }
      default -> throw new IllegalArgumentException(args[0]);
    }
    // One write, so that the guard's warning cannot land in the middle of it.
    System.out.println(
        "small=%d kept=%b evicted=%b"
            .formatted(small.size(), large.size() > 0, large.statistics().evictions() > 0));
  }

  @SuppressWarnings("unchecked")
  private static MayflyCache<Long, Object> cache(String name, boolean byValue) {
    return MANAGER
        .createCache(name, new MutableConfiguration<>().setStoreByValue(byValue))
        .unwrap(MayflyCache.class);
  }

  private static List<String> lines(long key) {
    return LongStream.range(0, 30).mapToObj(line -> "line " + line + " of " + key).toList();
  }

  private static void flood(MayflyCache<Long, Object> cache, long puts, LongFunction<?> values) {
    inThreads(
        () -> LongStream.range(0, puts / 2).forEach(key -> cache.put(key, values.apply(key))),
        () -> LongStream.range(puts / 2, puts).forEach(key -> cache.put(key, values.apply(key))));
  }

  /** Keeps half the heap in the cache, and makes old garbage, and young on short-lived threads. */
  private static void churnBeside(MayflyCache<Long, Object> cache) {
    long entries = HEAP / 2 / 1100;
    inThreads(
        () ->
            LongStream.range(0, 2 * TIMES * entries)
                .forEach(i -> cache.put(i % entries, new byte[1000])),
        () -> LongStream.range(0, 6 * TIMES).forEach(i -> inThreads(FullHeap::makeGarbage)));
  }

  private static void makeGarbage() {
    LongStream.range(0, HEAP / 3 / 1000).forEach(i -> sink = new byte[1000]);
  }

  private static void growOwnData(MayflyCache<Long, Object> cache, double share) {
    List<byte[]> own = new ArrayList<>();
    for (long i = 0; i < HEAP * share / 4200; i++) {
      own.add(new byte[4096]);
      sink = new byte[16_384];
      cache.put(i % 1000, new byte[100]);
    }
    sink = own;
  }

  private static void inThreads(Runnable... tasks) {
    Arrays.stream(tasks)
        .map(task -> CompletableFuture.runAsync(task, run -> new Thread(run).start()))
        .toList()
        .forEach(CompletableFuture::join);
  }
}
