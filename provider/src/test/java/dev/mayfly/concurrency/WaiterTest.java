package dev.mayfly.concurrency;

import static dev.mayfly.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.params.provider.EnumSource.Mode.EXCLUDE;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import javax.cache.CacheException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A thread that waits for a key is interrupted, or runs out of patience. */
class WaiterTest extends Rig {
  private final Gate gate = gate();

  @ParameterizedTest
  @EnumSource
  void interruptedWriterChangesNothingAndKeepsItsFlag(Write write) {
    assumeWaitsForAClaim(write);
    var cache = open(PLAIN);
    write.arrange(cache, KEY);

    assertLeavesWhenInterrupted(cache, () -> write.call(cache, KEY));
  }

  @ParameterizedTest
  @EnumSource(mode = EXCLUDE, names = "LOAD_ALL")
  void interruptedMissLoadsNothingAndKeepsItsFlag(Load load) {
    var cache = open(readThrough());

    assertLeavesWhenInterrupted(cache, () -> load.call(cache, KEY));

    assertThat(backend.loads).hasValue(0);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void waitersAreServedInTheOrderOfTheirComing(boolean present) {
    var cache = open(PLAIN);
    List<Integer> served = new CopyOnWriteArrayList<>();
    IntFunction<Runnable> call =
        i ->
            () ->
                cache.invoke(
                    KEY,
                    (entry, unused) -> {
                      gate.pass();
                      return served.add(i);
                    });
    if (present) {
      cache.put(KEY, 1L);
    }
    gate.stop(call.apply(0));
    List<Task> waiters =
        IntStream.range(1, 30).mapToObj(i -> Task.start(call.apply(i)).waiting()).toList();
    gate.open();
    waiters.forEach(Task::join);
    assertThat(served).hasSize(30).isSorted();
  }

  @Test
  void releaseWakesOnlyTheFirstWaiterAndTheNextInItsPlace() {
    var cache = open(PLAIN);
    Gate next = gate();
    hold(cache, KEY, gate);
    Task.start(() -> cache.invoke(KEY, (entry, unused) -> passing(next))).waiting();
    Task.start(() -> cache.put(KEY, 2L)).waiting();
    Task last = Task.start(() -> cache.put(KEY, 3L)).waiting();
    long waits = last.waits();
    gate.open();
    next.awaitArrivals(1);
    assertThat(last.waits()).isEqualTo(waits);
  }

  private static void assumeWaitsForAClaim(Write write) {
    assumeFalse(ON_REDIS && write == Write.REMOVE_ALL, "It overtakes the claim instead.");
  }

  private static boolean passing(Gate gate) {
    gate.pass();
    return true;
  }

  @Test
  void interruptedExpireLeavesTheDeadline() {
    var cache = open(PLAIN);
    cache.put(KEY, 1L);

    assertLeavesWhenInterrupted(cache, () -> cache.expire(KEY, TTL));

    assertThat(cache.pttl(KEY)).isEqualTo(MayflyCache.NO_DEADLINE);
  }

  private void assertLeavesWhenInterrupted(MayflyCache<String, Long> cache, Runnable call) {
    hold(cache, KEY, gate);
    Task interrupted =
        Task.start(
                () -> {
                  assertThatThrownBy(call::run)
                      .isInstanceOf(CacheException.class)
                      .hasRootCauseInstanceOf(InterruptedException.class);
                  assertThat(Thread.interrupted()).isTrue();
                })
            .waiting();
    Task patient = Task.start(() -> cache.increment(KEY, 1, Lifetime.DEFAULT)).waiting();

    interrupted.interrupt();
    interrupted.join();
    gate.open();
    patient.join();

    assertThat(cache.get(KEY)).isEqualTo(8);
  }

  @ParameterizedTest
  @EnumSource
  void waitEndsAtTheClaimTimeout(Write write) {
    assumeWaitsForAClaim(write);
    settings.put("mayfly.claim-timeout", "1ms");
    var cache = open(PLAIN);
    write.arrange(cache, KEY);
    Task holder = hold(cache, KEY, gate);

    assertThatThrownBy(() -> write.call(cache, KEY))
        .isInstanceOf(CacheException.class)
        .hasStackTraceContaining("raise claim-timeout");

    gate.open();
    holder.join();
    assertThat(cache.get(KEY)).isEqualTo(7);
  }

  @ParameterizedTest
  @EnumSource
  void interruptedThreadThatNeedNotWaitIsServed(Write write) {
    var cache = open(PLAIN.withListener(new Recorder().listening(true)));

    Task.start(
            () -> {
              Thread.currentThread().interrupt();
              write.perform(cache, KEY);
              assertThat(Thread.interrupted()).isTrue();
            })
        .join();

    assertThat(cache.get(KEY)).isEqualTo(write.after);
  }

  @Test
  @Tag(HEAP)
  void bulkCallsOwnSourceDoesNotUseUpItsPatience() {
    settings.put("mayfly.claim-timeout", "200ms");
    var cache = open(readThrough());
    backend.onLoad = Backend.at(KEY, gate::pass);
    Task other = gate.stop(() -> cache.get(KEY));
    backend.onLoad =
        key -> {
          long start = System.nanoTime();
          gate.open();
          other.join();
          eventually("the limit passes", () -> System.nanoTime() - start > 200_000_000);
        };

    assertThat(cache.getAll(Set.of(KEY, NEIGHBOUR))).hasSize(2);
  }
}
