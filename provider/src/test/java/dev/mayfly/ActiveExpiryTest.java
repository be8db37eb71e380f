package dev.mayfly;

import static dev.mayfly.testing.Eventually.afterCollection;
import static dev.mayfly.testing.Eventually.eventually;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import dev.mayfly.testing.RecordingListener;
import dev.mayfly.testing.RecordingLog;
import dev.mayfly.testing.RecordingSource;
import dev.mayfly.testing.TestCaches;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.cache.CacheManager;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of entries that nobody reads. */
final class ActiveExpiryTest {
  private static final MayflyConfiguration<Object, Object> PLAIN =
      MayflyConfiguration.of(Object.class, Object.class);

  /** Short, because the sampler sleeps in real time until the next deadline. */
  private static final Duration BRIEF = ofMillis(20);

  @RegisterExtension final TestCaches caches = new TestCaches();
  @RegisterExtension final RecordingLog log = new RecordingLog();
  private final RecordingListener<Object, Object> listener = new RecordingListener<>();
  private final CacheManager manager = caches.manager(Map.of());

  private MayflyCache<Object, Object> create(
      String name, MayflyConfiguration<Object, Object> configuration) {
    return MayflyCache.of(manager.createCache(name, configuration));
  }

  /** Adds short-lived entries, and returns the events that their expiry must bring. */
  private static List<String> addBrief(MayflyCache<Object, Object> cache, int count) {
    IntStream.range(0, count).forEach(i -> cache.set("k" + i, i, Lifetime.of(BRIEF)));
    return IntStream.range(0, count).mapToObj(i -> "EXPIRED k" + i + "=" + i).toList();
  }

  @ParameterizedTest
  @CsvSource({"10, true", "10, false", "1000, true", "1000, false"})
  void eachUnreadEntryIsReportedOnceWithItsOldValue(String hz, boolean synchronous) {
    var cache =
        MayflyCache.of(caches.manager(Map.of("mayfly.hz", hz)).createCache("orders", PLAIN));
    List<String> expected = addBrief(cache, 1000);
    cache.registerCacheEntryListener(
        synchronous ? listener.synchronous() : listener.asynchronous());

    caches.clock.advance(BRIEF);

    assertThat(listener.await(1000)).doesNotHaveDuplicates().containsAll(expected);
    eventually("the cache is empty", () -> cache.size() == 0);
    cache.put("k0", "again");
    assertThat(listener.await(1)).containsExactly("CREATED k0=again");
    assertThat(cache.statistics().sampledExpirations()).isEqualTo(1000);
    assertThat(cache.statistics().lazyExpirations()).isZero();
    assertThat(log.messages()).isEmpty();
  }

  @Test
  void fewDeadEntriesAreFoundAmongManyLiveOnes() {
    var cache = create("orders", PLAIN.withExpireAfterWrite(ofHours(1)));
    List<String> expected = addBrief(cache, 100);
    IntStream.range(0, 100_000).forEach(i -> cache.put(i, i));
    cache.registerCacheEntryListener(listener.asynchronous());

    caches.clock.advance(BRIEF);

    assertThat(listener.await(100)).containsExactlyInAnyOrderElementsOf(expected);
    eventually("only live entries are left", () -> cache.size() == 100_000);
  }

  @Test
  void entryWhoseDeadlineWasExtendedOrRemovedIsLeftAlone() {
    var cache = create("orders", PLAIN);
    addBrief(cache, 3);
    cache.expire("k1", BRIEF.multipliedBy(2));
    cache.persist("k2");
    cache.registerCacheEntryListener(listener.asynchronous());

    caches.clock.advance(BRIEF);
    assertThat(listener.await(1)).containsExactly("EXPIRED k0=0");
    assertThat(cache.pttl("k1")).isEqualTo(BRIEF.toMillis());
    caches.clock.advance(BRIEF);
    assertThat(listener.await(1)).containsExactly("EXPIRED k1=1");
    assertThat(cache.get("k2")).isEqualTo(2);
  }

