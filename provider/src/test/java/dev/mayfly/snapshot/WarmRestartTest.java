package dev.mayfly.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.CacheFullException;
import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.ValueCodec;
import dev.mayfly.testing.Eventually;
import dev.mayfly.testing.RecordingListener;
import dev.mayfly.testing.RecordingSource;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import javax.cache.CacheManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a cache has after a clean restart. */
final class WarmRestartTest extends SnapshotFixture {
  record Order(LocalDate day, List<BigDecimal> prices) {}

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void entriesSurviveEachRestart(boolean byValue) {
    var order = new Order(LocalDate.of(2030, 1, 2), List.of(new BigDecimal("1.50")));
    Map<Object, Object> entries = Map.of("a", order, 2L, "two", order, List.of(1, 2));
    save(entries);

    for (int start = 0; start < 2; start++) {
      try (var cache = open(SAVED.withStoreByValue(byValue))) {
        assertThat(cache.getAll(entries.keySet())).isEqualTo(entries);
        assertThat(cache.size()).isEqualTo(3);
      }
    }
  }

  @Test
  void closingTheManagerSavesItsCaches() {
    try (CacheManager manager = manager()) {
      manager.createCache("orders", SAVED).put("a", 1);
    }

    assertThat(open(SAVED).get("a")).isEqualTo(1);
  }

  @Test
  void deadlinesStayAbsoluteAndTheDeadStayDead() {
    try (var cache = open(SAVED)) {
      cache.set("short", 1, Lifetime.of(ofMinutes(4)));
      cache.set("long", 2, Lifetime.of(ofMinutes(10)));
      cache.put("eternal", 3);
    }
    caches.clock.advance(ofMinutes(4));

    var cache = open(SAVED);

    assertThat(cache.size()).isEqualTo(2);
    assertThat(cache.ttl("long")).isEqualTo(360);
    assertThat(cache.ttl("eternal")).isEqualTo(MayflyCache.NO_DEADLINE);
    assertThat(logged()).contains("loaded 2 entries", "1 had expired");
  }

  @Test
  void readsSlideOnlyTheDeadlinesThatNoCallerChose() {
    var sliding = SAVED.withExpireAfterAccess(ofMinutes(10));
    try (var cache = open(sliding)) {
      cache.put("sliding", 1);
      cache.set("explicit", 2, Lifetime.of(ofMinutes(10)));
    }
    caches.clock.advance(ofMinutes(4));

    var cache = open(sliding);
    cache.get("sliding");
    cache.get("explicit");

    assertThat(cache.ttl("sliding")).isEqualTo(600);
    assertThat(cache.ttl("explicit")).isEqualTo(360);
  }

  @Test
  void samplerReclaimsLoadedEntries() {
    try (var cache = open(SAVED)) {
      cache.set("a", 1, Lifetime.of(ofMinutes(1)));
    }
    var sampled = caches.manager(Map.of("mayfly.snapshot-directory", directory.toString()));
    var cache = MayflyCache.of(sampled.createCache("orders", SAVED));
    assertThat(cache.size()).isOne();

    caches.clock.advance(ofMinutes(1));

    Eventually.eventually("the entry is reclaimed", () -> cache.size() == 0);
  }

  @Test
  void tagsSurvive() {
    try (var cache = open(SAVED)) {
      cache.tagged("red", "round").put("apple", 1);
      cache.tagged("red").put("brick", 2);
      cache.put("sky", 3);
    }

    var cache = open(SAVED);

    assertThat(cache.invalidateTag("round")).isOne();
    assertThat(cache.invalidateTag("red")).isOne();
    assertThat(contentsOf(cache)).containsOnlyKeys("sky");
  }

  @Test
  void refreshComesWhenItWouldHave() {
    var refreshing = SAVED.withRefreshAfterWrite(ofMinutes(5));
    try (var cache = open(refreshing)) {
      cache.put("a", "old");
    }
    caches.clock.advance(ofMinutes(4));
    var cache = open(refreshing);

    assertThat(cache.computeIfAbsent("a", Lifetime.DEFAULT, key -> "new")).isEqualTo("old");
    caches.clock.advance(ofMinutes(1));
    cache.computeIfAbsent("a", Lifetime.DEFAULT, key -> "new");
    assertThat(cache.get("a")).isEqualTo("new");
  }

