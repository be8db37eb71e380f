package dev.mayfly.concurrency;

import static dev.mayfly.Lifetime.DEFAULT;
import static dev.mayfly.testing.Eventually.afterCollection;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import javax.cache.event.EventType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Invalidation by tag and by pattern. */
class TagsTest extends Rig {
  private static final Duration MINUTE = Duration.ofMinutes(1);

  private final Gate gate = gate();

  private Long slowly(String key) {
    gate.pass();
    return 1L;
  }

  @ParameterizedTest
  @EnumSource
  void writeReplacesAnEntrysTags(Write write) {
    var cache = open(PLAIN);
    write.arrange(cache.tagged("old"), KEY);

    write.call(cache.tagged("new"), KEY);

    assertThat(cache.invalidateTag("old")).isZero();
    assertThat(cache.invalidateTag("new")).isEqualTo(write.after == null ? 0 : 1);
    assertThat(cache.size()).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void loadCarriesItsViewsTags(Load load) {
    var cache = open(readThrough());
    load.call(cache.tagged("a").tagged("b"), KEY);
    load.call(cache.tagged("a"), NEIGHBOUR);

    assertThat(cache.invalidateTag("b")).isOne();
    assertThat(cache.containsKey(NEIGHBOUR)).isTrue();
    assertThat(cache.async().invalidateTag("a").join()).isOne();
  }

  @Test
  void untaggedWriteTakesTagsAway() {
    var cache = open(PLAIN);
    cache.tagged("t").put(KEY, 1L);
    cache.put(KEY, 2L);

    assertThat(cache.invalidateTag("t")).isZero();
    assertThat(cache.get(KEY)).isEqualTo(2);
  }

  @Test
  void refreshAndChangeOfDeadlineKeepTags() {
    var cache = open(PLAIN.withRefreshAfterWrite(MINUTE));
    cache.tagged("t", "u").put(KEY, 1L);
    cache.expire(KEY, Duration.ofHours(1));
    clock.advance(MINUTE);

    assertThat(cache.tagged("u").computeIfAbsent(KEY, DEFAULT, key -> 2L)).isEqualTo(2);
    assertThat(cache.invalidateTag("t")).isOne();
  }

  @Test
  void invalidationFiresRemovedAndCallsNoWriter() {
    var listener = new Recorder();
    var cache = open(writeThrough());
    cache.tagged("t").put(KEY, 1L);
    cache.put("user:1", 2L);
    cache.put("other", 3L);
    cache.registerCacheEntryListener(listener.listening(true));
    backend.onWrite = key -> Fault.ERROR.raise();

    assertThat(cache.invalidateTag("t")).isOne();
    assertThat(cache.invalidateMatching("user:*")).isOne();

    assertThat(listener.heard())
        .containsExactly(
            new Recorder.Heard(EventType.REMOVED, KEY, 1L, null),
            new Recorder.Heard(EventType.REMOVED, "user:1", 2L, null));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void invalidationOvertakesOnlyTheLoadsThatItSelects(boolean underClaims) {
    var cache = open(underClaims ? writeThrough() : PLAIN);
    List<Task> loads =
        List.of(
            gate.stop(() -> cache.tagged("t").computeIfAbsent(KEY, DEFAULT, this::slowly)),
            gate.stop(() -> cache.computeIfAbsent("user:1", DEFAULT, this::slowly)),
            gate.stop(() -> cache.tagged("u").computeIfAbsent("other", DEFAULT, this::slowly)));

    assertThat(cache.invalidateTag("t")).isZero();
    assertThat(cache.invalidateMatching("user:?")).isZero();
    gate.open();
    loads.forEach(Task::join);

    assertThat(cache.keys("*")).containsExactly("other");
  }

  @Test
  void callerWhoComesAfterAnInvalidationDoesNotGetTheOvertakenValue() {
    var cache = open(PLAIN).tagged("t");
    gate.stop(() -> cache.computeIfAbsent(KEY, DEFAULT, this::slowly));
    cache.invalidateTag("t");

    Task later =
        Task.start(() -> assertThat(cache.computeIfAbsent(KEY, DEFAULT, key -> 2L)).isEqualTo(2))
            .settled();
    gate.open();

    later.join();
  }

  @Test
  void callerWhoComesAfterAnInvalidationIsNotToldThatTheKeyHasNoValue() {
    var cache = open(readThrough()).tagged("t");
    backend.value = null;
    backend.onLoad = key -> gate.pass();
    gate.stop(() -> cache.get(KEY));
    backend.value = 2L;
    cache.invalidateTag("t");

    Task later = Task.start(() -> assertThat(cache.get(KEY)).isEqualTo(2)).settled();
    gate.open();

    later.join();
  }

  @Test
  void patternsMatchOnlyStrings() {
    var cache = open(MayflyConfiguration.of(Object.class, Long.class));
    List.<Object>of("12", "1[", "13", 12, 12L).forEach(key -> cache.put(key, 1L));

    assertThat(cache.keys("1[0-2]")).containsExactly("12");
    assertThat(cache.keys("1\\[")).containsExactly("1[");
    assertThat(cache.invalidateMatching("*")).isEqualTo(3);
    assertThat(cache.size()).isEqualTo(2);
  }

  @Test
  @Tag(HEAP)
  void patternOfManyStarsEnds() {
    var cache = open(PLAIN);
    cache.put("a".repeat(5000), 1L);

    assertThat(cache.keys("*a".repeat(500) + "b")).isEmpty();
  }

  @Test
  void inputPastTheLimitsIsRefused() {
    var cache = open(PLAIN);
    String[] many = IntStream.range(0, 65).mapToObj(String::valueOf).toArray(String[]::new);

    assertThatThrownBy(() -> cache.tagged(many)).hasMessageContainingAll("cache-1", "64 tags");
    assertThatThrownBy(() -> cache.tagged("x".repeat(257))).hasMessageContaining("256 characters");
    assertThatThrownBy(() -> cache.keys("x".repeat(1025))).hasMessageContaining("1024 characters");
  }

  enum End {
    EXPIRY,
    EVICTION,
    REMOVAL,
    OVERWRITE,
    CLEAR
  }

  @ParameterizedTest
  @EnumSource
  @Tag(HEAP)
  void tagGoesWithItsLastEntry(End end) {
    var cache = open(PLAIN.withMaxEntries(1).withExpireAfterWrite(TTL));
    var tag = new WeakReference<>(putWithNewTag(cache));

    switch (end) {
      case EXPIRY -> clock.advance(TTL);
      case EVICTION ->
          IntStream.range(0, 99).forEach(i -> cache.increment("k" + i / 9, 1, DEFAULT));
      case REMOVAL -> cache.remove(KEY);
      case OVERWRITE -> cache.put(KEY, 2L);
      case CLEAR -> cache.clear();
    }

    afterCollection("the tag is collected", () -> tag.get() == null);
  }

  private static String putWithNewTag(MayflyCache<String, Long> cache) {
    String tag = "t".repeat(2);
    cache.tagged(tag).put(KEY, 1L);
    return tag;
  }
}
