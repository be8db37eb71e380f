package dev.mayfly.concurrency;

import static dev.mayfly.Lifetime.DEFAULT;
import static dev.mayfly.concurrency.Backend.LOADED;
import static dev.mayfly.testing.Eventually.eventually;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.MayflyConfiguration.RefreshBy;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.cache.event.EventType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Refresh-ahead, and the jitter of lifetimes. */
class RefreshTest extends Rig {
  private static final Duration MINUTE = Duration.ofMinutes(1);

  /** Every call that brings a function. */
  enum Compute {
    BLOCKING,
    BULK,
    ASYNC,
    ASYNC_BULK;

    Long call(MayflyCache<String, Long> cache, Function<String, Long> source) {
      Function<Set<String>, Map<String, Long>> bulk =
          keys -> Collections.singletonMap(KEY, source.apply(KEY));
      var async = cache.async();
      return switch (this) {
        case BLOCKING -> cache.computeIfAbsent(KEY, DEFAULT, source);
        case BULK -> cache.computeAllIfAbsent(Set.of(KEY), DEFAULT, bulk).get(KEY);
        case ASYNC ->
            async.computeIfAbsent(KEY, DEFAULT, key -> completedFuture(source.apply(key))).join();
        case ASYNC_BULK ->
            async
                .computeAllIfAbsent(Set.of(KEY), DEFAULT, keys -> completedFuture(bulk.apply(keys)))
                .join()
                .get(KEY);
      };
    }
  }

  private final Gate gate = gate();

  /** Opens a cache whose one entry, 1, has just become due. */
  private MayflyCache<String, Long> due(MayflyConfiguration<String, Long> configuration) {
    var cache = open(configuration.withExpireAfterWrite(HOUR).withRefreshAfterWrite(MINUTE));
    cache.put(KEY, 1L);
    clock.advance(MINUTE);
    return cache;
  }

  private static Long never(String key) {
    throw new AssertionError("The source was asked.");
  }

  private static Long down(String key) {
    throw new IllegalStateException("The database is down.");
  }

  private Long slowly(Long value) {
    gate.pass();
    return value;
  }

  @Test
  void loaderRefreshesOnceInTheBackgroundWhileReadersGetTheOldValue() {
    var listener = new Recorder();
    var cache = due(readThrough());
    cache.registerCacheEntryListener(listener.listening(true));
    backend.onLoad = key -> gate.pass();

    assertThat(cache.get(KEY)).isEqualTo(1);
    gate.awaitArrivals(1);
    assertThat(cache.getAll(Set.of(KEY))).containsEntry(KEY, 1L);
    assertThat(cache.async().get(KEY).join()).isEqualTo(1);
    gate.open();

    listener.await(1);
    assertThat(listener.heard())
        .containsExactly(new Recorder.Heard(EventType.UPDATED, KEY, 1L, LOADED));
    assertThat(cache.get(KEY)).isEqualTo(LOADED);
    assertThat(backend.loads).hasValue(1);
    assertThat(cache.statistics().refreshes()).isOne();
  }

  @ParameterizedTest
  @EnumSource
  void oneCallerRunsItsFunctionWhileOthersGetTheOldValue(Compute compute) {
    var cache = due(PLAIN);

    Task refreshing =
        gate.stop(() -> assertThat(compute.call(cache, key -> slowly(2L))).isEqualTo(2));
    assertThat(compute.call(cache, RefreshTest::never)).isEqualTo(1);
    gate.open();
    refreshing.join();

    clock.advance(MINUTE.minusMillis(1));
    assertThat(compute.call(cache, RefreshTest::never)).isEqualTo(2);
    clock.advance(Duration.ofMillis(1));
    assertThat(compute.call(cache, key -> 3L)).isEqualTo(3);
  }

  @ParameterizedTest
  @EnumSource
  void functionRefreshesInTheBackgroundIfAsked(Compute compute) {
    var cache = due(PLAIN.withRefreshBy(RefreshBy.BACKGROUND));

    assertThat(compute.call(cache, key -> 2L)).isEqualTo(1);

    eventually("the entry is refreshed", () -> cache.get(KEY) == 2);
  }

  @Test
  void loaderRefreshesOnTheCallersThreadIfAsked() {
    assertThat(due(readThrough().withRefreshBy(RefreshBy.CALLER)).get(KEY)).isEqualTo(LOADED);
  }

  @ParameterizedTest
  @EnumSource
  void failedRefreshGivesTheOldValueAndIsTriedAgainLaterEachTime(Compute compute) {
    var cache = due(PLAIN);

    for (long pause : new long[] {100, 200, 400}) {
      assertThat(compute.call(cache, RefreshTest::down)).isEqualTo(1);
      clock.advance(Duration.ofMillis(pause - 1));
      assertThat(compute.call(cache, RefreshTest::never)).isEqualTo(1);
      clock.advance(Duration.ofMillis(1));
    }

    assertThat(cache.statistics().failedLoads()).isEqualTo(3);
    assertThat(compute.call(cache, key -> 2L)).isEqualTo(2);
  }

  @ParameterizedTest
  @EnumSource
  @Tag(HEAP)
  void deadlineStaysHardWhileARefreshFails(Compute compute) {
    var cache = due(PLAIN);
    Function<String, Long> slowFailure =
        key -> {
          clock.advance(HOUR);
          return down(key);
        };

    assertThatThrownBy(() -> compute.call(cache, slowFailure)).hasMessageContaining("is down");
    assertThat(cache.containsKey(KEY)).isFalse();
  }

