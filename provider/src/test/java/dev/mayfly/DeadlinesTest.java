package dev.mayfly;

import static dev.mayfly.ExpireOption.GT;
import static dev.mayfly.ExpireOption.LT;
import static dev.mayfly.MayflyCache.NO_DEADLINE;
import static dev.mayfly.MayflyCache.NO_KEY;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Named.named;

import dev.mayfly.testing.FakeClock;
import dev.mayfly.testing.RecordingListener;
import dev.mayfly.testing.TestCaches;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.cache.Cache;
import javax.cache.expiry.AccessedExpiryPolicy;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A deadline to the millisecond: when it ends an entry, how it rounds, and what may move it. */
final class DeadlinesTest {
  private static final MayflyConfiguration<String, Long> PLAIN =
      MayflyConfiguration.of(String.class, Long.class);
  private static final Duration MINUTE = ofMinutes(1);
  private static final long LAST_DEADLINE = (1L << 48) - 2;

  @RegisterExtension final TestCaches caches = new TestCaches();
  private final FakeClock clock = caches.clock;
  private final MayflyCache<String, Long> cache = caches.create(PLAIN);
  private final MayflyCache<String, Long> sliding =
      caches.create(PLAIN.withExpireAfterAccess(ofMinutes(30)));

  private static MayflyEntry<?, ?> unwrap(Cache.Entry<String, Long> entry) {
    return entry.unwrap(MayflyEntry.class);
  }

  @Test
  void entryIsDeadFromItsDeadlineOn() {
    cache.set("k", 1L, Lifetime.of(ofMillis(100)));

    clock.advance(ofMillis(99));
    assertThat(cache.get("k")).isEqualTo(1);
    assertThat(cache.pttl("k")).isEqualTo(1);
    clock.advance(ofMillis(1));
    assertThat(cache.get("k")).isNull();
  }

