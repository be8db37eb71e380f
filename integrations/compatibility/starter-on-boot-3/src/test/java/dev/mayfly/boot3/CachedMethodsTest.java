package dev.mayfly.boot3;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.MayflyCache;
import dev.mayfly.spring.CacheLifetime;
import dev.mayfly.spring.CacheTags;
import dev.mayfly.spring.InvalidateTags;
import dev.mayfly.spring.MayflyAutoConfiguration;
import javax.cache.CacheManager;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.support.TransactionTemplate;
import reactor.core.publisher.Flux;

/** The starter's advice uses much of Spring, and is compiled against a later one. */
final class CachedMethodsTest {
  @EnableCaching
  static class Caching {}

  static class Books {
    @Cacheable(cacheNames = "books", key = "#id + 1", condition = "#id >= 0")
    @CacheLifetime("1h")
    @CacheTags("#result")
    public String find(int id, String title) {
      return title;
    }

    @Cacheable(cacheNames = "series", key = "#root.methodName")
    @CacheTags("#result")
    public Flux<String> series(String title) {
      return Flux.just(title);
    }

    @InvalidateTags(
        cacheNames = {"books", "series"},
        tags = "#title")
    public void withdraw(String title) {}
  }

  private final ApplicationContextRunner runner =
      new ApplicationContextRunner()
          .withUserConfiguration(Caching.class, Books.class)
          .withConfiguration(AutoConfigurations.of(MayflyAutoConfiguration.class));

  @Test
  void annotationsApplyToPlainAndReactiveMethods() {
    runner.run(
        context -> {
          Books books = context.getBean(Books.class);
          // Often enough for the expressions to be compiled.
          for (int i = 0; i < 300; i++) {
            assertThat(books.find(1, i == 0 ? "Dune" : "again")).isEqualTo("Dune");
            assertThat(books.series(i == 0 ? "Dune" : "again").blockLast()).isEqualTo("Dune");
          }
          var cache =
              (MayflyCache<Object, Object>) context.getBean(CacheManager.class).getCache("books");
          assertThat(cache.ttl(2)).isPositive();

          books.withdraw("Dune");

          assertThat(books.find(1, "Emma")).isEqualTo("Emma");
          assertThat(books.series("Emma").blockLast()).isEqualTo("Emma");
        });
  }

  @Test
  void rollbackRemovesWhatTheTransactionStored() {
    var manager = new DataSourceTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:"));
    runner
        .withBean(DataSourceTransactionManager.class, () -> manager)
        .run(
            context -> {
              Books books = context.getBean(Books.class);

              new TransactionTemplate(manager)
                  .executeWithoutResult(
                      transaction -> {
                        books.find(1, "uncommitted");
                        transaction.setRollbackOnly();
                      });

              assertThat(books.find(1, "Dune")).isEqualTo("Dune");
            });
  }
}
