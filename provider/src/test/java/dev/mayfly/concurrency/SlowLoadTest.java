package dev.mayfly.concurrency;

import static dev.mayfly.concurrency.Backend.LOADED;
import static dev.mayfly.concurrency.Backend.at;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.cache.integration.CacheLoaderException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What other threads may do while a load is running. */
class SlowLoadTest extends Rig {
  private final Gate gate = gate();
  private MayflyCache<String, Long> cache;

  @BeforeEach
  void slowDownOneKey() {
    backend.onLoad = at(KEY, gate::pass);
    cache = open(readThrough());
  }

  @ParameterizedTest
  @EnumSource
  void slowLoadHoldsUpNoOtherKey(Load load) {
    Task loading = gate.stop(() -> load.call(cache, KEY));

    IntStream.range(0, 100).forEach(i -> cache.put("the table grows " + i, 1L));
    for (Write write : Write.values()) {
      write.perform(cache, NEIGHBOUR);
      assertThat(peek(cache, NEIGHBOUR)).isEqualTo(write.after);
    }
    load.call(cache, NEIGHBOUR);

    assertThat(peek(cache, NEIGHBOUR)).isEqualTo(LOADED);
    assertThat(cache.containsKey(KEY)).isFalse();
    gate.open();
    loading.join();
  }

  @ParameterizedTest
  @EnumSource
  void concurrentMissesShareOneLoad(Load load) {
    List<Task> calls = new ArrayList<>(List.of(gate.stop(() -> load.call(cache, KEY))));
    for (Load other : Load.values()) {
      // A processor does not wait for a ticket: it overtakes the load.
      if (other != Load.LOAD_ALL && (load.claims() || !other.claims())) {
        calls.add(Task.start(() -> other.call(cache, KEY)).waiting());
      }
    }
    calls.add(Task.start(() -> Load.LOAD_ALL.call(cache, KEY)));

    gate.open();
    calls.forEach(Task::join);

    assertThat(backend.loads).hasValue(1);
    assertThat(peek(cache, KEY)).isEqualTo(LOADED);
  }

  static Stream<Arguments> overtakings() {
    return Arrays.stream(Load.values())
        .flatMap(load -> unconditionalWrites().map(write -> Arguments.of(load, write)));
  }

  static Stream<Write> unconditionalWrites() {
    return Stream.of(
        Write.PUT,
        Write.PUT_ALL,
        Write.GET_AND_PUT,
        Write.SET,
        Write.GET_AND_SET,
        Write.INVOKE,
        Write.REMOVE,
        Write.GET_AND_REMOVE,
        Write.INVOKE_REMOVE,
        Write.REMOVE_KEYS,
        Write.REMOVE_ALL);
  }

  @ParameterizedTest
  @MethodSource("overtakings")
  void loadOvertakenByAWriteLeavesNoOldValue(Load load, Write write) {
    overtake(() -> load.call(cache, KEY), write);
  }

  @ParameterizedTest
  @MethodSource("unconditionalWrites")
  void reloadOvertakenByAWriteLeavesNoOldValue(Write write) {
    cache.put(KEY, 1L);
    overtake(() -> Load.loadAll(cache, KEY, /* replace= */ true), write);
  }

  private void overtake(Runnable load, Write write) {
    Task loading = gate.stop(load);
    Task writing = Task.start(() -> write.call(cache, KEY)).settled();

    gate.open();
    loading.join();
    writing.join();

    assertThat(peek(cache, KEY)).isEqualTo(write.after);
  }

  @ParameterizedTest
  @EnumSource
  void clearNeitherWaitsForALoadNorKeepsItsValue(Load load) {
    Task loading = gate.stop(() -> load.call(cache, KEY));

    cache.clear();
    gate.open();
    loading.join();

    assertThat(cache.containsKey(KEY)).isFalse();
    assertThat(cache.size()).isZero();
  }

  static Stream<Arguments> ticketsAndWrites() {
    return Load.withTickets()
        .flatMap(load -> unconditionalWrites().map(write -> Arguments.of(load, write)));
  }

  @ParameterizedTest
  @MethodSource("ticketsAndWrites")
  void writeDoesNotWaitForALoad(Load load, Write write) {
    gate.stop(() -> load.call(cache, KEY));
    Task.start(() -> write.call(cache, KEY)).join();
    assertThat(peek(cache, KEY)).isEqualTo(write.after);
  }

