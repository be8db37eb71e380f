package dev.mayfly.spring;

import static dev.mayfly.spring.Contexts.cache;
import static dev.mayfly.spring.Contexts.starter;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.internal.config.RedisSettings;
import dev.mayfly.testing.RedisServer;
import dev.mayfly.testing.SelfSigned;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

final class ApplicationRedisTest {
  private final ApplicationContextRunner onRedis =
      starter().withPropertyValues("mayfly.defaults.store=redis");

  /** No cache is opened, so nothing connects to these hosts. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          host=a.invalid                                          | redis://a.invalid:6379/0
          host=::1;port=7;database=2                              | redis://[::1]:7/2
          host=a.invalid;username=me;password=p@ss/ +%            | redis://me:p%40ss%2F%20%2B%25@a.invalid:6379/0
          host=a.invalid;ssl.enabled=true                         | rediss://a.invalid:6379/0
          url=rediss://p%40ss@a.invalid:7/3;host=b.invalid        | rediss://:p%40ss@a.invalid:7/3
          cluster.nodes=a.invalid:1,b.invalid:2;password=p        | redis-cluster://:p@a.invalid:1,b.invalid:2/0
          sentinel.master=m;sentinel.nodes=a.invalid:1;sentinel.password=s;database=1 | redis-sentinel://a.invalid:1/1?primary=m&sentinel-password=s
          """)
  void propertiesNameTheSameServerWithAndWithoutSpringDataRedis(String properties, String uri) {
    var runner =
        onRedis.withPropertyValues(
            Stream.of(properties.split(";"))
                .map("spring.data.redis."::concat)
                .toArray(String[]::new));

    runner.run(context -> assertThat(redis(context).uri()).isEqualTo(uri));
    runner
        .withConfiguration(AutoConfigurations.of(DataRedisAutoConfiguration.class))
        .run(
            context -> {
              assertThat(context).hasSingleBean(DataRedisConnectionDetails.class);
              assertThat(redis(context).uri()).isEqualTo(uri);
            });
  }

  @Test
  void cacheLogsInToTheServerOfTheConnectionDetails() {
    String password = "p@ss/ +%&";
    try (RedisServer server = RedisServer.start("--requirepass", password)) {
      var runner =
          onRedis
              .withPropertyValues("spring.data.redis.host=overridden.invalid")
              .withBean(
                  DataRedisConnectionDetails.class, () -> new Details(server.port(), password));

      runner.run(context -> cache(context, "books").put(1, "Dune"));

      runner.run(it -> assertThat(cache(it, "books").get(1, String.class)).isEqualTo("Dune"));
    }
  }

  @Test
  void cacheShowsAndTrustsTheCertificatesOfTheSslBundle(@TempDir Path folder) throws Exception {
    SelfSigned keys = SelfSigned.in(folder, "change-me");
    try (RedisServer server = keys.startServer()) {
      var runner =
          onRedis
              .withConfiguration(AutoConfigurations.of(SslAutoConfiguration.class))
              .withPropertyValues(
                  "spring.ssl.bundle.pem.own.keystore.certificate=file:" + keys.pem(),
                  "spring.ssl.bundle.pem.own.keystore.private-key=file:" + keys.pem(),
                  "spring.ssl.bundle.pem.own.truststore.certificate=file:" + keys.pem(),
                  "spring.data.redis.ssl.bundle=own",
                  "spring.data.redis.host=" + RedisServer.HOST,
                  "spring.data.redis.port=" + server.port());

      runner.run(context -> cache(context, "books").put(1, "Dune"));

      runner
          .withConfiguration(AutoConfigurations.of(DataRedisAutoConfiguration.class))
          .run(it -> assertThat(cache(it, "books").get(1, String.class)).isEqualTo("Dune"));
    }
  }

  private record Details(int port, String secret) implements DataRedisConnectionDetails {
    @Override
    public String getPassword() {
      return secret;
    }

    @Override
    public Standalone getStandalone() {
      return Standalone.of(RedisServer.HOST, port);
    }
  }

  @Test
  void mayflysOwnSettingsComeFirst() {
    var runner =
        onRedis.withPropertyValues(
            "spring.data.redis.host=a.invalid", "spring.data.redis.timeout=2s");

    runner.run(context -> assertThat(redis(context).timeout()).isEqualTo(Duration.ofSeconds(2)));
    runner
        .withPropertyValues("mayfly.redis.timeout=1s")
        .run(context -> assertThat(redis(context).timeout()).isEqualTo(Duration.ofSeconds(1)));
    runner
        .withPropertyValues("mayfly.redis.uri=redis://b.invalid")
        .run(context -> assertThat(redis(context).uri()).isEqualTo("redis://b.invalid"));
  }

  @ParameterizedTest
  @CsvSource({
    "spring.data.redis.url=redis://:top secret@a.invalid, is not of the form",
    "spring.data.redis.masterreplica.nodes=a.invalid:1,   which node is the primary",
    "spring.application.name=shop,                        the setting mayfly.redis.uri"
  })
  void unusableServerStopsTheStartOnlyIfACacheNeedsIt(String property, String advice) {
    onRedis
        .withPropertyValues(property)
        .run(
            context ->
                assertThat(context)
                    .getFailure()
                    .rootCause()
                    .hasMessageContaining(advice)
                    .hasMessageNotContaining("secret"));
    starter().withPropertyValues(property).run(it -> assertThat(cache(it, "a").get(1)).isNull());
  }

  private static RedisSettings redis(ApplicationContext context) {
    return context.getBean(ContextManager.class).settings().redis().orElseThrow();
  }
}
