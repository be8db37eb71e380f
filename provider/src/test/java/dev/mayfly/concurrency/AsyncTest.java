package dev.mayfly.concurrency;

import static dev.mayfly.Lifetime.DEFAULT;
import static dev.mayfly.concurrency.Backend.LOADED;
import static dev.mayfly.testing.Eventually.eventually;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.ExpireOption;
import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code async()} and the bulk form of {@code computeIfAbsent}. */
class AsyncTest extends Rig {

  private final AtomicInteger calls = new AtomicInteger();
  private final CompletableFuture<Long> source = new CompletableFuture<>();

  private CompletableFuture<Long> slow(String key) {
    calls.incrementAndGet();
    return source;
  }

  @Test
  void commandsAnswerAsTheBlockingOnesDo() {
    var cache = open(PLAIN).async();

    assertThat(cache.get(KEY).join()).isNull();
    assertThat(cache.setIfPresent(KEY, 1L, DEFAULT).join()).isFalse();
    assertThat(cache.setIfAbsent(KEY, 1L, Lifetime.of(HOUR)).join()).isTrue();
    assertThat(cache.setIfAbsent(KEY, 2L, DEFAULT).join()).isFalse();
    assertThat(cache.ttl(KEY).join()).isBetween(3500L, 3600L);
    assertThat(cache.persist(KEY).join()).isTrue();
    assertThat(cache.pexpireTime(KEY).join()).isEqualTo(MayflyCache.NO_DEADLINE);
    assertThat(cache.getAndSet(KEY, 3L, DEFAULT).join()).isEqualTo(1);
    assertThat(cache.increment(KEY, 2, DEFAULT).join()).isEqualTo(5);
    assertThat(cache.getAndExpire(KEY, Lifetime.of(HOUR)).join()).isEqualTo(5);
    assertThat(cache.expire(KEY, HOUR, ExpireOption.NX).join()).isFalse();
    assertThat(cache.expireAt(KEY, Instant.EPOCH).join()).isTrue();
    assertThat(cache.pttl(KEY).join()).isEqualTo(MayflyCache.NO_KEY);
    cache.put(KEY, 6L).join();
    cache.putAll(Map.of("c", 7L, "d", 8L)).join();
    assertThat(cache.remove("d").join()).isTrue();
    assertThat(cache.getAll(Set.of(KEY, "c", "d")).join()).isEqualTo(Map.of(KEY, 6L, "c", 7L));
  }

  @Test
  @Tag(HEAP)
  void hitsAndLoadsThatCompleteAtOnceGiveCompletedFutures() {
    var cache = open(PLAIN).async();

    assertThat(cache.computeIfAbsent(KEY, DEFAULT, key -> completedFuture(1L)))
        .isCompletedWithValue(1L);
    assertThat(cache.get(KEY)).isCompletedWithValue(1L);
    assertThat(cache.get(NEIGHBOUR)).isCompletedWithValue(null);
    assertThat(cache.put(KEY, 2L)).isCompleted();
  }

  @Test
  void noCallWaitsForAClaimedKey() {
    var cache = open(PLAIN);
    var async = cache.async();
    Gate gate = gate();
    hold(cache, KEY, gate);

    List<CompletableFuture<?>> waiting =
        List.of(
            async.set(KEY, 7L, DEFAULT),
            async.putAll(Map.of(KEY, 7L)),
            async.increment(KEY, 0, DEFAULT),
            async.expire(KEY, HOUR),
            async.computeIfAbsent(KEY, DEFAULT, this::slow),
            async.computeAllIfAbsent(Set.of(KEY), DEFAULT, keys -> new CompletableFuture<>()));

    assertThat(waiting).noneMatch(CompletableFuture::isDone);
    gate.open();
    waiting.forEach(CompletableFuture::join);
    assertThat(cache.get(KEY)).isEqualTo(7);
    assertThat(calls).hasValue(0);
  }

  @Test
  void readThroughLoadsOnAWorkerAndIsShared() {
    var cache = open(readThrough());
    Gate gate = gate();
    backend.onLoad = key -> gate.pass();

    CompletableFuture<Long> first = cache.async().get(KEY);
    gate.awaitArrivals(1);
    Task blocking = Task.start(() -> assertThat(cache.get(KEY)).isEqualTo(LOADED)).waiting();
    var bulk = cache.async().getAll(Set.of(KEY));
    gate.open();

    assertThat(first.join()).isEqualTo(LOADED);
    assertThat(bulk.join()).isEqualTo(Map.of(KEY, LOADED));
    blocking.join();
    assertThat(backend.loads).hasValue(1);
  }

  @Test
  void cancellingOneCallersFutureHarmsNoOther() {
    var cache = open(PLAIN);
    var first = cache.async().computeIfAbsent(KEY, DEFAULT, this::slow);
    eventually("the load begins", () -> calls.get() == 1);
    var second = cache.async().computeIfAbsent(KEY, DEFAULT, this::slow);

    first.cancel(true);
    source.complete(1L);

    assertThat(second.join()).isEqualTo(1);
    assertThat(cache.get(KEY)).isEqualTo(1);
    assertThat(calls).hasValue(1);
  }

