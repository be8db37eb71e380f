package dev.mayfly.internal.heap;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.testing.RecordingListener;
import dev.mayfly.testing.RecordingSource;
import dev.mayfly.testing.TestCaches;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.integration.CompletionListenerFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BoundsTest {
  private static final Lifetime A_SECOND = Lifetime.of(Duration.ofSeconds(1));
  private static final MayflyConfiguration<Integer, String> PLAIN =
      MayflyConfiguration.of(Integer.class, String.class);

  @RegisterExtension final TestCaches caches = new TestCaches();

  private static MayflyConfiguration<Integer, String> byLength(long maxWeight) {
    return PLAIN.withMaxWeight(maxWeight, (key, value) -> value.length());
  }

  private static Map<Integer, String> contents(Cache<Integer, String> cache) {
    Map<Integer, String> contents = new HashMap<>();
    cache.forEach(entry -> contents.put(entry.getKey(), entry.getValue()));
    return contents;
  }

  private static long weight(Cache<Integer, String> cache) {
    return contents(cache).values().stream().mapToLong(String::length).sum();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 10, 1000, 20_000})
  void cacheFillsToItsBoundAndStaysThere(int bound) {
    var cache = caches.create(PLAIN.withMaxEntries(bound));
    for (int key = 1; key <= 5 * bound; key++) {
      cache.put(key, "v");
      assertThat(cache.size()).isEqualTo(Math.min(key, bound));
      assertThat(cache.containsKey(key)).as("the newest entry").isTrue();
    }
    assertThat(cache.statistics().evictions()).isEqualTo(4L * bound);
  }

  @Test
  void hugeBoundEvictsNothing() {
    var cache = caches.create(PLAIN.withMaxEntries(Long.MAX_VALUE));
    IntStream.range(0, 5000).forEach(key -> cache.put(key, "v"));

    assertThat(cache.size()).isEqualTo(5000);
  }

  @Test
  void popularEntriesSurviveAScan() {
    var cache = caches.create(PLAIN.withMaxEntries(200));
    for (int scanned = 1000; scanned < 20_000; scanned++) {
      if (cache.get(scanned % 100) == null) {
        cache.put(scanned % 100, "popular");
      }
      cache.put(scanned, "once");
      cache.put(-scanned, "once");
    }
    assertThat(IntStream.range(0, 100).filter(cache::containsKey).count()).isGreaterThan(90);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void deadEntriesMakeRoomBeforeLiveOnes(boolean eviction) {
    var cache = caches.create(PLAIN.withMaxEntries(10_000).withEviction(eviction));
    for (int key = 0; key < 10_000; key++) {
      cache.set(key, "v", key % 100 == 99 ? A_SECOND : Lifetime.FOREVER);
    }
    caches.clock.advance(Duration.ofSeconds(1));
    IntStream.range(10_000, 10_100).forEach(key -> cache.put(key, "v"));

    assertThat(contents(cache)).hasSize(10_000);
    assertThat(cache.statistics().evictions()).isZero();
    assertThat(cache.statistics().expirations()).isEqualTo(100);
  }

  @Test
  void evictionTellsNeitherWriterNorListener() {
    var source = new RecordingSource<Integer, String>(key -> null);
    var listener = new RecordingListener<Integer, String>();
    var cache =
        caches.create(source.behind(PLAIN.withMaxEntries(1).withListener(listener.synchronous())));
    cache.put(1, "a");
    cache.put(2, "b");

    assertThat(contents(cache)).containsOnlyKeys(2);
    assertThat(source.drain()).hasSize(2).allMatch(call -> call.startsWith("write"));
    assertThat(listener.drain()).hasSize(2).allMatch(event -> event.startsWith("CREATED"));
  }

  @Test
  void growingAnEntryEvictsOthers() {
    var cache = caches.create(byLength(10));
    IntStream.range(0, 10).forEach(key -> cache.put(key, "x"));
    cache.put(9, "xxxxx");

    assertThat(weight(cache)).isBetween(5L, 10L);
    assertThat(cache.statistics().evictions()).isPositive();
  }

  @Test
  void entriesOfWeightZeroStay() {
    var cache = caches.create(byLength(10));
    cache.put(-1, "lighter");
    cache.put(-2, "too");
    IntStream.range(-500, 0).forEach(key -> cache.put(key, ""));
    IntStream.range(0, 2000).forEach(key -> cache.put(key, "v"));

    assertThat(contents(cache).values()).filteredOn(String::isEmpty).hasSize(500);
    assertThat(weight(cache)).isEqualTo(10);
  }

  @Test
  void entriesThatGainWeightCanBeEvictedAgain() {
    var cache = caches.create(byLength(10));
    IntStream.range(0, 500).forEach(key -> cache.put(key, ""));
    IntStream.range(0, 100).forEach(key -> cache.put(key, "v"));

    assertThat(weight(cache)).isEqualTo(10);
    assertThat(cache.size()).isEqualTo(410);
  }

  @Test
  void boundWithoutAWeigherCountsBytes() {
    var cache = caches.create(PLAIN.withMaxWeight(1_000_000));
    IntStream.range(0, 1000).forEach(key -> cache.put(key, "x".repeat(10_000)));

    assertThat(cache.size()).isBetween(97L, 99L);
  }

  @Test
  void entryHeavierThanTheBoundGoesAloneAndTakesItsOldValueAlong() {
    var cache = caches.create(byLength(10));
    cache.putAll(Map.of(1, "a", 2, "b"));
    cache.put(2, "x".repeat(11));

    assertThat(contents(cache)).isEqualTo(Map.of(1, "a"));
  }

  @Test
  void racingLoadsOfAnOversizedEntryEvictNoOther() {
    var cache = caches.create(byLength(10));
    cache.put(1, "a");
    inFourThreads(
        thread -> {
          for (int i = 0; i < 5000; i++) {
            cache.computeIfAbsent(2, Lifetime.FOREVER, key -> "x".repeat(11));
          }
        });

    assertThat(contents(cache)).isEqualTo(Map.of(1, "a"));
  }

  @Test
  void heavyEntryReclaimsAsManyDeadOnesAsItNeeds() {
    var cache = caches.create(byLength(10_000));
    for (int key = 0; key < 10_000; key++) {
      cache.set(key, "v", key % 100 == 99 ? A_SECOND : Lifetime.FOREVER);
    }
    caches.clock.advance(Duration.ofSeconds(1));
    cache.put(-1, "x".repeat(100));

    assertThat(cache.statistics().evictions()).isZero();
  }

  @Test
  void negativeWeightIsRefusedAndChangesNothing() {
    var cache = caches.create(PLAIN.withMaxWeight(10, (key, value) -> Integer.parseInt(value)));
    cache.put(1, "1");

    assertThatThrownBy(() -> cache.put(1, "-1")).hasMessageContainingAll("'orders'", "weigher");
    assertThat(cache.get(1)).isEqualTo("1");
  }

  @Test
  void bulkWriteLargerThanTheBoundEndsWithinIt() {
    var source = new RecordingSource<Integer, String>(key -> null);
    var cache = caches.create(source.behind(PLAIN.withMaxEntries(100)));
    for (int round = 0; round < 2; round++) {
      cache.putAll(IntStream.range(0, 5000).boxed().collect(toMap(key -> key, key -> "v")));
      assertThat(contents(cache)).hasSize(100);
    }
  }

  @Test
  void boundIsRestoredWhenAClaimThatBlockedEvictionEnds() {
    var cache = caches.create(byLength(4));
    cache.put(1, "aa");
    cache.invoke(
        1,
        (entry, arguments) -> {
          cache.put(2, "bb");
          entry.setValue("aaaa");
          return null;
        });

    assertThat(weight(cache)).isBetween(2L, 4L);
  }

  @Test
  void bulkWriteThatMovesWeightBetweenEntriesEvictsNothing() {
    var cache = caches.create(byLength(10));
    cache.putAll(Map.of(1, "a", 2, "bbbbb", 3, "cccc"));
    cache.putAll(new TreeMap<>(Map.of(1, "aaaaa", 2, "b")));

    assertThat(contents(cache)).isEqualTo(Map.of(1, "aaaaa", 2, "b", 3, "cccc"));
  }

  @Test
  void clearingEndsWhileABulkLoadHoldsManyKeys() {
    var self = new AtomicReference<Cache<Integer, String>>();
    var source =
        new RecordingSource<Integer, String>(
            key -> {
              if (key == 0) {
                self.get().clear();
              }
              return "loaded";
            });
    var cache = caches.create(source.behind(PLAIN.withMaxEntries(1000)));
    self.set(cache);
    Map<Integer, String> all = IntStream.range(0, 1000).boxed().collect(toMap(k -> k, k -> "v"));
    cache.putAll(all);

    var loaded = new CompletionListenerFuture();
    cache.loadAll(all.keySet(), true, loaded);

    assertThat(loaded).succeedsWithin(Duration.ofMinutes(1));
    assertThat(contents(cache)).isEmpty();
    cache.putAll(all);
    assertThat(contents(cache)).isEqualTo(all);
  }

  @Test
  void boundHoldsWhenTheOldestThousandsWereRemoved() {
    var cache = caches.create(byLength(20_000));
    IntStream.range(0, 20_000).forEach(key -> cache.put(key, "v"));
    IntStream.range(0, 9000).forEach(cache::remove);
    cache.put(-1, "x".repeat(15_000));

    assertThat(weight(cache)).isLessThanOrEqualTo(20_000);
  }

  @Test
  void fullCacheWithoutEvictionRefusesEveryCreationBeforeTheWriter() {
    var source = new RecordingSource<Integer, String>(key -> null);
    var cache = caches.create(source.behind(PLAIN.withMaxEntries(2).withEviction(false)));
    cache.putAll(Map.of(1, "a", 2, "b"));
    source.drain();

    List<Runnable> writes =
        List.of(
            () -> cache.put(3, "c"),
            () -> cache.putIfAbsent(3, "c"),
            () -> cache.getAndSet(3, "c", A_SECOND),
            () -> cache.putAll(Map.of(1, "changed", 3, "c")),
            () -> cache.computeIfAbsent(3, A_SECOND, key -> "c"),
            () ->
                cache.invoke(
                    3,
                    (entry, arguments) -> {
                      entry.setValue("c");
                      return null;
                    }));
    for (Runnable write : writes) {
      assertThatThrownBy(write::run)
          .isInstanceOf(CacheException.class)
          .hasMessageContainingAll("'orders'", "max-entries = 2", "eviction = none");
    }
    assertThat(source.drain()).isEmpty();
    assertThat(contents(cache)).isEqualTo(Map.of(1, "a", 2, "b"));
  }

  @Test
  void fullCacheWithoutEvictionStillUpdatesRemovesAndReadsThrough() {
    var source = new RecordingSource<Integer, String>(key -> "loaded");
    var cache = caches.create(source.behind(PLAIN.withMaxEntries(1).withEviction(false)));
    cache.put(1, "a");
    cache.put(1, "b");
    assertThat(cache.get(2)).isEqualTo("loaded");
    assertThat(contents(cache)).isEqualTo(Map.of(1, "b"));

    cache.remove(1);
    cache.put(3, "c");
    assertThat(contents(cache)).isEqualTo(Map.of(3, "c"));
  }

  @Test
  void updateWhoseWriterClearsTheCacheKeepsItsRoom() {
    var self = new AtomicReference<Cache<Integer, String>>();
    var source =
        new RecordingSource<Integer, String>(key -> null) {
          @Override
          public void write(Cache.Entry<? extends Integer, ? extends String> entry) {
            if (entry.getValue().equals("clearing")) {
              self.get().clear();
            }
          }
        };
    var cache = caches.create(source.behind(PLAIN.withMaxEntries(1).withEviction(false)));
    self.set(cache);
    cache.put(1, "a");
    cache.put(1, "clearing");

    assertThatThrownBy(() -> cache.put(2, "b")).hasMessageContaining("is full");
    assertThat(cache.getAndRemove(1)).isEqualTo("clearing");
    assertThat(cache.putIfAbsent(2, "b")).isTrue();
  }

  @Test
  void failedWriterGivesItsRoomBack() {
    var source = new RecordingSource<Integer, String>(key -> null);
    var cache = caches.create(source.behind(PLAIN.withMaxEntries(1).withEviction(false)));
    source.refuse(1);
    assertThatThrownBy(() -> cache.put(1, "a")).isInstanceOf(CacheException.class);

    assertThat(cache.putIfAbsent(2, "b")).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"entries", "weight", "entries without eviction", "weight without eviction"})
  void afterRacingChangesTheCacheHoldsExactlyItsBound(String kind) {
    boolean weighted = kind.startsWith("weight");
    var bounded = weighted ? byLength(50) : PLAIN.withMaxEntries(50);
    var cache = caches.create(bounded.withEviction(!kind.endsWith("eviction")));
    inFourThreads(seed -> churn(cache, new Random(seed)));
    assertThat(weighted ? weight(cache) : contents(cache).size()).isLessThanOrEqualTo(50);

    // Any drift in the accounts shows as room gained or lost.
    cache.clear();
    IntStream.range(0, 60).forEach(key -> unlessFull(() -> cache.put(key, "x")));
    assertThat(cache.size()).isEqualTo(50);
    assertThat(contents(cache)).hasSize(50);
  }

  @Test
  void racingWritersOfALargeCacheEvictOneEntryForEachThatDoesNotFit() {
    var cache = caches.create(PLAIN.withMaxEntries(20_000));
    inFourThreads(
        thread -> IntStream.range(0, 30_000).forEach(i -> cache.put(4 * i + thread, "v")));

    assertThat(contents(cache)).hasSize(20_000);
    assertThat(cache.statistics().evictions()).isEqualTo(100_000);
  }

  @Test
  void entriesOfThreadsThatStoppedWritingAreEvictedToo() {
    var cache = caches.create(PLAIN.withMaxEntries(20_000));
    inFourThreads(thread -> cache.put(-1 - thread, "v"));
    for (int key = 0; key < 200_000; key++) {
      cache.put(key, "v");
      // In use again after a while, so that these earn the place of what is never used.
      cache.get(Math.max(0, key - 5000));
      cache.putIfAbsent(Math.max(0, key - 5000), "v");
    }

    assertThat(IntStream.range(-4, 0).filter(cache::containsKey)).isEmpty();
  }

  @Test
  void entryAsHeavyAsTheBoundFindsVictimsThatOtherThreadsWrote() {
    var cache = caches.create(byLength(20_000));
    inFourThreads(thread -> IntStream.range(0, 9001).forEach(i -> cache.put(4 * i + thread, "v")));
    cache.put(-1, "x".repeat(20_000));

    assertThat(weight(cache)).isLessThanOrEqualTo(20_000);
  }

  @Test
  void overshootIsAnEntryOrTwoPerWriter() {
    // By weight, since under max-entries size() leaves out what a writer has yet to make room for.
    var cache = caches.create(byLength(1000).withStoreByValue(false));
    AtomicLong largest = new AtomicLong();
    inFourThreads(
        thread -> {
          for (int i = 0; i < 20_000; i++) {
            cache.put(4 * i + thread, "v");
            // A striped count is not a snapshot, so one high reading proves nothing.
            largest.accumulateAndGet(Math.min(cache.size(), cache.size()), Math::max);
          }
        });

    assertThat(largest.get()).isBetween(1000L, 1008L);
    assertThat(cache.size()).isEqualTo(1000);
  }

  private void churn(MayflyCache<Integer, String> cache, Random random) {
    for (int i = 0; i < 10_000; i++) {
      int key = random.nextInt(120);
      String value = "x".repeat(random.nextInt(4));
      switch (random.nextInt(100) / 10) {
        case 0 -> cache.remove(key);
        case 1 -> cache.get(key);
        case 2 -> unlessFull(() -> cache.set(key, value, A_SECOND));
        case 3 -> unlessFull(() -> cache.computeIfAbsent(key, A_SECOND, unused -> value));
        case 4 -> unlessFull(() -> cache.replace(key, "x", value));
        case 5 -> caches.clock.advance(Duration.ofMillis(50));
        default -> unlessFull(() -> cache.put(key, value));
      }
      if (random.nextInt(2000) == 0) {
        cache.clear();
      }
    }
  }

  private static void unlessFull(Runnable write) {
    try {
      write.run();
    } catch (CacheException e) {
      assertThat(e).hasMessageContaining("is full");
    }
  }

  private static void inFourThreads(IntConsumer task) {
    List<CompletableFuture<Void>> runs = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      int thread = i;
      runs.add(CompletableFuture.runAsync(() -> task.accept(thread), r -> new Thread(r).start()));
    }
    runs.forEach(CompletableFuture::join);
  }
}