  @ParameterizedTest
  @MethodSource("unconditionalWrites")
  void writeDoesNotWaitForAReload(Write write) {
    cache.put(KEY, 1L);
    gate.stop(() -> Load.loadAll(cache, KEY, /* replace= */ true));
    Task.start(() -> write.call(cache, KEY)).join();
    assertThat(peek(cache, KEY)).isEqualTo(write.after);
  }

  @Test
  void replaceOvertakesALoadAlthoughItFindsNothingToReplace() {
    Task loading = gate.stop(() -> cache.get(KEY));
    assertThat(cache.replace(KEY, 2L)).isFalse();
    gate.open();
    loading.join();
    assertThat(cache.containsKey(KEY)).isFalse();
  }

  @Test
  void processorThatOnlyReadsDoesNotOvertakeAReload() {
    cache.put(KEY, 1L);
    Task loading = gate.stop(() -> Load.loadAll(cache, KEY, /* replace= */ true));
    Load.INVOKE.call(cache, KEY);
    gate.open();
    loading.join();
    assertThat(cache.get(KEY)).isEqualTo(LOADED);
  }

  @Test
  void overtakenLoadAnswersThoseWhoWereWaitingForIt() {
    Runnable get = () -> assertThat(cache.get(KEY)).isEqualTo(LOADED);
    List<Task> calls = List.of(gate.stop(get), Task.start(get).waiting());
    cache.remove(KEY);
    gate.open();
    calls.forEach(Task::join);
    assertThat(backend.loads).hasValue(1);
    assertThat(cache.containsKey(KEY)).isFalse();
  }

  @Test
  void overtakenComputeIfAbsentReturnsThePresentValue() {
    Task computing =
        gate.stop(
            () ->
                assertThat(cache.computeIfAbsent(KEY, Lifetime.DEFAULT, backend::load))
                    .isEqualTo(2));
    cache.put(KEY, 2L);
    gate.open();
    computing.join();
  }

  @Test
  void thoseWhoWaitedForAFailedLoadShareOneMore() {
    Gate second = gate();
    backend.onLoad =
        key -> {
          (backend.loads.get() == 1 ? gate : second).pass();
          throw new IllegalStateException("The database is down.");
        };
    Task first = gate.stop(() -> cache.get(KEY));
    List<Task> waiters =
        Stream.generate(() -> Task.start(() -> cache.get(KEY)).waiting()).limit(19).toList();
    List<Object> firstWaits = waiters.stream().map(Task::blocker).toList();
    gate.open();
    second.awaitArrivals(1);
    IntStream.range(0, 19).forEach(i -> waiters.get(i).waitingAgain(firstWaits.get(i)));
    second.open();

    assertThat(first.failure()).isInstanceOf(CacheLoaderException.class);
    waiters.forEach(task -> assertThat(task.failure()).isInstanceOf(CacheLoaderException.class));
    assertThat(backend.loads).hasValue(2);
  }

  @Test
  void functionIsNotAnsweredByTheNullOfAnother() {
    Task first =
        gate.stop(
            () ->
                cache.computeIfAbsent(
                    KEY,
                    Lifetime.DEFAULT,
                    key -> {
                      gate.pass();
                      return null;
                    }));
    Task second =
        Task.start(
                () ->
                    assertThat(cache.computeIfAbsent(KEY, Lifetime.DEFAULT, key -> 2L))
                        .isEqualTo(2))
            .waiting();
    gate.open();
    first.join();
    second.join();
  }

  @Test
  void listenerOfABulkLoadMayReadItsOtherKeys() {
    gate.open();
    var listener = new Recorder();
    listener.onEvent = event -> List.of(KEY, NEIGHBOUR).forEach(cache::get);
    cache.registerCacheEntryListener(listener.listening(true));
    assertThat(cache.getAll(Set.of(KEY, NEIGHBOUR))).hasSize(2);
    assertThat(backend.loads).hasValue(2);
  }

  @Test
  void missThatFollowsAClearDoesNotShareTheOvertakenLoad() {
    gate.stop(() -> cache.get(KEY));
    cache.clear();
    Task later = gate.stop(() -> cache.get(KEY));

    gate.open();
    later.join();

    assertThat(backend.loads).hasValue(2);
  }

  @Test
  void bulkCallHoldsNoKeyWhileItWaitsForAnother() {
    gate.stop(() -> cache.get(KEY));
    Task bulk = Task.start(() -> cache.getAll(Set.of(KEY, NEIGHBOUR))).waiting();

    assertThat(cache.getAndPut(NEIGHBOUR, 2L)).isEqualTo(LOADED);

    gate.open();
    bulk.join();
  }
}
