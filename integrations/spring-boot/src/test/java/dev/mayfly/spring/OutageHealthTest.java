package dev.mayfly.spring;

import static dev.mayfly.spring.Contexts.nativeCache;
import static dev.mayfly.spring.Contexts.starter;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.MayflyConfiguration.OnOutage;
import dev.mayfly.MayflyConfiguration.StoreType;
import dev.mayfly.testing.Eventually;
import dev.mayfly.testing.RedisServer;
import javax.cache.CacheManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.health.actuate.endpoint.HealthEndpoint;
import org.springframework.boot.health.autoconfigure.actuate.endpoint.HealthEndpointAutoConfiguration;
import org.springframework.boot.health.autoconfigure.contributor.HealthContributorAutoConfiguration;
import org.springframework.boot.health.autoconfigure.registry.HealthContributorRegistryAutoConfiguration;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

final class OutageHealthTest {
  private final ApplicationContextRunner runner =
      starter()
          .withConfiguration(
              AutoConfigurations.of(
                  HealthContributorAutoConfiguration.class,
                  HealthContributorRegistryAutoConfiguration.class,
                  HealthEndpointAutoConfiguration.class));

  @ParameterizedTest
  @CsvSource({"none, DEGRADED, UP", "fail, DOWN, DOWN"})
  void outageShowsUntilTheServerIsBack(String onOutage, String mayflys, String overall) {
    try (RedisServer server = RedisServer.start()) {
      runner
          .withPropertyValues(
              "mayfly.redis.uri=" + server.uri(),
              "mayfly.redis.timeout=1s",
              "mayfly.caches.books.store=redis",
              "mayfly.caches.books.on-outage=" + onOutage)
          .run(
              context -> {
                awaitStatus(context, "UP");

                server.kill();
                awaitStatus(context, mayflys);
                assertThat(context.getBean(HealthEndpoint.class).health().getStatus().getCode())
                    .isEqualTo(overall);
                assertThat(
                        context
                            .getBean("mayflyHealthIndicator", HealthIndicator.class)
                            .health()
                            .getDetails()
                            .toString())
                    .contains("books");

                server.restart();
                awaitStatus(context, "UP");
              });
    }
  }

  @Test
  void cacheWhoseCodeHandlesFailuresOnlyDegrades() {
    var code = MayflyConfiguration.of(Object.class, Object.class).withOnOutage(OnOutage.FAIL);
    try (RedisServer server = RedisServer.start()) {
      runner
          .withPropertyValues("mayfly.redis.uri=" + server.uri(), "mayfly.redis.timeout=1s")
          .run(
              context -> {
                context
                    .getBean(CacheManager.class)
                    .createCache("books", code.withStore(StoreType.REDIS));

                server.kill();

                awaitStatus(context, "DEGRADED");
              });
    }
  }

  @Test
  void cacheThatBroadcastsFailsNoCallerAndSoOnlyDegrades() {
    runner
        .withPropertyValues(
            "mayfly.redis.uri=redis://" + RedisServer.HOST + ":" + RedisServer.freePort(),
            "mayfly.redis.timeout=200ms",
            "mayfly.defaults.on-outage=fail",
            "mayfly.caches.books.broadcast=true")
        .run(context -> awaitStatus(context, "DEGRADED"));
  }

  @Test
  void indicatorCanBeTurnedOff() {
    runner
        .withPropertyValues("management.health.mayfly.enabled=false")
        .run(it -> assertThat(it.getBean(HealthEndpoint.class).healthForPath("mayfly")).isNull());
  }

  private static void awaitStatus(ApplicationContext context, String status) {
    HealthEndpoint endpoint = context.getBean(HealthEndpoint.class);
    Eventually.eventually(
        "the status is " + status,
        () -> {
          var unused = catchThrowable(() -> nativeCache(context, "books").get(1));
          return endpoint.healthForPath("mayfly").getStatus().getCode().equals(status);
        });
  }
}
