package dev.mayfly.spring;

import static dev.mayfly.spring.Contexts.starter;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.NestedExceptionUtils;

final class LeftoverPropertiesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          caffeine.spec=maximumSize=500, expireAfterAccess=600s  | defaults.expire-after-access=600s defaults.max-entries=500
          caffeine.spec=expireAfterAccess=1m,expireAfterWrite=1h | defaults.expire-after-write=1h
          redis.time-to-live=600000                              | defaults.store=redis defaults.expire-after-write=600s
          redis.cacheNullValues=false                            | defaults.store=redis defaults.cache-nulls=false
          redis.key-prefix=shop::                                | defaults.store=redis redis.namespace=shop
          """)
  void leftoverStopsTheStartUntilItsAdviceIsFollowed(String leftover, String expected) {
    // No cache is opened, so nothing connects to this address.
    ApplicationContextRunner runner =
        starter()
            .withPropertyValues(
                "spring.cache." + leftover, "mayfly.redis.uri=redis://unused.invalid");
    String[] advice = ("mayfly." + expected.replace(" ", " mayfly.")).split(" ");

    runner.run(
        context -> {
          Throwable cause = NestedExceptionUtils.getMostSpecificCause(context.getStartupFailure());
          assertThat(cause.getMessage().lines().skip(1).map(String::strip)).containsExactly(advice);
        });
    runner.withPropertyValues(advice).run(context -> assertThat(context).hasNotFailed());
  }

  @Test
  void propertiesThatAnotherSpringManagerMayReadAreLeftAlone() {
    starter()
        .withPropertyValues("spring.cache.type=simple", "spring.cache.caffeine.spec=maximumSize=5")
        .run(context -> assertThat(context).hasNotFailed());
  }

  @Test
  void ehcachesFileLeadsToTheMigrationPage() {
    starter()
        .withPropertyValues("spring.cache.jcache.config=file:ehcache.xml")
        .run(context -> assertThat(context).getFailure().hasMessageContaining("docs/migrating.md"));
  }
}
