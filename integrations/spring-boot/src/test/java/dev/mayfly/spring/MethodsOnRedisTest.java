package dev.mayfly.spring;

import static dev.mayfly.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.spring.Shelf.Route;
import dev.mayfly.testing.RedisServer;
import io.lettuce.core.RedisClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

@Tag("slow")
final class MethodsOnRedisTest extends CachedMethodContract {
  @AutoClose private static final RedisServer SERVER = RedisServer.start();

  @AutoClose private final RedisClient client = RedisClient.create(SERVER.uri());

  @Override
  Map<String, Object> settings() {
    return Map.of(
        "mayfly.redis.uri", SERVER.uri(),
        "mayfly.redis.timeout", "5m",
        "mayfly.defaults.store", "redis");
  }

  @Override
  void assertNothingIsLeft() {
    try (var connection = client.connect()) {
      eventually("no key is left", () -> connection.sync().keys("*books*[12]").isEmpty());
    }
  }

  @ParameterizedTest
  @EnumSource
  void resultThatCannotBeSentIsReturnedAndCounted(Route route) {
    Thread result = new Thread(() -> {});
    long bypassed = books.statistics().bypassedCalls();

    assertThat(route.read(shelf, 1, () -> result)).isSameAs(result);

    assertThat(books.statistics().bypassedCalls()).isEqualTo(bypassed + 1);
    assertNothingIsLeft();
  }

  @Test
  void putThatCannotBeSentLeavesNoOlderValue() {
    shelf.save(1, "old");
    shelf.save(2, "old");

    shelf.save(1, new Thread(() -> {}));
    shelf.saveLater(2, new Thread(() -> {})).block();

    assertNothingIsLeft();
  }

  /** With the server frozen, a call that waited for it would keep the loop from the next call. */
  @Test
  void noAsynchronousMethodBlocksAnEventLoop() {
    List<Supplier<Mono<?>>> calls = new ArrayList<>();
    for (Route route : Route.values()) {
      if (route.compareTo(Route.FUTURE) >= 0) {
        calls.add(
            () ->
                route.start(
                    shelf,
                    route.name().hashCode(),
                    () -> CompletableFuture.completedFuture("Dune")));
      }
    }
    calls.add(() -> shelf.saveLater(1, "Dune"));
    calls.add(() -> shelf.deleteLater(1));
    calls.add(() -> shelf.outdateLater(1));
    calls.add(() -> Mono.fromFuture(shelf.deleteAllLater()));

    assertNoneBlocks(calls);
  }

  @ParameterizedTest
  @EnumSource(names = {"FUTURE", "SYNC_FUTURE", "MONO", "SYNC_MONO", "FLUX", "SYNC_FLUX"})
  void threadThatGivesTheResultDoesNotWaitForItsStoring(Route route) {
    CompletableFuture<Object> result = new CompletableFuture<>();
    CompletableFuture<Object> answer = route.start(shelf, 1, () -> result).toFuture();
    eventually("the method runs", () -> result.getNumberOfDependents() > 0);

    assertNoneBlocks(
        List.of(
            () -> Mono.fromRunnable(() -> result.complete("Dune")).then(Mono.fromFuture(answer))));

    assertThat(route.read(shelf, 1, CACHED)).isEqualTo("Dune");
  }

  private static void assertNoneBlocks(List<Supplier<Mono<?>>> calls) {
    Scheduler loop = Schedulers.newSingle("event-loop");
    List<CompletableFuture<?>> results = new ArrayList<>();
    SERVER.signal("STOP");
    try {
      for (Supplier<Mono<?>> call : calls) {
        results.add(Mono.defer(call).subscribeOn(loop).toFuture());
      }
      Mono.fromRunnable(() -> {}).subscribeOn(loop).block(Duration.ofSeconds(30));

      assertThat(results).noneMatch(CompletableFuture::isDone);
    } finally {
      SERVER.signal("CONT");
    }
    results.forEach(CompletableFuture::join);
    loop.dispose();
  }
}
