package dev.mayfly.boot3;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.boot3.Shop.Book;
import dev.mayfly.boot3.Shop.Quotes;
import dev.mayfly.spring.MayflyCacheManager;
import dev.mayfly.testing.RedisServer;
import dev.mayfly.testing.SelfSigned;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.persistence.EntityManagerFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.cache.CacheManager;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.actuate.health.HealthEndpoint;
import org.springframework.boot.actuate.health.Status;
import org.springframework.boot.autoconfigure.cache.CacheManagerCustomizer;
import org.springframework.boot.autoconfigure.cache.JCacheManagerCustomizer;
import org.springframework.boot.autoconfigure.cache.JCachePropertiesCustomizer;
import org.springframework.boot.autoconfigure.data.redis.RedisConnectionDetails;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.boot.test.autoconfigure.orm.jpa.DataJpaTest;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestContextManager;
import org.springframework.test.util.ReflectionTestUtils;

/** The starter's own tests run on Boot 4. These cover each place where Boot 3 differs. */
final class StarterTest {
  private static final List<String> customized = new CopyOnWriteArrayList<>();
  private static RedisServer server;
  private static ConfigurableApplicationContext context;

  static class Hooks {
    @Bean
    JCachePropertiesCustomizer properties() {
      return settings -> settings.put("mayfly.caches.shared.store", "redis");
    }

    @Bean
    JCacheManagerCustomizer manager() {
      return manager -> customized.add("JCache");
    }

    @Bean
    CacheManagerCustomizer<MayflyCacheManager> springManager() {
      return manager -> customized.add("Spring");
    }

    @Bean
    RedisConnectionDetails redis(SslBundles bundles) {
      SslBundle bundle = bundles.getBundle("own");
      return new RedisConnectionDetails() {
        @Override
        public Standalone getStandalone() {
          return Standalone.of(RedisServer.HOST, server.port(), bundle);
        }
      };
    }
  }

  @DataJpaTest(showSql = false)
  static class Slice {}

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    assertThat(SpringBootVersion.getVersion()).startsWith("3.");
    SelfSigned keys = SelfSigned.in(folder, "change-me");
    server = keys.startServer();
    context =
        SpringApplication.run(
            new Class<?>[] {Shop.class, Hooks.class}, new String[] {"--pem=file:" + keys.pem()});
  }

  @AfterAll
  static void stop() {
    if (context != null) {
      context.close();
    }
    if (server != null) {
      server.close();
    }
  }

  @Test
  void annotatedMethodsAreCachedUntilEvicted() {
    Quotes quotes = context.getBean(Quotes.class);
    int first = quotes.plain("tea");

    assertThat(quotes.plain("tea")).isEqualTo(first);
    assertThat(quotes.sync("tea")).isEqualTo(quotes.sync("tea"));
    assertThat(quotes.later("milk").join()).isEqualTo(quotes.later("milk").join());
    quotes.forget();
    assertThat(quotes.plain("tea")).isNotEqualTo(first);
  }

  @Test
  void bootsCustomizersAndCacheNamesApply() {
    assertThat(customized).containsExactly("JCache", "Spring");
    assertThat(context.getBean(CacheManager.class).getCacheNames()).contains("listed");
  }

  @Test
  void cacheOnRedisUsesTheConnectionDetailsAndTheirSslBundle() {
    Quotes quotes = context.getBean(Quotes.class);

    assertThat(quotes.shared("tea")).isEqualTo(quotes.shared("tea"));
    assertThat(report().at("/caches/shared/settings/store/value").asText()).isEqualTo("redis");
  }

  @Test
  void declaredCacheTakesItsTypesFromTheCodeAndIsMetered() {
    var typed = MayflyConfiguration.of(Integer.class, String.class);

    context.getBean(CacheManager.class).createCache("typed", typed).put(1, "Dune");

    var puts = context.getBean(MeterRegistry.class).get("cache.puts").tag("cache", "typed");
    assertThat(puts.functionCounter().count()).isEqualTo(1);
  }

  @Test
  void endpointTellsWhereASettingWasWritten() {
    assertThat(report().at("/caches/listed/settings/max-entries/origin").asText())
        .contains("application.yml");
  }

  @Test
  void healthIndicatorIsRegistered() {
    assertThat(context.getBean(HealthEndpoint.class).healthForPath("mayfly").getStatus())
        .isEqualTo(Status.UP);
  }

  @Test
  void hibernateUsesTheContextsManager() {
    assertThat(statementsToFindASavedBook(context)).isZero();
    assertThat(context.getBean(CacheManager.class).getCacheNames()).contains("books");
  }

  @Test
  void dataJpaTestGetsAManagerOfItsOwn() {
    TestContext slice = new TestContextManager(Slice.class).getTestContext();
    try {
      ApplicationContext sliced = slice.getApplicationContext();

      assertThat(statementsToFindASavedBook(sliced)).isZero();
      assertThat(sliced.getBean(CacheManager.class).getCacheNames()).contains("books");
    } finally {
      slice.markApplicationContextDirty(null);
    }
  }

  private static JsonNode report() {
    Object report = ReflectionTestUtils.invokeMethod(context.getBean("mayflyEndpoint"), "manager");
    return new ObjectMapper().valueToTree(report);
  }

  private static long statementsToFindASavedBook(ApplicationContext context) {
    var sessions = context.getBean(EntityManagerFactory.class).unwrap(SessionFactory.class);
    sessions.inTransaction(session -> session.persist(new Book()));
    sessions.getStatistics().setStatisticsEnabled(true);
    sessions.inTransaction(session -> assertThat(session.find(Book.class, 1L)).isNotNull());
    return sessions.getStatistics().getPrepareStatementCount();
  }
}
