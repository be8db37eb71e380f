package dev.mayfly.comparison;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.benmanes.caffeine.jcache.configuration.CaffeineConfiguration;
import com.github.benmanes.caffeine.jcache.spi.CaffeineCachingProvider;
import dev.mayfly.comparison.Subject.Callbacks;
import dev.mayfly.testing.FunctionalPolicy;
import dev.mayfly.testing.TestCaches;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import javax.cache.configuration.CompleteConfiguration;
import javax.cache.configuration.Factory;
import javax.cache.expiry.AccessedExpiryPolicy;
import javax.cache.expiry.CreatedExpiryPolicy;
import javax.cache.expiry.Duration;
import javax.cache.expiry.EternalExpiryPolicy;
import javax.cache.expiry.ExpiryPolicy;
import javax.cache.expiry.ModifiedExpiryPolicy;
import javax.cache.expiry.TouchedExpiryPolicy;
import javax.cache.spi.CachingProvider;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Makes the same random calls on Mayfly and on Caffeine's JCache, under one fake clock. {@link
 * Subject} says what is compared, and why the rest is not.
 */
final class CaffeineComparisonTest {
  private static final long SEED = Long.getLong("seed", 107);
  private static final int STEPS = 1000;

  @RegisterExtension final TestCaches caches = new TestCaches();
  @AutoClose private final CachingProvider caffeineProvider = new CaffeineCachingProvider();

  static Stream<Arguments> setups() {
    Duration ttl = new Duration(SECONDS, 10);
    Map<String, Duration> custom =
        Map.of(
            "create", ttl, "update", new Duration(SECONDS, 4), "access", new Duration(SECONDS, 7));
    Stream<Named<Factory<ExpiryPolicy>>> policies =
        Stream.of(
            Named.of("eternal", EternalExpiryPolicy.factoryOf()),
            Named.of("created", CreatedExpiryPolicy.factoryOf(ttl)),
            Named.of("modified", ModifiedExpiryPolicy.factoryOf(ttl)),
            Named.of("accessed", AccessedExpiryPolicy.factoryOf(ttl)),
            Named.of("touched", TouchedExpiryPolicy.factoryOf(ttl)),
            Named.of("custom", () -> new FunctionalPolicy(custom::get)));
    return policies.flatMap(
        policy -> Stream.of(Callbacks.values()).map(callbacks -> Arguments.of(policy, callbacks)));
  }

  private CompleteConfiguration<String, Long> onFakeClock(
      CompleteConfiguration<String, Long> standard) {
    return new CaffeineConfiguration<>(standard)
        .setTickerFactory(() -> () -> MILLISECONDS.toNanos(caches.clock.millis()))
        .setExecutorFactory(() -> Runnable::run);
  }

  @ParameterizedTest
  @MethodSource("setups")
  void randomCallsGiveTheSameResultsEventsAndStatistics(
      Factory<ExpiryPolicy> policy, Callbacks callbacks) throws Exception {
    var caffeine =
        new Subject(caffeineProvider.getCacheManager(), this::onFakeClock, policy, callbacks);
    var mayfly = new Subject(caches.lazyManager(), standard -> standard, policy, callbacks);
    var random = new Random(SEED);
    var calls = new JCacheCalls(random);

    for (int step = 0; step < STEPS; step++) {
      // Whole half seconds, so that calls often come exactly at a deadline.
      caches.clock.advance(java.time.Duration.ofMillis(500L * random.nextInt(4)));
      JCacheCalls.Call call = calls.next();
      if (call.method().equals("clear")) {
        // JCache does not say whether a clearing reports the dead entries that it drops.
        mayfly.settle();
        caffeine.settle();
      }
      assertThat(mayfly.observe(call.action()))
          .as("step %d: %s(%s)", step, call.method(), call.arguments())
          .isEqualTo(caffeine.observe(call.action()));
    }
    mayfly.settle();
    caffeine.settle();
    for (String key : JCacheCalls.KEYS) {
      assertThat(mayfly.history(key)).isEqualTo(withExpiryBeforeReload(caffeine.history(key)));
    }
  }

  /**
   * When a load replaces a dead entry, Caffeine may report the new one's creation before the old
   * one's expiry. JCache asks for a key's events in the order in which they happened.
   */
  private static List<String> withExpiryBeforeReload(List<String> history) {
    List<String> ordered = new ArrayList<>(history);
    for (int i = 1; i + 1 < ordered.size(); i++) {
      String previous = ordered.get(i - 1);
      boolean stillExisted =
          previous.matches("(CREATED|UPDATED).*") && !previous.endsWith("" + Subject.SETTLED);
      if (stillExisted
          && ordered.get(i).startsWith("CREATED")
          && ordered.get(i + 1).startsWith("EXPIRED")) {
        Collections.swap(ordered, i, i + 1);
      }
    }
    return ordered;
  }
}