  @Test
  void entrySavedWithoutRefreshGetsOne() {
    save(Map.of("a", "old"));
    var cache = open(SAVED.withRefreshAfterWrite(ofMinutes(5)));

    caches.clock.advance(ofMinutes(5));
    cache.computeIfAbsent("a", Lifetime.DEFAULT, key -> "new");

    assertThat(cache.get("a")).isEqualTo("new");
  }

  @Test
  void loadingIsSilent() {
    save(Map.of("a", 1));
    var listener = new RecordingListener<>();
    var source = new RecordingSource<Object, Object>(key -> "loaded");

    var cache =
        open(source.behind(SAVED).withListener(listener.synchronous()).withStatistics(true));

    assertThat(cache.get("a")).isEqualTo(1);
    assertThat(listener.drain()).isEmpty();
    assertThat(source.drain()).isEmpty();
    assertThat(cache.statistics().puts()).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1_000, 100_000})
  void smallerBoundKeepsTheMostUsed(int earlierBound) {
    try (var cache = open(earlierBound == 0 ? SAVED : SAVED.withMaxEntries(earlierBound))) {
      IntStream.range(0, 1_000).forEach(key -> cache.put(key, key));
      IntStream.range(0, 1_000).forEach(cache::get);
      IntStream.range(0, 200).forEach(i -> cache.get(i % 100 * 10));
    }

    assertThat(contentsOf(open(SAVED.withMaxEntries(100))).keySet())
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, 100).mapToObj(i -> i * 10).toList());
    assertThat(logged()).contains("900 did not fit");
  }

  @Test
  void loadedEntriesAreEvictedLikeAnyOthers() {
    try (var cache = open(SAVED)) {
      IntStream.range(0, 100).forEach(key -> cache.put(key, key));
    }
    var cache = open(SAVED.withMaxEntries(100));

    for (int i = 0; i < 20_000; i++) {
      cache.computeIfAbsent("new" + i / 400 * 10 + i % 50, Lifetime.DEFAULT, key -> key);
      cache.get("new" + i / 400 * 10 + i % 50);
    }

    assertThat(contentsOf(cache)).hasSize(100);
    assertThat(contentsOf(cache).keySet()).allMatch(String.class::isInstance);
  }

  @Test
  void loadedEntriesThatWereUsedOutlastThoseThatWereNot() {
    List<Integer> used = IntStream.range(0, 20).boxed().toList();
    try (var cache = open(SAVED)) {
      IntStream.range(0, 1_000).forEach(key -> cache.put(key, key));
      used.forEach(cache::get);
    }
    var cache = open(SAVED.withMaxEntries(1_000));

    for (int i = 0; i < 1_500; i++) {
      cache.computeIfAbsent("new" + i % 300, Lifetime.DEFAULT, key -> key);
    }

    assertThat(contentsOf(cache).keySet())
        .filteredOn(Integer.class::isInstance)
        .hasSizeLessThan(900)
        .containsAll(used);
  }

  @Test
  void loadedEntriesAreWeighedAndTakeTheirRoom() {
    try (var cache = open(SAVED)) {
      cache.putAll(Map.of("used", 6, "heavy", 5, "light", 3));
      cache.get("used");
    }

    var cache = open(SAVED.withMaxWeight(10, (key, value) -> (Integer) value).withEviction(false));

    assertThat(contentsOf(cache)).containsOnlyKeys("used", "light");
    assertThatThrownBy(() -> cache.put("more", 2)).isInstanceOf(CacheFullException.class);
    cache.remove("used");
    cache.put("more", 7);
  }

  @Test
  void valueThatCannotBeEncodedIsSkippedAndCounted() {
    try (var cache = open(SAVED.withStoreByValue(false))) {
      cache.putAll(Map.of("a", new Thread("secret"), "b", List.of(new Thread()), "c", 3));
    }

    assertThat(contentsOf(open(SAVED))).containsOnlyKeys("c");
    assertThat(logged())
        .contains("saved 1 entries", "skipped 2", "Thread")
        .doesNotContain("secret");
  }

  static final class TenantKey {
    private final transient String tenant;

    TenantKey(String tenant) {
      this.tenant = tenant;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof TenantKey key && Objects.equals(tenant, key.tenant);
    }

    @Override
    public int hashCode() {
      return Objects.hashCode(tenant);
    }
  }

  @Test
  void keyThatWouldComeBackAsAnotherIsSkipped() {
    save(Map.of(new TenantKey("ada"), "private"));

    assertThat(open(SAVED).get(new TenantKey(null))).isNull();
    assertThat(logged()).contains("skipped 1", "TenantKey");
  }

  @Test
  void entriesOfOtherTypesAreSkipped() {
    save(Map.of("a", 1L, "b", "text", 3, 3L));

    var cache = open(MayflyConfiguration.of(String.class, Long.class).withSnapshot(true));

    assertThat(contentsOf(cache)).isEqualTo(Map.of("a", 1L));
    assertThat(logged()).contains("skipped 2");
  }

  static class Reversing implements ValueCodec<Object> {
    @Override
    public byte[] encode(Object value) {
      return new StringBuilder((String) value).reverse().toString().getBytes(UTF_8);
    }

    @Override
    public Object decode(byte[] bytes) {
      return new StringBuilder(new String(bytes, UTF_8)).reverse().toString();
    }
  }

  @Test
  void ownCodecMakesTheBytesAndNoOtherIsGivenThem() throws IOException {
    try (var cache = open(SAVED.withCodec(new Reversing()))) {
      cache.putAll(Map.of("a", "stressed", "b", 2));
    }
    assertThat(new String(Files.readAllBytes(files().get(0)), UTF_8))
        .contains("desserts")
        .doesNotContain("stressed");

    try (var cache = open(SAVED.withCodec(new Reversing()))) {
      assertThat(contentsOf(cache)).isEqualTo(Map.of("a", "stressed"));
    }
    assertThat(open(SAVED.withCodec(new Reversing() {}))).isEmpty();
  }

  @Test
  void cacheThatFailsToOpenLeavesItsSnapshot() {
    save(Map.of("a", 1));

    assertThatThrownBy(() -> open(SAVED.withExpiryPolicy(() -> null)))
        .isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> open(SAVED.withMaxWeight(9, (key, value) -> fail())))
        .isInstanceOf(AssertionError.class);

    assertThat(open(SAVED).get("a")).isEqualTo(1);
  }

  private static int fail() {
    throw new AssertionError();
  }

  @Test
  void runWithoutSnapshotsEndsTheOldOne() {
    save(Map.of("a", 1));

    open(SAVED.withSnapshot(false)).close();

    assertThat(files()).isEmpty();
  }

  @Test
  void destroyingAnOpenCacheLeavesNoFile() {
    var cache = open(SAVED);
    cache.put("a", 1);

    cache.getCacheManager().destroyCache("orders");

    assertThat(files()).isEmpty();
    assertThat(log.messages()).isEmpty();
  }

  @Test
  void destroyingACacheThatIsNotOpenLeavesNoFile() {
    save(Map.of("a", 1));

    manager().destroyCache("orders");

    assertThat(files()).isEmpty();
  }

  @Test
  void interruptedThreadSavesAndLoads() {
    Thread.currentThread().interrupt();
    try {
      save(Map.of("a", 1));
      assertThat(open(SAVED).get("a")).isEqualTo(1);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @Test
  void onlyTheLastOfTwoManagersSaves() {
    var first = open(SAVED);
    first.put("a", "stale");
    var second = open(SAVED);
    second.put("b", "fresh");

    first.close();
    assertThat(kindsOfFiles()).containsExactly("draft");
    second.close();

    assertThat(contentsOf(open(SAVED))).containsOnlyKeys("b");
    assertThat(logged()).contains("another instance has it open", "saves no snapshot");
  }
}
