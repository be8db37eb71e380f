package dev.mayfly.concurrency;

import static dev.mayfly.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.util.Throwables.getStackTrace;
import static org.junit.jupiter.params.provider.EnumSource.Mode.EXCLUDE;

import dev.mayfly.Lifetime;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code close()} while calls are under way. */
class ClosingTest extends Rig {
  @RepeatedTest(10)
  void callsDuringACloseEitherWorkOrSayThatItIsClosed() {
    var listener = new Recorder();
    var cache =
        open(
            writeThrough()
                .withExpireAfterWrite(TTL)
                .withListener(listener.listening(true))
                .withListener(new Recorder().listening(false)));
    var lateWrites = new AtomicInteger();
    backend.onWrite = key -> lateWrites.addAndGet(backend.closed ? 1 : 0);
    Runnable traffic =
        () -> {
          while (true) {
            Arrays.stream(Write.values()).forEach(write -> write.perform(cache, KEY));
            clock.advance(TTL);
          }
        };
    List<Task> callers = Stream.generate(() -> Task.start(traffic)).limit(4).toList();
    listener.await(ON_REDIS ? 40 : 200);

    manager().close();

    for (Task caller : callers) {
      // On Redis, a call may be cut off between its round trips.
      boolean cutOff =
          ON_REDIS && getStackTrace(caller.failure()).contains("the cache manager is closed");
      if (!cutOff) {
        assertThat(caller.failure())
            .hasStackTraceContaining("IllegalStateException: Cache 'cache-1' is closed");
      }
    }
    assertThat(backend.closed).isTrue();
    assertThat(lateWrites).hasValue(0);
  }

  @ParameterizedTest
  @EnumSource(mode = EXCLUDE, names = "COMPUTE_IF_ABSENT")
  void loaderIsClosedOnlyOnceItsLoadHasEnded(Load load) {
    var cache = open(readThrough());
    Gate gate = gate();
    backend.onLoad = key -> gate.pass();
    gate.stop(() -> load.call(cache, KEY));

    assertClosedLast(gate, () -> backend.closed);
  }

  @Test
  void policyIsClosedOnlyOnceItHasAnswered() {
    var policy = new HookedPolicy();
    var cache = open(PLAIN.withExpiryPolicy(() -> policy));
    Gate gate = gate();
    policy.onAsk = gate::pass;
    gate.stop(() -> cache.put(KEY, 1L));

    assertClosedLast(gate, () -> policy.closed);
  }

  private void assertClosedLast(Gate gate, BooleanSupplier closed) {
    Task closing = Task.start(manager()::close).waiting();
    assertThat(closed.getAsBoolean()).isFalse();

    gate.open();
    closing.join();
    assertThat(closed.getAsBoolean()).isTrue();
  }

  @Test
  @Tag("slow")
  void closeGivesUpOnALoaderThatHangsAndMeanwhileHoldsUpNoOtherCache() {
    var cache = open(readThrough());
    Gate gate = gate();
    backend.onLoad = key -> gate.pass();
    gate.stop(() -> cache.get(KEY));

    Task closing = Task.start(cache::close).waiting();
    open(PLAIN).close();
    assertThat(backend.closed).isFalse();

    closing.join();
    assertThat(backend.closed).isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void listenerMayCloseItsOwnManager(boolean synchronous) {
    var listener = new Recorder();
    var cache = open(PLAIN.withListener(listener.listening(synchronous)));
    var returned = new AtomicBoolean();
    listener.onEvent =
        event -> {
          cache.getCacheManager().close();
          returned.set(true);
        };

    cache.put(KEY, 1L);

    eventually("close returns", returned::get);
    assertThat(manager().isClosed()).isTrue();
    assertThat(cache.isClosed()).isTrue();
  }

  @Test
  void futuresThatStillWaitForASourceSayThatTheManagerHasClosed() {
    var cache = open(PLAIN).async();
    var source = new CompletableFuture<Long>();
    var loading = cache.computeIfAbsent(KEY, Lifetime.DEFAULT, key -> source);
    eventually("the load begins", () -> source.getNumberOfDependents() > 0);
    var sharing = cache.computeIfAbsent(KEY, Lifetime.DEFAULT, key -> source);

    manager().close();

    for (var future : List.of(loading, sharing)) {
      assertThat(Task.start(future::join).failure()).hasStackTraceContaining("is closed");
    }
  }
}