  @ParameterizedTest
  @EnumSource
  void nullResultDropsTheEntry(Compute compute) {
    var cache = due(writeThrough());
    backend.onWrite = RefreshTest::never;

    assertThat(compute.call(cache, key -> null)).isNull();
    assertThat(cache.containsKey(KEY)).isFalse();
  }

  @ParameterizedTest
  @MethodSource("dev.mayfly.concurrency.SlowLoadTest#unconditionalWrites")
  void writeOvertakesARefresh(Write write) {
    var cache = due(PLAIN);
    Task refreshing = gate.stop(() -> cache.computeIfAbsent(KEY, DEFAULT, key -> slowly(9L)));

    write.call(cache, KEY);
    gate.open();
    refreshing.join();

    assertThat(cache.get(KEY)).isEqualTo(write.after);
  }

  @Test
  @Tag(HEAP)
  void refreshGivesANewLifetimeEvenIfOtherUpdatesDoNot() {
    var cache = open(PLAIN.withExpireAfterCreate(HOUR).withRefreshAfterWrite(MINUTE));
    cache.put(KEY, 1L);
    clock.advance(MINUTE);

    cache.computeIfAbsent(KEY, DEFAULT, key -> 2L);

    assertThat(cache.pttl(KEY)).isEqualTo(HOUR.toMillis());
  }

  @Test
  void shareIsOfEachEntrysOwnLifetime() {
    var cache = open(PLAIN.withRefreshAfterFraction(0.8));
    cache.set(KEY, 1L, Lifetime.of(MINUTE.multipliedBy(10)));
    cache.set(NEIGHBOUR, 1L, Lifetime.of(HOUR));
    cache.put("eternal", 1L);

    clock.advance(MINUTE.multipliedBy(7));
    assertThat(cache.computeIfAbsent(KEY, DEFAULT, RefreshTest::never)).isEqualTo(1);
    clock.advance(MINUTE);
    assertThat(cache.computeIfAbsent(KEY, DEFAULT, key -> 2L)).isEqualTo(2);

    assertThat(cache.computeIfAbsent(NEIGHBOUR, DEFAULT, RefreshTest::never)).isEqualTo(1);
    assertThat(cache.computeIfAbsent("eternal", DEFAULT, RefreshTest::never)).isEqualTo(1);
    assertThat(cache.pttl(KEY)).as("an entry with a deadline keeps one").isPositive();
  }

  @Test
  @Tag(HEAP)
  void backgroundRefreshesThatDoNotFitAreSkipped() {
    var cache = open(readThrough().withRefreshAfterWrite(MINUTE));
    List<String> keys = IntStream.range(0, 100).mapToObj(String::valueOf).toList();
    keys.forEach(key -> cache.put(key, 1L));
    clock.advance(MINUTE);
    backend.onLoad = key -> gate.pass();

    assertThat(keys).allMatch(key -> cache.get(key) == 1);
    gate.awaitArrivals(16);
    gate.open();
    eventually("those refreshes end", () -> cache.statistics().refreshes() == 16);
    assertThat(backend.loads).hasValue(16);

    eventually(
        "later reads refresh the rest",
        () -> keys.stream().filter(key -> cache.get(key) == 1).count() == 0);
  }

  @Test
  @Tag(HEAP)
  void jitterShortensConfiguredLifetimesAndNoOthers() {
    var cache = open(PLAIN.withExpireAfterWrite(HOUR).withJitter(0.1));
    List<String> keys = IntStream.range(0, 200).mapToObj(String::valueOf).toList();
    keys.subList(0, 100).forEach(key -> cache.computeIfAbsent(key, DEFAULT, absent -> 1L));
    cache.putAll(keys.stream().skip(100).collect(Collectors.toMap(key -> key, key -> 1L)));
    cache.set(KEY, 1L, Lifetime.of(HOUR));

    List<Long> lifetimes = keys.stream().map(cache::pttl).toList();

    assertThat(lifetimes).allMatch(millis -> millis >= 3_240_000 && millis <= 3_600_000);
    assertThat(Set.copyOf(lifetimes)).hasSizeGreaterThan(180);
    assertThat(cache.pttl(KEY)).isEqualTo(HOUR.toMillis());
  }

  @Test
  void entriesThatFailTogetherWaitNoLongerThanOneWould() {
    var cache = due(PLAIN);
    Map<String, Long> ones =
        IntStream.range(0, 20).boxed().collect(Collectors.toMap(String::valueOf, i -> 1L));
    cache.putAll(ones);
    clock.advance(MINUTE);
    assertThat(cache.computeAllIfAbsent(ones.keySet(), DEFAULT, keys -> Map.of(KEY, down(KEY))))
        .isEqualTo(ones);

    clock.advance(Duration.ofMillis(100));

    assertThat(ones.keySet()).allMatch(key -> cache.computeIfAbsent(key, DEFAULT, due -> 2L) == 2);
  }

  @Test
  @Tag(HEAP)
  void refreshThatAFullCacheRefusesWaitsLikeOneThatFailed() {
    var cache =
        due(
            readThrough()
                .withRefreshBy(RefreshBy.CALLER)
                .withMaxWeight(LOADED, (key, value) -> value.intValue())
                .withEviction(false));
    cache.put("other", 1L);

    assertThat(List.of(cache.get(KEY), cache.get(KEY))).containsOnly(1L);
    assertThat(backend.loads).hasValue(1);
  }
}