  @Test
  void deadlineOfThisVeryMillisecondHasPassed() {
    cache.put("a", 1L);
    cache.expireAt("a", clock.instant());
    cache.set("b", 1L, Lifetime.until(clock.instant()));

    assertThat(cache.size()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"1, 0", "499, 0", "500, 1", "1000, 1", "1499, 1", "1500, 2"})
  void ttlRoundsToTheNearestSecondWithHalvesUp(long millis, long seconds) {
    cache.set("k", 1L, Lifetime.of(ofMillis(millis)));

    assertThat(cache.ttl("k")).isEqualTo(seconds);
    assertThat(cache.pttl("k")).isEqualTo(millis);
    assertThat(cache.pexpireTime("k")).isEqualTo(clock.millis() + millis);
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "1000000, 1", "1000001, 2"})
  void fractionOfAMillisecondRoundsUp(long nanos, long millis) {
    cache.set("set", 1L, Lifetime.of(ofNanos(nanos)));
    cache.put("expired", 1L);
    cache.expire("expired", ofNanos(nanos));

    assertThat(cache.pttl("set")).isEqualTo(millis);
    assertThat(cache.pttl("expired")).isEqualTo(millis);
  }

  @Test
  void lifetimeCountsFromWhenItIsApplied() {
    Lifetime minute = Lifetime.of(MINUTE);
    clock.advance(ofSeconds(10));

    cache.computeIfAbsent(
        "k",
        minute,
        key -> {
          clock.advance(ofMinutes(5));
          return 1L;
        });

    assertThat(cache.ttl("k")).isEqualTo(60);
  }

  @Test
  void equalDeadlineIsNeitherGreaterNorLess() {
    cache.set("k", 1L, Lifetime.of(MINUTE));

    assertThat(cache.expire("k", MINUTE, GT)).isFalse();
    assertThat(cache.expire("k", MINUTE, LT)).isFalse();
    assertThat(cache.expire("k", MINUTE.plusMillis(1), GT)).isTrue();
    assertThat(cache.expire("k", MINUTE, LT)).isTrue();
  }

  @Test
  void hugeLifetimesSaturateAsOrdinaryDeadlines() {
    Duration longest = ChronoUnit.FOREVER.getDuration();
    cache.putAll(Map.of("a", 1L, "b", 1L));
    cache.expire("a", longest);
    cache.expireAt("b", Instant.MAX);
    cache.set("c", 1L, Lifetime.of(longest));
    cache.set("d", 1L, Lifetime.of(ofMillis(Long.MAX_VALUE)));
    cache.set("e", 1L, Lifetime.until(Instant.MAX));
    var configured = caches.create(PLAIN.withExpireAfterWrite(longest));
    configured.put("f", 1L);

    assertThat(Stream.of("a", "b", "c", "d", "e").map(cache::pexpireTime))
        .containsOnly(LAST_DEADLINE);
    assertThat(configured.pexpireTime("f")).isEqualTo(LAST_DEADLINE);
    assertThat(cache.persist("a")).isTrue();
  }

  @Test
  void hugelyNegativeTimesHavePassed() {
    cache.putAll(Map.of("a", 1L, "b", 1L, "c", 1L, "d", 1L));

    cache.expire("a", ofSeconds(Long.MIN_VALUE));
    cache.expire("b", ofNanos(-1));
    cache.expireAt("c", Instant.MIN);
    cache.set("d", 2L, Lifetime.until(Instant.MIN));

    assertThat(cache.size()).isZero();
  }

  @Test
  void readsKeepAnEntryAliveUnderAccessExpiry() {
    sliding.put("k", 1L);
    for (int i = 0; i < 5; i++) {
      clock.advance(ofMinutes(29));
      assertThat(sliding.get("k")).isEqualTo(1);
    }

    clock.advance(ofMinutes(30));
    assertThat(sliding.get("k")).isNull();
  }

  static Stream<Named<Consumer<MayflyCache<String, Long>>>> waysToSetAMinute() {
    Lifetime minute = Lifetime.of(MINUTE);
    return Stream.of(
        named("expire", c -> c.expire("k", MINUTE)),
        named("expireAt", c -> c.expireAt("k", FakeClock.START.plus(MINUTE))),
        named("set", c -> c.set("k", 1L, minute)),
        named("setIfPresent", c -> c.setIfPresent("k", 1L, minute)),
        named("getAndExpire", c -> c.getAndExpire("k", minute)),
        named("setLifetime", c -> c.invoke("k", (entry, arguments) -> give(entry, minute))),
        named("increment", afterRemoval(c -> c.increment("k", 1, minute))),
        named("computeIfAbsent", afterRemoval(c -> c.computeIfAbsent("k", minute, key -> 1L))));
  }

  private static Consumer<MayflyCache<String, Long>> afterRemoval(
      Consumer<MayflyCache<String, Long>> creation) {
    return c -> {
      c.remove("k");
      creation.accept(c);
    };
  }

  private static Optional<Instant> give(Cache.Entry<String, Long> entry, Lifetime lifetime) {
    unwrap(entry).setLifetime(lifetime);
    return unwrap(entry).deadline();
  }

  @ParameterizedTest
  @MethodSource("waysToSetAMinute")
  void accessExpiryCannotStretchAnExplicitDeadline(Consumer<MayflyCache<String, Long>> way) {
    sliding.put("k", 1L);
    way.accept(sliding);
    clock.advance(ofSeconds(59));

    assertThat(sliding.get("k")).isEqualTo(1);
    sliding.set("k", 2L, Lifetime.KEEP);
    sliding.increment("k", 1, Lifetime.DEFAULT);
    assertThat(sliding.getAll(Set.of("k"))).containsEntry("k", 3L);
    clock.advance(ofSeconds(1));

    assertThat(sliding.get("k")).isNull();
  }

  @Test
  void accessExpiryCannotUndoPersist() {
    sliding.put("k", 1L);
    sliding.persist("k");

    assertThat(sliding.get("k")).isEqualTo(1);
    assertThat(sliding.ttl("k")).isEqualTo(NO_DEADLINE);
  }

  @Test
  void refusedExpireLeavesTheDeadlineSliding() {
    sliding.put("k", 1L);
    assertThat(sliding.expire("k", MINUTE, GT)).isFalse();
    clock.advance(MINUTE);

    sliding.get("k");

    assertThat(sliding.ttl("k")).isEqualTo(1800);
  }

  @Test
  void putHandsAnExplicitDeadlineBackToThePolicy() {
    sliding.set("k", 1L, Lifetime.of(MINUTE));
    sliding.put("k", 2L);
    clock.advance(MINUTE);

    assertThat(sliding.get("k")).isEqualTo(2);
    assertThat(sliding.ttl("k")).isEqualTo(1800);
  }

  @Test
  void putUnderAPolicyThatIgnoresUpdatesLeavesADeadlineExplicit() {
    var accessed =
        caches.create(
            PLAIN.withExpiryPolicy(
                AccessedExpiryPolicy.factoryOf(javax.cache.expiry.Duration.ONE_HOUR)));
    accessed.set("k", 1L, Lifetime.of(MINUTE));

    accessed.put("k", 2L);

    assertThat(accessed.get("k")).isEqualTo(2);
    assertThat(accessed.ttl("k")).isEqualTo(60);
  }

  @Test
  void entryCreatedAfterAnExplicitOneSlidesAgain() {
    sliding.set("k", 1L, Lifetime.of(MINUTE));
    clock.advance(MINUTE);
    sliding.putIfAbsent("k", 2L);
    clock.advance(MINUTE);

    sliding.get("k");

    assertThat(sliding.ttl("k")).isEqualTo(1800);
  }

  @Test
  void lifetimeFunctionDecidesEachEntryUnlessTheCallerDoes() {
    var perEntry =
        caches.create(
            PLAIN.withLifetime(
                (key, value) -> value > 0 ? Lifetime.of(ofSeconds(value)) : Lifetime.DEFAULT));

    perEntry.putAll(Map.of("a", 10L, "b", 20L, "c", 0L));
    perEntry.set("d", 10L, Lifetime.of(MINUTE));

    assertThat(Stream.of("a", "b", "c", "d").map(perEntry::ttl))
        .containsExactly(10L, 20L, NO_DEADLINE, 60L);
  }

  @Test
  void processorSeesTheDeadlineThatItHasSet() {
    cache.put("k", 1L);

    Optional<Instant> live = cache.invoke("k", (entry, a) -> give(entry, Lifetime.of(MINUTE)));
    Optional<Instant> absent = cache.invoke("none", (entry, a) -> give(entry, Lifetime.of(MINUTE)));

    assertThat(live).contains(clock.instant().plus(MINUTE));
    assertThat(absent).isEmpty();
    assertThat(cache.ttl("none")).isEqualTo(NO_KEY);
  }

  @Test
  void iteratedEntryShowsItsDeadlineButCannotChangeIt() {
    sliding.put("k", 1L);
    clock.advance(MINUTE);

    MayflyEntry<?, ?> entry = unwrap(sliding.iterator().next());

    assertThat(entry.deadline()).contains(clock.instant().plus(ofMinutes(30)));
    assertThatIllegalStateException().isThrownBy(() -> entry.setLifetime(Lifetime.FOREVER));
  }

  @Test
  void iteratorSkipsEntriesThatDieWhileItRuns() {
    for (long i = 0; i < 100; i++) {
      cache.set("k" + i, i, Lifetime.of(MINUTE));
    }
    List<String> seen = new ArrayList<>();

    for (Cache.Entry<String, Long> entry : cache) {
      seen.add(entry.getKey());
      clock.advance(MINUTE);
    }

    assertThat(seen).hasSize(1);
  }

  @Test
  void entryDoesNotDieMidwayThroughAProcessor() {
    cache.set("k", 1L, Lifetime.of(MINUTE));
    var listener = new RecordingListener<String, Long>();
    cache.registerCacheEntryListener(listener.synchronous());

    cache.invoke(
        "k",
        (entry, arguments) -> {
          clock.advance(ofMinutes(2));
          entry.setValue(entry.getValue() + 1);
          return give(entry, Lifetime.of(MINUTE));
        });

    assertThat(cache.ttl("k")).isEqualTo(60);
    assertThat(listener.drain()).containsExactly("UPDATED k=1>2");
  }
}
