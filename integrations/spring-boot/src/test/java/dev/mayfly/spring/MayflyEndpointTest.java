package dev.mayfly.spring;

import static dev.mayfly.spring.Contexts.cache;
import static dev.mayfly.spring.Contexts.starter;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.internal.config.SettingInForce;
import java.util.function.ToIntBiFunction;
import javax.cache.CacheManager;
import org.junit.jupiter.api.Test;
import org.springframework.boot.cache.autoconfigure.JCachePropertiesCustomizer;
import org.springframework.boot.test.context.ConfigDataApplicationContextInitializer;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

final class MayflyEndpointTest {
  private final ApplicationContextRunner exposed =
      starter().withPropertyValues("management.endpoints.web.exposure.include=mayfly");

  @Test
  void endpointExistsOnlyIfItIsExposed() {
    starter().run(context -> assertThat(context).doesNotHaveBean(MayflyEndpoint.class));
  }

  @Test
  void eachSettingShowsItsValueAndWhereItWasWritten() {
    exposed
        .withPropertyValues(
            "spring.config.name=settings", "spring.cache.jcache.config=classpath:books.conf")
        .withInitializer(new ConfigDataApplicationContextInitializer())
        .run(
            context -> {
              var code = MayflyConfiguration.of(Object.class, Object.class).withJitter(0.1);
              context.getBean(CacheManager.class).createCache("books", code);
              cache(context, "other");
              MayflyEndpoint endpoint = context.getBean(MayflyEndpoint.class);

              var books = endpoint.cache("books").settings();
              assertThat(books).containsEntry("jitter", new SettingInForce("10%", "code"));
              assertThat(books.get("expire-after-write").origin()).contains("books.conf:1");
              SettingInForce bound = endpoint.cache("other").settings().get("max-entries");
              assertThat(bound.value()).isEqualTo("100");
              assertThat(bound.origin())
                  .contains("mayfly.defaults.max-entries", "settings.yml", "3:");
            });
  }

  @Test
  void statisticsKeepTheirOriginUntilCodeSwitchesThem() {
    exposed
        .withPropertyValues("mayfly.defaults.statistics=true", "spring.cache.cache-names=books")
        .run(
            context -> {
              MayflyEndpoint endpoint = context.getBean(MayflyEndpoint.class);
              assertThat(endpoint.cache("books").settings()).containsOnlyKeys("statistics");
              assertThat(endpoint.cache("books").settings().get("statistics").origin())
                  .startsWith("mayfly.defaults");

              context.getBean(CacheManager.class).enableStatistics("books", false);

              assertThat(endpoint.cache("books").settings())
                  .containsEntry("statistics", new SettingInForce("false", "code"));
            });
  }

  @Test
  void valueThatACustomizerReplacedLosesItsOrigin() {
    exposed
        .withPropertyValues("mayfly.hz=5")
        .withBean(JCachePropertiesCustomizer.class, () -> it -> it.put("mayfly.hz", "6"))
        .run(
            context ->
                assertThat(context.getBean(MayflyEndpoint.class).manager().settings())
                    .containsEntry(
                        "hz", new SettingInForce("6", "mayfly.hz (The manager's properties)")));
  }

  @Test
  void reportHasCountsButNoKeyValueOrPassword() {
    exposed
        .withPropertyValues(
            "mayfly.redis.uri=redis://:secret@unused.invalid", "mayfly.defaults.statistics=true")
        .run(
            context -> {
              var code =
                  MayflyConfiguration.of(Object.class, Object.class)
                      .withMaxWeight(9, new Talkative("secret"));
              context
                  .getBean(CacheManager.class)
                  .createCache("books", code)
                  .put("secret", "secret");

              var report = context.getBean(MayflyEndpoint.class).manager();

              assertThat(report.caches().get("books").statistics()).containsEntry("puts", 1L);
              assertThat(report.toString())
                  .contains("redis.uri", "Talkative")
                  .doesNotContain("secret");
            });
  }

  private record Talkative(String password) implements ToIntBiFunction<Object, Object> {
    @Override
    public int applyAsInt(Object key, Object value) {
      return 1;
    }
  }

  @Test
  void lookingOpensNoCache() {
    exposed
        .withPropertyValues("mayfly.caches.books.max-entries=5")
        .run(
            context -> {
              MayflyEndpoint endpoint = context.getBean(MayflyEndpoint.class);

              assertThat(endpoint.cache("books")).isNull();
              assertThat(endpoint.manager().notOpenYet()).containsExactly("books");
            });
  }
}
