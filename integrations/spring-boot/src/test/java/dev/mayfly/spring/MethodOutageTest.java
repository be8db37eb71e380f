package dev.mayfly.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.StoreUnavailableException;
import dev.mayfly.spring.Shelf.Route;
import dev.mayfly.testing.RedisServer;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.SimpleCacheErrorHandler;

@Tag("slow")
@Timeout(60)
final class MethodOutageTest {
  @AutoClose private final RedisServer server = RedisServer.start();
  private final AtomicInteger runs = new AtomicInteger();

  private Object killServer() {
    runs.incrementAndGet();
    server.kill();
    return "Dune";
  }

  private ApplicationContextRunner runner() {
    return Shelf.runner(server).withPropertyValues("mayfly.redis.timeout=2s");
  }

  @Test
  void methodsRunOnceAndAnswerWhenTheServerDiesDuringOne() {
    runner()
        .run(
            context -> {
              Shelf shelf = context.getBean(Shelf.class);
              shelf.findInTwo(0, () -> "opens both caches");

              assertThat(shelf.findOnce(1, this::killServer)).isEqualTo("Dune");
              for (Route route : Route.values()) {
                assertThat(route.read(shelf, 1, runs::incrementAndGet)).isEqualTo(runs.get());
              }
              shelf.save(1, "Emma");
              shelf.delete(1);
              shelf.deleteAll();
              shelf.outdate(1);
              shelf.saveLater(1, "Emma").block();
              shelf.deleteAllLater().join();

              assertThat(runs).hasValue(1 + Route.values().length);
            });
  }

  @Test
  void explicitFailureReachesTheErrorHandlerAndTheMethodStillRunsOnce() {
    List<RuntimeException> failures = new CopyOnWriteArrayList<>();
    runner()
        .withPropertyValues("mayfly.defaults.on-outage=fail")
        .run(
            context -> {
              Shelf shelf = context.getBean(Shelf.class);
              CacheInterceptor interceptor = context.getBean(CacheInterceptor.class);
              interceptor.setErrorHandler(
                  new SimpleCacheErrorHandler() {
                    @Override
                    public void handleCacheGetError(RuntimeException e, Cache cache, Object key) {
                      failures.add(e);
                    }
                  });

              assertThat(shelf.findResolved(1, this::killServer)).isEqualTo("Dune");
              assertThat(Route.SYNC.read(shelf, 1, runs::incrementAndGet)).isEqualTo(2);
              assertThat(Route.SYNC_MONO.read(shelf, 1, runs::incrementAndGet)).isEqualTo(3);

              assertThat(failures).hasSize(3).allMatch(StoreUnavailableException.class::isInstance);
              assertThatThrownBy(() -> shelf.save(1, "Emma"))
                  .isInstanceOf(StoreUnavailableException.class);
              assertThatThrownBy(shelf.saveLater(1, "Emma")::block)
                  .isInstanceOf(StoreUnavailableException.class);
            });
  }

  @Test
  void cacheThatIsFirstUsedDuringAnOutageIsBypassed() {
    server.kill();

    runner()
        .run(
            context ->
                assertThat(context.getBean(Shelf.class).find(1, () -> "Dune")).isEqualTo("Dune"));
  }
}
