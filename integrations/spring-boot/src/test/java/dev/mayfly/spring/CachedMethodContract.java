package dev.mayfly.spring;

import static dev.mayfly.spring.Contexts.nativeCache;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import dev.mayfly.MayflyCache;
import dev.mayfly.spring.Shelf.Route;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** What annotated methods promise on either store, on every route through the starter. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(60)
abstract class CachedMethodContract {
  static final Supplier<Object> CACHED = () -> fail("The method ran");

  @AutoClose private ConfigurableApplicationContext context;
  Shelf shelf;
  MayflyCache<Object, Object> books;
  TransactionTemplate transactions;

  abstract Map<String, Object> settings();

  @BeforeAll
  void start() {
    context = Contexts.start(settings(), Shelf.Beans.class, Database.class);
    shelf = context.getBean(Shelf.class);
    books = nativeCache(context, "books");
    transactions = new TransactionTemplate(context.getBean(PlatformTransactionManager.class));
  }

  @Configuration(proxyBeanMethods = false)
  static class Database {
    @Bean
    DataSourceTransactionManager transactionManager() {
      return new DataSourceTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:"));
    }
  }

  @BeforeEach
  void empty() {
    context.getBean(MayflyCacheManager.class).resetCaches();
  }

  static void elsewhere(Runnable task) {
    CompletableFuture.runAsync(task, it -> new Thread(it).start()).join();
  }

  private static Supplier<Object> overtakenBy(Runnable write) {
    return () -> {
      elsewhere(write);
      return "old";
    };
  }

  @ParameterizedTest
  @EnumSource
  void resultIsCachedWithItsLifetimeAndTags(Route route) {
    assertThat(route.read(shelf, 1, () -> "Dune")).isEqualTo("Dune");
    route.read(shelf, 2, () -> "Emma");

    assertThat(route.read(shelf, 1, CACHED)).isEqualTo("Dune");
    assertThat(books.pttl(1)).isBetween(3_000_000L, 3_600_000L);
    shelf.outdate(1);
    assertThat(route.read(shelf, 1, () -> "again")).isEqualTo("again");
    assertThat(route.read(shelf, 2, CACHED)).isEqualTo("Emma");
  }

  @ParameterizedTest
  @EnumSource
  void nullIsCached(Route route) {
    assertThat(route.read(shelf, 1, () -> null)).isNull();

    assertThat(route.read(shelf, 1, CACHED)).isNull();
  }

  @ParameterizedTest
  @EnumSource
  void resultThatARemovalOvertookIsNotStored(Route route) {
    for (Runnable removal :
        List.<Runnable>of(() -> shelf.delete(1), shelf::deleteAll, () -> shelf.outdate(1))) {
      empty();

      assertThat(route.read(shelf, 1, overtakenBy(removal))).isEqualTo("old");

      assertThat(books.get(1)).isNull();
    }
  }

  @ParameterizedTest
  @EnumSource
  void resultThatAPutOvertookDoesNotReplaceIt(Route route) {
    route.read(shelf, 1, overtakenBy(() -> shelf.save(1, route.stored("new"))));

    assertThat(route.read(shelf, 1, CACHED)).isEqualTo("new");
  }

  @ParameterizedTest
  @EnumSource
  void methodThatThrowsLeavesItsKeyFree(Route route) {
    RuntimeException failure = new IllegalStateException();

    assertThatThrownBy(
            () ->
                route.read(
                    shelf,
                    1,
                    () -> {
                      throw failure;
                    }))
        .isSameAs(failure);

    assertNothingIsLeft();
    assertThat(Route.SYNC.read(shelf, 1, () -> "Dune")).isEqualTo("Dune");
  }

  @Test
  void resultThatUnlessRefusesLeavesNothingBehind() {
    shelf.findUnlessDraft(1, () -> "draft");
    shelf.findInTwoUnlessDraft(2, () -> "draft");

    assertNothingIsLeft();
  }

  /** Checks that the store holds no entry and no ticket. */
  abstract void assertNothingIsLeft();

