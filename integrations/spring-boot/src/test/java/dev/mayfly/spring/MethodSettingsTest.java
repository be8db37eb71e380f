package dev.mayfly.spring;

import static dev.mayfly.spring.CachedMethodContract.CACHED;
import static dev.mayfly.spring.CachedMethodContract.elsewhere;
import static dev.mayfly.spring.Contexts.nativeCache;
import static dev.mayfly.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.MayflyCache;
import dev.mayfly.spring.Shelf.Route;
import dev.mayfly.testing.FakeClock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.boot.cache.autoconfigure.CacheManagerCustomizer;
import org.springframework.boot.cache.autoconfigure.JCachePropertiesCustomizer;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** What a cache's settings do to annotated methods. */
@Timeout(60)
final class MethodSettingsTest {
  private static Object failing() {
    throw new IllegalStateException("down");
  }

  private final FakeClock clock = new FakeClock();
  private final ApplicationContextRunner runner =
      Shelf.runner()
          .withBean(
              JCachePropertiesCustomizer.class,
              () -> settings -> settings.putAll(clock.properties()));
  private final ApplicationContextRunner refreshing =
      runner.withPropertyValues("mayfly.defaults.refresh-after-write=10m");

  /** Reads one key by one route. */
  private interface Read {
    Object with(Supplier<Object> body);
  }

  private static void onEveryRoute(ApplicationContextRunner runner, Consumer<Read> test) {
    runner.run(
        context -> {
          Shelf shelf = context.getBean(Shelf.class);
          for (Route route : Route.values()) {
            try {
              test.accept(body -> route.read(shelf, route.name().hashCode(), body));
            } catch (AssertionError | RuntimeException e) {
              throw new AssertionError(route + ": " + e, e);
            }
          }
        });
  }

  @Test
  void callerRefreshesADueEntryWhileOthersGetTheOldValue() {
    onEveryRoute(
        refreshing.withPropertyValues("mayfly.caches.films.refresh-after-write=10m"),
        read -> {
          read.with(() -> "old");
          clock.advance(Duration.ofMinutes(11));

          Object refreshed =
              read.with(
                  () -> {
                    elsewhere(() -> assertThat(read.with(CACHED)).isEqualTo("old"));
                    return "new";
                  });

          assertThat(refreshed).isEqualTo("new");
          assertThat(read.with(CACHED)).isEqualTo("new");
        });
  }

  @Test
  void failedRefreshGivesTheOldValueUntilItsDeadline() {
    onEveryRoute(
        refreshing,
        read -> {
          read.with(() -> "old");

          clock.advance(Duration.ofMinutes(11));
          assertThat(read.with(MethodSettingsTest::failing)).isEqualTo("old");

          clock.advance(Duration.ofMinutes(50));
          assertThatThrownBy(() -> read.with(MethodSettingsTest::failing)).hasMessage("down");
        });
  }

  @Test
  void backgroundRefreshKeepsNoCallerWaitingAndGivesTheAnnotatedLifetime() {
    onEveryRoute(
        refreshing.withPropertyValues("mayfly.defaults.refresh-by=background"),
        read -> {
          CompletableFuture<Object> fresh = new CompletableFuture<>();
          read.with(() -> "old");
          clock.advance(Duration.ofMinutes(11));

          assertThat(read.with(fresh::join)).isEqualTo("old");
          fresh.complete("new");

          eventually("the refresh ends", () -> read.with(fresh::join).equals("new"));
          clock.advance(Duration.ofMinutes(55));
          assertThat(read.with(MethodSettingsTest::failing)).isEqualTo("new");
        });
  }

  @Test
  void refreshThatUnlessRefusesDropsTheEntry() {
    refreshing.run(
        context -> {
          Shelf shelf = context.getBean(Shelf.class);
          shelf.findUnlessDraft(1, () -> "old");
          shelf.findInTwoUnlessDraft(2, () -> "old");
          clock.advance(Duration.ofMinutes(11));

          shelf.findUnlessDraft(1, () -> "draft");
          shelf.findInTwoUnlessDraft(2, () -> "draft");

          assertThat(nativeCache(context, "books")).isEmpty();
        });
  }

  @Test
  void nullsCanBeLeftUncached() {
    runner
        .withPropertyValues("mayfly.defaults.cache-nulls=false")
        .run(
            context -> {
              Shelf shelf = context.getBean(Shelf.class);
              for (Route route :
                  List.of(Route.SHORTCUT, Route.RESOLVED_SYNC, Route.JCACHE, Route.MONO)) {
                assertThat(route.read(shelf, 1, () -> null)).isNull();
              }
              shelf.save(2, "old");
              shelf.save(2, null);

              assertThat(nativeCache(context, "books")).isEmpty();
            });
  }

  @Test
  void nullsCanHaveALifetimeOfTheirOwn() {
    runner
        .withPropertyValues("mayfly.defaults.cache-nulls=30s")
        .run(
            context -> {
              context.getBean(Shelf.class).find(1, () -> null);
              context.getBean(Shelf.class).save(2, null);
              Contexts.cache(context, "books").putIfAbsent(3, null);

              assertThat(Stream.of(1, 2, 3).map(nativeCache(context, "books")::pttl))
                  .containsOnly(30_000L);
            });
  }

  @Test
  void fullCacheLetsTheMethodAnswer() {
    onEveryRoute(
        runner.withPropertyValues("mayfly.defaults.max-entries=1", "mayfly.defaults.eviction=none"),
        read -> assertThat(read.with(() -> "Dune")).isEqualTo("Dune"));
  }

  @Test
  void transactionAwareCacheStoresAtTheCommitWithLifetimeAndTicket() {
    CacheManagerCustomizer<MayflyCacheManager> aware = it -> it.setTransactionAware(true);
    runner
        .withBean(CacheManagerCustomizer.class, () -> aware)
        .withUserConfiguration(CachedMethodContract.Database.class)
        .run(
            context -> {
              Shelf shelf = context.getBean(Shelf.class);
              MayflyCache<Object, Object> books = nativeCache(context, "books");

              new TransactionTemplate(context.getBean(PlatformTransactionManager.class))
                  .executeWithoutResult(
                      transaction -> {
                        shelf.find(1, () -> "Dune");
                        shelf.save(2, "Emma");
                        Route.MONO.read(shelf, 3, () -> "Ulysses");
                        shelf.find(4, () -> "overtaken");
                        elsewhere(() -> shelf.delete(4));
                        shelf.save(5, "outdated");
                        shelf.outdate(5);
                        Contexts.cache(context, "books").put(6, "by hand");
                        assertThat(books).isEmpty();
                      });

              long hour = Duration.ofHours(1).toMillis();
              assertThat(Stream.of(1, 2, 3, 4, 5, 6).map(books::pttl))
                  .containsExactly(hour, hour, hour, -2L, -2L, -1L);
              assertThat(CallScope.current()).isNull();
            });
  }
}
