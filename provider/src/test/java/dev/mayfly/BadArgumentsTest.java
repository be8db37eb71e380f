package dev.mayfly;

import static dev.mayfly.ExpireOption.GT;
import static dev.mayfly.ExpireOption.LT;
import static dev.mayfly.ExpireOption.NX;
import static dev.mayfly.ExpireOption.XX;
import static dev.mayfly.Lifetime.FOREVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.testing.RecordingListener;
import dev.mayfly.testing.RecordingSource;
import dev.mayfly.testing.TestCaches;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.cache.processor.EntryProcessorException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Each test makes bad calls, and {@link #nothingHasChanged} then checks that they did no harm. */
final class BadArgumentsTest {
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final Map<String, Number> ENTRIES =
      Map.of("secret", 12345, "max", Long.MAX_VALUE, "min", Long.MIN_VALUE);

  @RegisterExtension final TestCaches caches = new TestCaches();
  private final RecordingSource<String, Number> source = new RecordingSource<>(key -> null);
  private final RecordingListener<String, Number> listener = new RecordingListener<>();
  private final MayflyCache<String, Number> cache =
      caches.create(
          source
              .behind(MayflyConfiguration.of(String.class, Number.class))
              .withReadThrough(false)
              .withStatistics(true));

  @BeforeEach
  void fill() {
    ENTRIES.forEach((key, value) -> cache.set(key, value, Lifetime.of(Duration.ofHours(1))));
    cache.registerCacheEntryListener(listener.synchronous());
    source.drain();
  }

  @AfterEach
  void nothingHasChanged() {
    assertThat(source.drain()).isEmpty();
    assertThat(listener.drain()).isEmpty();
    assertThat(cache.statistics().puts()).isEqualTo(ENTRIES.size());
    assertThat(cache.size()).isEqualTo(ENTRIES.size());
    assertThat(cache.getAll(ENTRIES.keySet())).isEqualTo(ENTRIES);
    assertThat(ENTRIES.keySet().stream().map(cache::ttl)).containsOnly(3600L);
  }

  private static void assertRefused(Class<? extends Exception> type, ThrowingCallable... calls) {
    assertThat(calls)
        .allSatisfy(
            call ->
                assertThatThrownBy(call)
                    .isInstanceOf(type)
                    .hasMessageContaining("'orders'")
                    .hasMessageNotContainingAny("secret", "12345"));
  }

  @Test
  void nullKeyIsRefused() {
    assertRefused(
        NullPointerException.class,
        () -> cache.expire(null, MINUTE),
        () -> cache.expireAt(null, Instant.MAX),
        () -> cache.persist(null),
        () -> cache.ttl(null),
        () -> cache.pttl(null),
        () -> cache.pexpireTime(null),
        () -> cache.set(null, 1, FOREVER),
        () -> cache.setIfAbsent(null, 1, FOREVER),
        () -> cache.setIfPresent(null, 1, FOREVER),
        () -> cache.getAndSet(null, 1, FOREVER),
        () -> cache.getAndExpire(null, FOREVER),
        () -> cache.increment(null, 1, FOREVER),
        () -> cache.computeIfAbsent(null, FOREVER, key -> 1));
  }

  @Test
  void anyOtherNullIsRefusedWhetherOrNotTheKeyExists() {
    for (String key : List.of("secret", "absent")) {
      assertRefused(
          NullPointerException.class,
          () -> cache.expire(key, null),
          () -> cache.expire(key, MINUTE, (ExpireOption[]) null),
          () -> cache.expire(key, MINUTE, XX, null),
          () -> cache.expireAt(key, null),
          () -> cache.set(key, null, FOREVER),
          () -> cache.set(key, 1, null),
          () -> cache.setIfAbsent(key, null, FOREVER),
          () -> cache.setIfAbsent(key, 1, null),
          () -> cache.setIfPresent(key, null, FOREVER),
          () -> cache.setIfPresent(key, 1, null),
          () -> cache.getAndSet(key, null, FOREVER),
          () -> cache.getAndSet(key, 1, null),
          () -> cache.getAndExpire(key, null),
          () -> cache.increment(key, 1, null),
          () -> cache.computeIfAbsent(key, null, unused -> 1),
          () -> cache.computeIfAbsent(key, FOREVER, null));
    }
  }

  @Test
  void bulkCallWithANullAtItsEndDoesNotStart() {
    Map<String, Number> entries = new LinkedHashMap<>(Map.of("secret", 1));
    entries.put("last", null);
    Set<String> keys = new LinkedHashSet<>(Arrays.asList("secret", null));

    assertRefused(
        NullPointerException.class,
        () -> cache.putAll(entries),
        () -> cache.getAll(keys),
        () -> cache.removeAll(keys),
        () -> cache.loadAll(keys, true, null),
        () ->
            cache.invokeAll(
                keys,
                (entry, arguments) -> {
                  entry.remove();
                  return null;
                }));
  }

  @Test
  void optionsThatExcludeEachOtherAreRefusedWhetherOrNotTheKeyExists() {
    for (String key : List.of("secret", "absent")) {
      assertRefused(
          IllegalArgumentException.class,
          () -> cache.expire(key, MINUTE, NX, XX),
          () -> cache.expire(key, MINUTE, NX, GT),
          () -> cache.expire(key, Duration.ZERO, LT, NX),
          () -> cache.expireAt(key, Instant.EPOCH, GT, LT));
    }
  }

  @Test
  void lifetimeMustBePositive() {
    for (Duration ttl : List.of(Duration.ZERO, Duration.ofNanos(-1))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> cache.set("secret", 1, Lifetime.of(ttl)))
          .withMessageContaining("must be positive");
    }
    assertThatNullPointerException().isThrownBy(() -> Lifetime.of(null));
    assertThatNullPointerException().isThrownBy(() -> Lifetime.until(null));
  }

  @Test
  void incrementRefusesWhatIsNotALong() {
    var text = caches.create(MayflyConfiguration.of(String.class, String.class));

    assertRefused(
        ClassCastException.class,
        () -> cache.increment("secret", 1, FOREVER),
        () -> text.increment("absent", 1, FOREVER));
    assertThat(text.size()).isZero();
  }

  @Test
  void incrementRefusesToPass64Bits() {
    assertRefused(
        ArithmeticException.class,
        () -> cache.increment("max", 1, FOREVER),
        () -> cache.increment("min", -1, FOREVER));
  }

  @Test
  @SuppressWarnings("unchecked") // Goes round the compiler, as frameworks do.
  void keyOrValueOfAnotherTypeIsRefused() {
    MayflyCache<Object, Object> untyped = cache.unwrap(MayflyCache.class);

    assertRefused(
        ClassCastException.class,
        () -> untyped.put(12345, 1),
        () -> untyped.put("max", "secret"),
        () -> untyped.putAll(Map.of("max", 1, "min", "secret")),
        () -> untyped.replace("secret", 12345, "secret"),
        () -> untyped.getAndSet("max", "secret", FOREVER),
        () -> untyped.increment(12345, 1, FOREVER),
        () -> untyped.computeIfAbsent("absent", FOREVER, key -> "secret"));
  }

  @Test
  void nullLifetimeFailsTheProcessor() {
    assertRefused(
        EntryProcessorException.class,
        () ->
            cache.invoke(
                "secret",
                (entry, arguments) -> {
                  entry.setValue(1);
                  entry.unwrap(MayflyEntry.class).setLifetime(null);
                  return null;
                }));
  }
}
