package dev.mayfly.spring.jpa;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import javax.cache.CacheManager;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.Cache;
import org.hibernate.annotations.CacheConcurrencyStrategy;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestContextManager;

final class HibernateTest {
  @SpringBootApplication(proxyBeanMethods = false)
  static class Application {}

  @Entity(name = "Book")
  @Cache(region = "books", usage = CacheConcurrencyStrategy.READ_WRITE)
  static class Book {
    @Id long id = 1;
    String title = "Dune";
  }

  @DataJpaTest(showSql = false, properties = "spring.main.banner-mode=off")
  static class Slice {}

  @Test
  void hibernateUsesTheContextsManagerAndCannotCloseIt() {
    try (ConfigurableApplicationContext context = start()) {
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

  private static ConfigurableApplicationContext start() {
    return SpringApplication.run(Application.class, "--spring.main.banner-mode=off");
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