  @Test
  void expiryNeverReachesTheWriter() {
    var source = new RecordingSource<Object, Object>(key -> null);
    var cache = create("orders", source.behind(PLAIN));
    addBrief(cache, 10);
    source.drain();

    caches.clock.advance(BRIEF);

    eventually("the cache is empty", () -> cache.size() == 0);
    assertThat(source.drain()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"true, true", "true, false", "false, true", "false, false"})
  void hangingOrThrowingListenerStopsNoOtherCache(boolean hangs, boolean synchronous) {
    var release = new CompletableFuture<Void>();
    var broken =
        new RecordingListener<Object, Object>(
            event -> {
              if (!hangs) {
                throw new IllegalStateException();
              }
              release.join();
            });
    var troubled = create("troubled", PLAIN);
    addBrief(troubled, 10);
    troubled.registerCacheEntryListener(synchronous ? broken.synchronous() : broken.asynchronous());
    caches.clock.advance(BRIEF);
    broken.await(1);

    try {
      var healthy = create("healthy", PLAIN);
      List<String> expected = addBrief(healthy, 10);
      healthy.registerCacheEntryListener(listener.synchronous());
      caches.clock.advance(BRIEF);

      assertThat(listener.await(10)).containsExactlyInAnyOrderElementsOf(expected);
    } finally {
      release.complete(null);
    }
    assertThat(broken.await(9)).allMatch(event -> event.startsWith("EXPIRED"));
    manager.close();
  }

  @Test
  void withoutASamplerADeadEntryStaysUntilItsKeyIsUsed() {
    var lazy = caches.create(PLAIN);
    var sampled = create("sampled", PLAIN);
    addBrief(lazy, 2);
    addBrief(sampled, 2);
    lazy.registerCacheEntryListener(listener.synchronous());

    caches.clock.advance(BRIEF);
    eventually("a sampler has had time", () -> sampled.size() == 0);

    assertThat(lazy.size()).isEqualTo(2);
    assertThat(lazy.get("k0")).isNull();
    assertThat(listener.drain()).containsExactly("EXPIRED k0=0");
    assertThat(lazy.size()).isEqualTo(1);
  }

  static Stream<Named<MayflyConfiguration<Object, Object>>> layouts() {
    var byReference = PLAIN.withStoreByValue(false);
    return Stream.of(
        named("unbounded", byReference),
        named("bounded", byReference.withMaxEntries(10_000)),
        named("weighted", byReference.withMaxWeight(10_000, (key, value) -> 2)),
        named("listened to", byReference.withListener(new RecordingListener<>().asynchronous())));
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void idleCacheLetsGoOfDeadKeysAndValues(MayflyConfiguration<Object, Object> configuration) {
    var cache = create("orders", configuration);
    cache.put("survivor", 1);
    List<WeakReference<Object>> references = new ArrayList<>();
    for (int i = 0; i < 1000; i++) {
      Object keyAndValue = new Object();
      cache.set(keyAndValue, keyAndValue, Lifetime.of(BRIEF));
      references.add(new WeakReference<>(keyAndValue));
    }

    caches.clock.advance(BRIEF);

    eventually("the entries are reclaimed", () -> cache.size() == 1);
    afterCollection(
        "they are collected", () -> references.stream().allMatch(r -> r.refersTo(null)));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void heapGetsSixtyMegabytesBackFromAnIdleCache(boolean byValue) {
    var cache = create("orders", PLAIN.withStoreByValue(byValue).withExpireAfterWrite(BRIEF));
    IntStream.range(0, 6000).forEach(i -> cache.put(i, new byte[10_000]));
    System.gc();
    long full = usedBytes();

    caches.clock.advance(BRIEF);

    eventually("the entries are reclaimed", () -> cache.size() == 0);
    afterCollection("the space is back", () -> usedBytes() < full - 50_000_000);
  }

  private static long usedBytes() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