  @Test
  void asynchronousWritesAreDoneWhenTheirMethodsAre() {
    shelf.saveLater(1, "Dune").block();
    assertThat(books.get(1)).isEqualTo("Dune");

    shelf.deleteLater(1).block();
    assertThat(books.get(1)).isNull();

    shelf.save(1, "Dune");
    shelf.outdateLater(1).block();
    assertThat(books.get(1)).isNull();

    shelf.save(1, "Dune");
    shelf.deleteAllLater().join();
    assertThat(books.get(1)).isNull();
  }

  @ParameterizedTest
  @EnumSource
  void transactionSeesItsOwnResultAndRollbackRemovesIt(Route route) {
    transactions.executeWithoutResult(
        transaction -> {
          route.read(shelf, 1, () -> "uncommitted");
          shelf.save(2, "uncommitted");
          assertThat(route.read(shelf, 1, CACHED)).isEqualTo("uncommitted");
          transaction.setRollbackOnly();
        });

    assertThat(books.getAll(Set.of(1, 2))).isEmpty();
  }

  @Test
  void commitKeepsWhatTheTransactionStored() {
    transactions.executeWithoutResult(
        transaction -> {
          shelf.find(1, () -> "Dune");
          shelf.save(2, "Emma");
        });

    assertThat(books.getAll(Set.of(1, 2))).isEqualTo(Map.of(1, "Dune", 2, "Emma"));
  }

  private List<Runnable> removals() {
    return List.of(
        () -> shelf.delete(1),
        shelf::deleteAll,
        () -> shelf.outdate(1),
        () -> shelf.deleteLater(1).block());
  }

  @Test
  void commitRemovesWhatWasReadSinceTheEviction() {
    for (Runnable removal : removals()) {
      transactions.executeWithoutResult(
          transaction -> {
            removal.run();
            elsewhere(() -> shelf.find(1, () -> "old"));
            assertThat(books.get(1)).isEqualTo("old");
          });

      assertThat(books.get(1)).isNull();
    }
  }

  @Test
  void commitOvertakesAReaderThatMissedAfterTheEviction() {
    CompletableFuture<Void> reading = new CompletableFuture<>();
    CompletableFuture<Object> row = new CompletableFuture<>();
    Supplier<Object> slowRead =
        () -> {
          reading.complete(null);
          return row.join();
        };

    CompletableFuture<Object> reader =
        transactions.execute(
            transaction -> {
              shelf.delete(1);
              var started = CompletableFuture.supplyAsync(() -> shelf.find(1, slowRead));
              reading.join();
              return started;
            });
    row.complete("old");

    assertThat(reader.join()).isEqualTo("old");
    assertThat(books.get(1)).isNull();
  }

  @Test
  void resultFromASnapshotOlderThanAnEvictionEndsWithItsTransaction() {
    for (Runnable removal : removals()) {
      transactions.executeWithoutResult(
          transaction -> {
            elsewhere(() -> transactions.executeWithoutResult(writer -> removal.run()));
            shelf.find(1, () -> "from the snapshot");
          });

      assertThat(books.get(1)).isNull();
    }
  }

  @Test
  void innerTransactionsKeepTheirOwnAccounts() {
    transactions.executeWithoutResult(
        outer -> {
          shelf.save(1, "rolled back");
          inner(TransactionDefinition.PROPAGATION_REQUIRES_NEW)
              .executeWithoutResult(own -> shelf.save(2, "committed"));
          shelf.save(3, "rolled back");
          outer.setRollbackOnly();
        });
    transactions.executeWithoutResult(
        outer ->
            inner(TransactionDefinition.PROPAGATION_NESTED)
                .executeWithoutResult(
                    savepoint -> {
                      shelf.save(4, "rolled back");
                      savepoint.setRollbackOnly();
                    }));

    assertThat(books.getAll(Set.of(1, 2, 3, 4))).containsOnlyKeys(2);
    assertThat(TransactionSynchronizationManager.getResourceMap()).isEmpty();
  }

  private TransactionTemplate inner(int propagation) {
    return new TransactionTemplate(
        transactions.getTransactionManager(), new DefaultTransactionDefinition(propagation));
  }
}
