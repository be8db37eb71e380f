package dev.mayfly;

import static dev.mayfly.testing.Eventually.eventually;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.testing.FakeClock;
import dev.mayfly.testing.TestCaches;
import java.time.InstantSource;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** When a call reads the clock, with {@code clock = exact} and with {@code clock = cached}. */
final class CachedClockTest {
  private static final Lifetime HOUR = Lifetime.of(ofHours(1));

  @RegisterExtension final TestCaches caches = new TestCaches();
  private final FakeClock clock = caches.clock;
  private final AtomicInteger readsByTheTest = new AtomicInteger();

  private MayflyCache<String, Long> cache(String kind) {
    Thread test = Thread.currentThread();
    InstantSource counting =
        () -> {
          if (Thread.currentThread().equals(test)) {
            readsByTheTest.incrementAndGet();
          }
          return clock.instant();
        };
    var properties = new Properties();
    properties.put("mayfly.time-source", counting);
    properties.put("mayfly.clock", kind);
    return MayflyCache.of(
        caches
            .provider
            .getCacheManager(null, null, properties)
            .createCache("orders", MayflyConfiguration.of(String.class, Long.class)));
  }

  private int clockReadsOfAHit(MayflyCache<String, Long> cache, String key) {
    readsByTheTest.set(0);
    assertThat(cache.get(key)).isNotNull();
    return readsByTheTest.get();
  }

  /** Returns a cache whose entry "far" is read without the clock. */
  private MayflyCache<String, Long> warmCache() {
    var cache = cache("cached");
    cache.set("far", 1L, HOUR);
    eventually("a far deadline needs no clock", () -> clockReadsOfAHit(cache, "far") == 0);
    return cache;
  }

  @Test
  void exactClockIsReadOnceForADeadlineAndNotAtAllWithoutOne() {
    var cache = cache("exact");
    cache.set("timed", 1L, HOUR);
    cache.put("eternal", 1L);

    assertThat(clockReadsOfAHit(cache, "timed")).isEqualTo(1);
    assertThat(clockReadsOfAHit(cache, "eternal")).isZero();
  }

  @Test
  void cachedClockIsExactNearADeadline() {
    var cache = warmCache();
    cache.set("near", 1L, Lifetime.of(ofMillis(100)));

    clock.advance(ofMillis(99));
    assertThat(clockReadsOfAHit(cache, "near")).isEqualTo(1);
    clock.advance(ofMillis(1));
    assertThat(cache.get("near")).isNull();
  }

  @Test
  void cachedClockIsExactAgainOnceAFarDeadlineHasComeNear() {
    var cache = warmCache();

    clock.advance(ofHours(1).minusMillis(1));
    eventually("a near deadline needs the clock", () -> clockReadsOfAHit(cache, "far") == 1);
    clock.advance(ofMillis(1));

    assertThat(cache.get("far")).isNull();
  }

  @Test
  void cachedClockStillSetsAndReportsDeadlinesExactly() {
    var cache = warmCache();
    clock.advance(ofMillis(7));

    cache.set("later", 1L, HOUR);

    assertThat(cache.pexpireTime("later")).isEqualTo(clock.millis() + ofHours(1).toMillis());
    assertThat(cache.pttl("far")).isEqualTo(ofHours(1).toMillis() - 7);
    assertThat(cache.expireAt("far", clock.instant())).isTrue();
    assertThat(cache.get("far")).isNull();
  }
}
