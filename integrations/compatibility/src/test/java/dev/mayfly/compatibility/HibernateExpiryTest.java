package dev.mayfly.compatibility;

import static dev.mayfly.compatibility.HibernateTest.queryFinds;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Properties;
import javax.cache.Caching;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

final class HibernateExpiryTest {
  private volatile Instant now = Instant.parse("2030-01-01T00:00:00Z");

  @Test
  void defaultsExpireEntitiesButNotTheTimestampsThatKeepQueriesFresh() {
    Properties settings = new Properties();
    settings.put("mayfly.time-source", (InstantSource) () -> now);
    settings.put("mayfly.defaults.expire-after-write", "1m");
    settings.put("mayfly.caches.default-query-results-region.expire-after-write", "1h");
    // The application finds this manager already open.
    Caching.getCachingProvider().getCacheManager(null, null, settings);

    try (ConfigurableApplicationContext context = SpringApplication.run(Library.class)) {
      Database database = context.getBean(Database.class);
      database.statementsOf(queryFinds(Genre.FICTION));
      database.statementsOf(session -> session.persist(new Book(1, "A", Genre.FICTION)));
      assertThat(database.statementsOf(session -> session.find(Book.class, 1L))).isZero();

      now = now.plus(Duration.ofMinutes(2));

      assertThat(database.statementsOf(session -> session.find(Book.class, 1L))).isOne();
      assertThat(database.statementsOf(queryFinds(Genre.FICTION, "A"))).isOne();
    }
  }
}
