package dev.mayfly.spring.jpa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import dev.mayfly.MayflyConfiguration;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import java.nio.file.Path;
import java.util.stream.Stream;
import javax.cache.CacheManager;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.Cache;
import org.hibernate.annotations.CacheConcurrencyStrategy;
import org.hibernate.cache.spi.CacheImplementor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;
import org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestContextManager;

final class HibernateTest {
  @SpringBootApplication(proxyBeanMethods = false, exclude = DataRedisAutoConfiguration.class)
  static class Application {}

  @Entity(name = "Book")
  @Cache(region = "books", usage = CacheConcurrencyStrategy.READ_WRITE)
  static class Book {
    @Id long id = 1;
    String title = "Dune";
  }

  @DataJpaTest(showSql = false, properties = "spring.main.banner-mode=off")
  static class Slice {}

  @ParameterizedTest
  @CsvSource({
    "hibernate.cache.use_query_cache=true,        MayflyRegionFactory",
    "hibernate.cache.region.factory_class=jcache, JCacheRegionFactory"
  })
  void hibernateUsesTheContextsManagerAndCannotCloseIt(String setting, String factory) {
    try (ConfigurableApplicationContext context = start("--spring.jpa.properties." + setting)) {
      CacheImplementor cache =
          context.getBean(EntityManagerFactory.class).getCache().unwrap(CacheImplementor.class);
      assertThat(cache.getRegionFactory().getClass().getSimpleName()).isEqualTo(factory);
      assertThat(statementsToFindASavedBook(context)).isZero();
      assertThat(context.getBean(CacheManager.class).getCache("books")).hasSize(1);

      context.getBean(EntityManagerFactory.class).close();

      assertThat(context.getBean(CacheManager.class).isClosed()).isFalse();
    }
  }

  @Test
  void dataJpaTestGetsAManagerThatOutlivesOtherContexts() {
    TestContext slice = new TestContextManager(Slice.class).getTestContext();
    try {
      ApplicationContext context = slice.getApplicationContext();

      start().close();

      assertThat(statementsToFindASavedBook(context)).isZero();
      assertThat(context.getBean(CacheManager.class).getCache("books")).hasSize(1);
    } finally {
      slice.markApplicationContextDirty(null);
    }
  }

  @Test
  @SuppressWarnings("unchecked")
  void regionInheritsNoSnapshotAndMayNotAskForOne(@TempDir Path folder) {
    String directory = "--mayfly.snapshot-directory=" + folder;
    try (var context = start(directory, "--mayfly.defaults.snapshot=true")) {
      var region = context.getBean(CacheManager.class).getCache("books");
      assertThat(region.getConfiguration(MayflyConfiguration.class).isSnapshotEnabled()).isFalse();
    }

    assertThatException()
        .isThrownBy(() -> start(directory, "--mayfly.caches.books.snapshot=true"))
        .withStackTraceContaining("Cache 'books' is a region of Hibernate's");
  }

  private static ConfigurableApplicationContext start(String... arguments) {
    return SpringApplication.run(
        Application.class,
        Stream.concat(Stream.of("--spring.main.banner-mode=off"), Stream.of(arguments))
            .toArray(String[]::new));
  }

  private static long statementsToFindASavedBook(ApplicationContext context) {
    SessionFactory sessions =
        context.getBean(EntityManagerFactory.class).unwrap(SessionFactory.class);
    sessions.inTransaction(session -> session.persist(new Book()));
    sessions.getStatistics().setStatisticsEnabled(true);
    sessions.inTransaction(session -> assertThat(session.find(Book.class, 1L)).isNotNull());
    return sessions.getStatistics().getPrepareStatementCount();
  }
}
