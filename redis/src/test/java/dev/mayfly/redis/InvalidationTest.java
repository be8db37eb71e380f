package dev.mayfly.redis;

import static dev.mayfly.redis.Instances.COUNTS;
import static dev.mayfly.redis.Instances.UNTYPED;
import static dev.mayfly.redis.Instances.numbered;
import static dev.mayfly.redis.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.internal.store.Glob;
import dev.mayfly.testing.RecordingListener;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

/** What tags and patterns do on the server, and between instances. */
final class InvalidationTest {
  private static final Lifetime HOUR = Lifetime.of(Duration.ofHours(1));

  @RegisterExtension static final SharedServer server = new SharedServer();
  @RegisterExtension final Instances instances = new Instances();

  private final Jedis admin = server.admin();
  private final RecordingListener<String, Long> listener = new RecordingListener<>();

  private <K, V> MayflyCache<K, V> open(MayflyConfiguration<K, V> configuration) {
    return instances.cache(server.uri(), configuration);
  }

  /** An instance with a listener stores and removes under claims, and any other in single steps. */
  private MayflyCache<String, Long> open(boolean listening) {
    return open(listening ? COUNTS.withListener(listener.synchronous()) : COUNTS);
  }

  private Set<String> indexes() {
    return admin.keys("*:tag:*");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void tagDropsItsEntriesForEveryInstance(boolean listening) {
    var writer = open(COUNTS);
    writer.tagged("a").putAll(numbered(100));
    writer.tagged("a", "b").put("both", 1L);
    writer.tagged("b").put("0", 2L);
    writer.put("1", 3L);

    assertThat(open(listening).invalidateTag("a")).isEqualTo(99);

    assertThat(writer.keys("*")).containsExactlyInAnyOrder("0", "1");
    assertThat(indexes()).singleElement().asString().endsWith("}:b");
    assertThat(listener.await(listening ? 99 : 0)).allMatch(line -> line.startsWith("REMOVED"));
  }

  @Test
  void listenersAndNearCachesOfOtherInstancesHearOfIt() {
    var writer = open(COUNTS.withNearCacheMaxEntries(10));
    writer.tagged("a").put("k", 1L);
    var near = open(COUNTS.withNearCacheMaxEntries(10).withListener(listener.asynchronous()));
    assertThat(List.of(near.get("k"), writer.get("k"))).containsOnly(1L);

    writer.invalidateTag("a");

    assertThat(writer.get("k")).isNull();
    assertThat(listener.await(1)).singleElement().asString().startsWith("REMOVED k");
    assertThat(near.get("k")).isNull();
  }

  @Test
  void tagWithMoreEntriesThanOnePageLosesThemAll() {
    var cache = open(COUNTS);
    // These strings have one hash code, and so one bucket.
    Map<String, Long> colliding =
        IntStream.range(2048, 2048 + 1200)
            .mapToObj(n -> Integer.toBinaryString(n).replace("0", "Aa").replace("1", "BB"))
            .collect(Collectors.toMap(key -> key, key -> 1L));
    cache.tagged("a").putAll(colliding);
    cache.tagged("a").putAll(numbered(10));

    assertThat(cache.invalidateTag("a")).isEqualTo(1210);
    assertThat(admin.dbSize()).isZero();
  }

  @Test
  void tagsAreAnyText() {
    var cache = open(COUNTS);
    List<String> tags =
        List.of(
            "", "?", "*", "\ud800", "\udc00", "😀", "}:{", "a\0b", "a b|", "\ud800".repeat(256));
    tags.forEach(tag -> cache.tagged(tag).put("k" + tags.indexOf(tag), 1L));
    String[] most =
        IntStream.range(0, 64).mapToObj(n -> "€".repeat(255) + (char) n).toArray(String[]::new);
    cache.tagged(most).put("most", 1L);

    assertThat(tags).allMatch(tag -> cache.invalidateTag(tag) == 1);
    assertThat(cache.invalidateTag(most[63])).isEqualTo(1);
    assertThat(admin.dbSize()).isZero();
  }

  @Test
  void indexGoesWithItsLastEntryHoweverThatEnds() {
    var cache = open(COUNTS);
    List<Consumer<String>> ends =
        List.of(
            key -> cache.put(key, 2L),
            key -> cache.set(key, 2L, HOUR),
            key -> cache.replace(key, 2L),
            cache::remove,
            key -> cache.remove(key, 1L),
            key -> cache.expire(key, Duration.ZERO),
            cache::invalidateMatching,
            key -> cache.removeAll(),
            key -> cache.clear(),
            key -> cache.getCacheManager().destroyCache(cache.getName()));

    for (Consumer<String> end : ends) {
      cache.tagged("a", "b").put("k", 1L);
      assertThat(indexes()).hasSize(2);
      end.accept("k");
      assertThat(indexes()).isEmpty();
    }
  }

  @Test
  void serverIsEmptyOnceTaggedEntriesHaveExpiredWithNoInstanceRunning() {
    var cache = open(COUNTS);
    cache.tagged("all").put("eternal", 1L);
    for (int i = 0; i < 100; i++) {
      cache.tagged("all", "own" + i).set("k" + i, 1L, Lifetime.of(Duration.ofMillis(200)));
    }
    cache.remove("eternal");
    cache.getCacheManager().close();

    eventually(() -> assertThat(admin.keys("*")).isEmpty());
  }

  @Test
  void indexFollowsTheDeadlineOfItsEntry() {
    var cache = open(COUNTS.withExpireAfterAccess(Duration.ofHours(1)));
    cache.tagged("a").put("k", 1L);
    String index = indexes().iterator().next();
    List<Runnable> moves =
        List.of(
            () -> cache.get("k"),
            () -> cache.expire("k", Duration.ofDays(1)),
            () -> cache.persist("k"),
            () -> cache.getAndExpire("k", HOUR));

    for (Runnable move : moves) {
      Waiting.until(System.currentTimeMillis());
      move.run();
      assertThat(admin.pexpireTime(index)).isEqualTo(cache.pexpireTime("k"));
    }
    assertThat(cache.invalidateTag("a")).isEqualTo(1);
  }

  @Test
  void namesOfEvictedEntriesDoNotPileUp() {
    var cache = open(COUNTS);
    for (int round = 0; round < 10; round++) {
      String prefix = round + ":";
      cache
          .tagged("a")
          .putAll(
              IntStream.range(0, 300).boxed().collect(Collectors.toMap(n -> prefix + n, n -> 1L)));
      admin.del(admin.keys("*:entry:*").toArray(String[]::new));
    }

    assertThat(indexes().stream().mapToLong(admin::zcard).sum()).isBetween(300L, 900L);
    cache.clear();
    assertThat(admin.dbSize()).isZero();
  }

  @Test
  void nameOfAnEvictedEntryDoesNotCostItsSuccessor() {
    var cache = open(COUNTS);
    cache.tagged("a").put("k", 1L);
    admin.del(admin.keys("*:entry:*").iterator().next());
    cache.put("k", 2L);

    assertThat(cache.invalidateTag("a")).isZero();
    assertThat(cache.get("k")).isEqualTo(2);
    assertThat(indexes()).isEmpty();
  }

  @Test
  void entryWhoseIndexTheServerHasEvictedIsNotServed() {
    admin.configSet(Map.of("maxmemory", "1gb", "maxmemory-policy", "volatile-lru"));
    try {
      var cache = open(COUNTS);
      cache.tagged("a", "b").putAll(numbered(3));
      assertThat(cache.get("0")).isZero();
      admin.del(admin.keys("*:tag:*}:a").toArray(String[]::new));

      cache.invalidateTag("a");

      assertThat(cache.get("0")).isNull();
      assertThat(open(COUNTS).getAll(Set.of("0", "1"))).isEmpty();
      assertThat(cache).isEmpty();
      assertThat(cache.computeIfAbsent("0", HOUR, key -> 7L)).isEqualTo(7);
      assertThat(cache.getAndPut("1", 7L)).isNull();
      assertThat(cache.increment("2", 7, HOUR)).isEqualTo(7);
      assertThat(indexes()).isEmpty();
    } finally {
      admin.configSet(Map.of("maxmemory", "0", "maxmemory-policy", "noeviction"));
    }
  }

  /** Starts a load of 1, and returns what lets it end. */
  private static Runnable startLoad(MayflyCache<String, Long> cache, String key) {
    var entered = new CompletableFuture<Void>();
    var source = new CompletableFuture<Long>();
    var load =
        cache
            .async()
            .computeIfAbsent(
                key,
                HOUR,
                same -> {
                  entered.complete(null);
                  return source;
                });
    CompletableFuture.anyOf(entered, load).join();
    return () -> {
      source.complete(1L);
      assertThat(load.join()).isEqualTo(1);
    };
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void tagOvertakesItsLoadsInOtherInstancesAndNoOthers(boolean listening) {
    var loader = open(listening);
    List<Runnable> loads =
        List.of(
            startLoad(loader.tagged("b", "\ud800"), "stale"),
            startLoad(loader.tagged("b"), "other"),
            startLoad(loader, "plain"));

    open(COUNTS).invalidateTag("\ud800");
    loads.forEach(Runnable::run);

    assertThat(loader.keys("*")).containsExactlyInAnyOrder("other", "plain");
    startLoad(loader.tagged("\ud800"), "stale").run();
    assertThat(loader.get("stale")).isEqualTo(1);
  }

  @Test
  void tagOvertakesAProcessorThatCreatesItsEntry() {
    var cache = open(COUNTS);
    Runnable stale = Waiting.holdKey(cache.tagged("a"), "stale", 1L);
    Runnable other = Waiting.holdKey(cache.tagged("b"), "other", 1L);

    cache.invalidateTag("a");
    stale.run();
    other.run();

    assertThat(cache.keys("*")).containsExactly("other");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void patternOvertakesItsLoadsInOtherInstancesAndNoOthers(boolean listening) {
    var loader = open(listening);
    List<Runnable> loads =
        Stream.of("user:1", "user:\ud800", "order:1").map(key -> startLoad(loader, key)).toList();

    open(listening).invalidateMatching("user:*");
    loads.forEach(Runnable::run);

    assertThat(loader.keys("*")).containsExactly("order:1");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void entryWhoseKeyDoesNotFitSurvivesReadsButNoRemoval(boolean listening) {
    var otherVersion = open(UNTYPED);
    var cache = open(listening);
    List<Runnable> removals = List.of(cache::removeAll, () -> cache.invalidateTag("a"));

    for (Runnable removal : removals) {
      otherVersion.tagged("a").putAll(Map.of(1, 1L, List.of(1), 1L, "k", 1L));
      assertThat(cache).hasSize(1);
      assertThat(cache.keys("*")).hasSize(1);
      assertThat(otherVersion).hasSize(3);

      removal.run();
      assertThat(otherVersion).isEmpty();
    }
  }

  @Test
  void patternsTakeEveryStringAndNothingElse() {
    var cache = open(UNTYPED);
    String longOdd = "1\ud800" + "x".repeat(300);
    List<Object> others = List.of(1, 1L, List.of("1"), List.of("}:s:1"), List.of("1".repeat(300)));
    others.forEach(key -> cache.put(key, 0));
    Stream.of("1", "1?", "1\ud800", longOdd, "x}:s:1").forEach(key -> cache.put(key, 0));

    assertThat(cache.keys("1*")).containsExactlyInAnyOrder("1", "1?", "1\ud800", longOdd);
    assertThat(cache.keys("1\ud800")).containsExactly("1\ud800");
    assertThat(cache.keys("1\\?")).containsExactly("1?");
    assertThat(cache.invalidateMatching("*")).isEqualTo(5);
    assertThat(cache).map(entry -> entry.getKey()).hasSameElementsAs(others);
  }

  @Test
  void globAgreesWithTheServerOnSeededPatterns() {
    var random = new Random(13);
    var cache = open(COUNTS);
    Set<String> keys = new HashSet<>();
    while (keys.size() < 150) {
      keys.add(text(random, "aabbc-]^\\[*é", 4));
    }
    // The prefix keeps the empty key apart from a shortcut that the server takes for a lone star.
    keys.forEach(key -> admin.set("=" + key, ""));
    cache.putAll(keys.stream().collect(Collectors.toMap(key -> key, key -> 1L)));

    int matches = 0;
    for (int i = 0; i < Integer.getInteger("mayfly.patterns", 2000); i++) {
      String pattern = text(random, "aabc**??[[]]^-\\é", 7);
      List<String> expected =
          admin.keys(("=" + pattern).getBytes(UTF_8)).stream()
              .map(key -> new String(key, UTF_8).substring(1))
              .toList();
      assertThat(keys.stream().filter(new Glob(pattern).matcher()))
          .as(pattern)
          .containsExactlyInAnyOrderElementsOf(expected);
      if (i % 20 == 0) {
        assertThat(cache.keys(pattern)).as(pattern).containsExactlyInAnyOrderElementsOf(expected);
      }
      matches += expected.size();
    }
    assertThat(matches).isGreaterThan(1000);
  }

  private static String text(Random random, String alphabet, int longest) {
    return random
        .ints(random.nextInt(longest + 1), 0, alphabet.length())
        .mapToObj(at -> alphabet.substring(at, at + 1))
        .collect(Collectors.joining());
  }
}
