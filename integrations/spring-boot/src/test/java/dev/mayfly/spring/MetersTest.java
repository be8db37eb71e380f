package dev.mayfly.spring;

import static dev.mayfly.spring.Contexts.cache;
import static dev.mayfly.spring.Contexts.configuration;
import static dev.mayfly.spring.Contexts.nativeCache;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;
import static org.assertj.core.api.Assertions.within;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.testing.RedisServer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.search.Search;
import java.time.Duration;
import java.util.List;
import javax.cache.CacheManager;
import javax.cache.configuration.MutableConfiguration;
import org.assertj.core.util.Lists;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.cache.autoconfigure.metrics.CacheMetricsAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.CompositeMeterRegistryAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.MetricsAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.export.simple.SimpleMetricsExportAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.Cache;
import org.springframework.context.ApplicationContext;

final class MetersTest {
  private final ApplicationContextRunner runner =
      Contexts.starter()
          .withConfiguration(
              AutoConfigurations.of(
                  MetricsAutoConfiguration.class,
                  SimpleMetricsExportAutoConfiguration.class,
                  CompositeMeterRegistryAutoConfiguration.class,
                  CacheMetricsAutoConfiguration.class));

  @ParameterizedTest
  @ValueSource(strings = {"listed:early", "books:by-isbn", "a,b=\"c\"*?\n", "böcker"})
  void cacheIsMeteredWhateverItsNameAndWheneverItIsCreated(String name) {
    runner
        .withPropertyValues("spring.cache.cache-names=listed:early")
        .run(
            context -> {
              Cache cache = cache(context, name);
              for (int key = 0; key < 7; key++) {
                cache.put(key, "Dune");
              }
              cache.get(0);
              cache.get(0);
              cache.get(-1);
              cache.evict(0);
              nativeCache(context, name).expire(1, Duration.ZERO);

              assertThat(value(meters(context, name).tag("result", "hit"))).isEqualTo(2);
              assertThat(value(meters(context, name).tag("result", "miss"))).isEqualTo(1);
              assertThat(value(meters(context, name).name("cache.puts"))).isEqualTo(7);
              assertThat(value(meters(context, name).name("cache.removals"))).isEqualTo(1);
              assertThat(value(meters(context, name).name("cache.expirations"))).isEqualTo(1);
              assertThat(value(meters(context, name).name("cache.size"))).isEqualTo(5);
            });
  }

  @Test
  void cacheCreatedThroughJCacheIsMetered() {
    runner
        .withPropertyValues("mayfly.defaults.max-entries=1")
        .run(
            context -> {
              javax.cache.Cache<Integer, String> cache =
                  context
                      .getBean(CacheManager.class)
                      .createCache("b", new MutableConfiguration<>());

              cache.put(1, "Dune");
              cache.put(2, "Emma");

              assertThat(value(meters(context, "b").name("cache.evictions"))).isEqualTo(1);
            });
  }

  @Test
  void loadsAndTheirFailuresAreMetered() {
    runner.run(
        context -> {
          var cache = nativeCache(context, "books");
          cache.computeIfAbsent(1, Lifetime.DEFAULT, key -> "Dune");
          cache.computeIfAbsent(2, Lifetime.DEFAULT, key -> "Emma");
          assertThatException()
              .isThrownBy(
                  () -> cache.computeIfAbsent(3, Lifetime.DEFAULT, key -> List.of().get(0)));

          assertThat(value(meters(context, "books").tag("result", "success"))).isEqualTo(2);
          assertThat(value(meters(context, "books").tag("result", "failure"))).isEqualTo(1);
          assertThat(value(meters(context, "books").name("cache.load.duration")))
              .isCloseTo(cache.statistics().totalLoadTime().toNanos() / 1e9, within(1e-9));
        });
  }

  @Test
  void declaredCacheTakesItsTypesFromTheCode() {
    runner
        .withPropertyValues("mayfly.caches.books.max-entries=5")
        .run(
            context -> {
              var typed = MayflyConfiguration.of(Integer.class, String.class);
              assertThat(context.getBean(MayflyCacheManager.class).getCacheNames())
                  .contains("books");

              context.getBean(CacheManager.class).createCache("books", typed).put(1, "Dune");

              assertThat(configuration(context, "books").getValueType()).isEqualTo(String.class);
              assertThat(configuration(context, "books").getMaxEntries()).hasValue(5);
              assertThat(value(meters(context, "books").name("cache.puts"))).isEqualTo(1);
            });
  }

  @Test
  void scrapeNeedsNoAnswerFromRedis() {
    try (RedisServer server = RedisServer.start()) {
      runner
          .withPropertyValues("mayfly.defaults.store=redis", "mayfly.redis.uri=" + server.uri())
          .run(
              context -> {
                cache(context, "books").put(1, "Dune");
                server.kill();

                assertThat(meters(context, "books").meters())
                    .flatMap(meter -> Lists.newArrayList(meter.measure()))
                    .isNotEmpty()
                    .allSatisfy(reading -> assertThat(reading.getValue()).isFinite());
                assertThat(meters(context, "books").name("cache.size").meters()).isEmpty();
              });
    }
  }

  @Test
  void destroyedCacheLosesItsMeters() {
    runner.run(
        context -> {
          cache(context, "books").put(1, "Dune");

          context.getBean(CacheManager.class).destroyCache("books");

          assertThat(meters(context, "books").meters()).isEmpty();
        });
  }

  @Test
  void metersFollowACacheThatIsClosedAndOpenedAgain() {
    runner.run(
        context -> {
          nativeCache(context, "books").close();
          assertThat(value(meters(context, "books").name("cache.puts"))).isZero();

          cache(context, "books").put(1, "Dune");

          assertThat(value(meters(context, "books").name("cache.puts"))).isEqualTo(1);
        });
  }

  @Test
  void statisticsStayOffWithoutARegistryOrWhenTurnedOff() {
    Contexts.starter()
        .run(context -> assertThat(configuration(context, "b").isStatisticsEnabled()).isFalse());
    runner
        .withPropertyValues("mayfly.defaults.statistics=false")
        .run(context -> assertThat(configuration(context, "b").isStatisticsEnabled()).isFalse());
  }

  private static Search meters(ApplicationContext context, String cache) {
    return Search.in(context.getBean(MeterRegistry.class)).tag("cache", cache);
  }

  private static double value(Search search) {
    assertThat(search.meters()).hasSize(1);
    return search.meter().measure().iterator().next().getValue();
  }
}