  @Test
  void overtakenFutureStoresNothingAndCallsNoWriter() {
    var cache = open(writeThrough());
    List<String> written = new CopyOnWriteArrayList<>();
    backend.onWrite = written::add;
    var loading = cache.async().computeIfAbsent(KEY, DEFAULT, this::slow);
    eventually("the load begins", () -> calls.get() == 1);

    cache.put(KEY, 2L);
    source.complete(1L);

    assertThat(loading.join()).isEqualTo(2);
    assertThat(cache.get(KEY)).isEqualTo(2);
    assertThat(written).hasSize(1);
  }

  @Test
  void futureThatNeverCompletesGivesUpItsKey() {
    settings.put("mayfly.claim-timeout", "50ms");
    var cache = open(PLAIN);

    assertThatThrownBy(cache.async().computeIfAbsent(KEY, DEFAULT, this::slow)::join)
        .hasMessageContaining("raise claim-timeout");

    assertThat(cache.computeIfAbsent(KEY, DEFAULT, key -> 2L)).isEqualTo(2);
    source.complete(1L);
    assertThat(cache.get(KEY)).isEqualTo(2);
  }

  @Test
  void failuresComeThroughTheFutureAndLeaveTheKeyFree() {
    var cache = open(PLAIN);
    var down = new IllegalStateException("down");
    List<Function<String, CompletionStage<Long>>> sources =
        List.of(
            key -> CompletableFuture.failedFuture(down),
            key -> CompletableFuture.failedStage(down),
            key -> {
              throw down;
            });

    for (var failing : sources) {
      assertThatThrownBy(cache.async().computeIfAbsent(KEY, DEFAULT, failing)::join).hasCause(down);
    }
    assertThatThrownBy(cache.async().computeIfAbsent(KEY, DEFAULT, key -> null)::join)
        .hasCauseInstanceOf(NullPointerException.class);

    assertThat(cache.statistics().failedLoads()).isEqualTo(4);
    assertThat(cache.computeIfAbsent(KEY, DEFAULT, key -> 1L)).isEqualTo(1);
  }

  @Test
  void stagesThatWaitForTheCacheAllFinish() {
    var cache = open(PLAIN).async();
    Gate gate = gate();
    Task stuck = gate.stop(() -> cache.increment(KEY, 1, DEFAULT).thenRun(gate::pass).join());

    List<CompletableFuture<Long>> nested =
        IntStream.range(0, 150)
            .mapToObj(
                i ->
                    cache
                        .increment("k" + i, 1, DEFAULT)
                        .thenApply(one -> cache.increment("k" + i, 1, DEFAULT).join()))
            .toList();

    assertThat(nested).allMatch(future -> future.join() == 2);
    gate.open();
    stuck.join();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void bulkSourceIsAskedOnceForTheMissesThatNobodyElseLoads(boolean async) {
    var cache = open(PLAIN);
    cache.put("hit", 1L);
    var unused = cache.async().computeIfAbsent("running", DEFAULT, this::slow);
    eventually("the load begins", () -> calls.get() == 1);
    Set<String> keys = Set.of("hit", "running", "a", "unknown");
    List<Set<String>> asked = new CopyOnWriteArrayList<>();
    Function<Set<String>, Map<String, Long>> bulk =
        wanted -> {
          asked.add(wanted);
          source.complete(2L);
          return Map.of("a", 3L, "unasked", 4L);
        };

    Map<String, Long> values =
        async
            ? cache
                .async()
                .computeAllIfAbsent(keys, DEFAULT, bulk.andThen(CompletableFuture::completedFuture))
                .join()
            : cache.computeAllIfAbsent(keys, DEFAULT, bulk);

    assertThat(values).isEqualTo(Map.of("hit", 1L, "running", 2L, "a", 3L));
    assertThat(asked).containsExactly(Set.of("a", "unknown"));
    assertThat(cache.size()).isEqualTo(3);
  }

  @Test
  void loadThatWaitsForAThreadDoesNotHoldItsKey() {
    var cache = open(readThrough());
    Gate gate = gate();
    backend.onLoad =
        key -> {
          if (!key.equals(KEY)) {
            gate.pass();
            cache.get(KEY);
          }
        };
    var dependent = IntStream.range(0, 32).mapToObj(i -> cache.async().get("k" + i)).toList();
    gate.awaitArrivals(32);
    var queued = cache.async().get(KEY);

    gate.open();

    assertThat(dependent).allMatch(future -> future.join().equals(LOADED));
    assertThat(queued.join()).isEqualTo(LOADED);
    assertThat(backend.loads).hasValue(33);
  }
}
