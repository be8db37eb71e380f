package dev.mayfly.concurrency;

import static dev.mayfly.concurrency.Backend.LOADED;
import static dev.mayfly.concurrency.Backend.at;
import static dev.mayfly.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyEntry;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.cache.processor.EntryProcessor;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Loaders, writers, processors, expiry policies and weighers that throw or block. */
class CallbackFaultTest extends Rig {
  private final Recorder listener = new Recorder();
  private final HookedPolicy policy = new HookedPolicy();

  /** Runs a write that must fail, and shows that it left no trace. */
  private void assertNothingChanges(MayflyCache<String, Long> cache, Runnable write) {
    cache.registerCacheEntryListener(listener.listening(true));
    Long value = peek(cache, KEY);
    long deadline = cache.pexpireTime(KEY);

    Fault.assertReaches(write);

    assertThat(cache.pexpireTime(KEY)).isEqualTo(deadline);
    assertThat(peek(cache, KEY)).isEqualTo(value);
    assertThat(cache.size()).isEqualTo(value == null ? 0 : 1);
    assertThat(listener.heard()).isEmpty();
    assertFree(cache, KEY);
  }

  @ParameterizedTest
  @MethodSource("dev.mayfly.concurrency.Fault#onEachWrite")
  void failedWriterLeavesTheOldValueInPlace(Write write, Fault fault) {
    var cache = open(writeThrough().withExpireAfterWrite(HOUR));
    write.arrange(cache, KEY);
    clock.advance(TTL);
    backend.onWrite = key -> fault.raise();

    assertNothingChanges(cache, () -> write.call(cache, KEY));
  }

  @ParameterizedTest
  @MethodSource("dev.mayfly.concurrency.Fault#onEachLoad")
  void failedLoaderLeavesTheKeyAbsent(Load load, Fault fault) {
    var cache = open(readThrough());
    backend.onLoad = key -> fault.raise();

    assertNothingChanges(cache, () -> load.call(cache, KEY));
  }

  @ParameterizedTest
  @EnumSource
  void failedProcessorChangesNothing(Fault fault) {
    var cache = open(PLAIN.withExpireAfterWrite(HOUR));
    cache.put(KEY, 1L);
    EntryProcessor<String, Long, Void> processor =
        (entry, unused) -> {
          entry.setValue(2L);
          entry.unwrap(MayflyEntry.class).setLifetime(Lifetime.FOREVER);
          fault.raise();
          return null;
        };

    assertNothingChanges(cache, () -> cache.invoke(KEY, processor));
  }

  @ParameterizedTest
  @EnumSource
  @Tag(HEAP)
  void failedWeigherStopsABulkWriteBeforeItsWriter(Fault fault) {
    var cache =
        open(
            writeThrough()
                .withMaxWeight(
                    100,
                    (key, value) -> {
                      at(NEIGHBOUR, fault::raise).accept(key);
                      return 1;
                    }));
    cache.put(KEY, 1L);
    var written = new AtomicInteger();
    backend.onWrite = key -> written.incrementAndGet();

    assertNothingChanges(cache, () -> cache.putAll(Map.of(KEY, 2L, NEIGHBOUR, 2L)));

    assertThat(written).hasValue(0);
    assertFree(cache, NEIGHBOUR);
  }

  @ParameterizedTest
  @EnumSource
  @Tag(HEAP)
  void failedBulkWriteGivesBackTheRoomThatItReserved(Fault fault) {
    var cache = open(writeThrough().withMaxEntries(2).withEviction(false));
    backend.onWrite = key -> fault.raise();
    assertNothingChanges(cache, () -> cache.putAll(Map.of(KEY, 1L, NEIGHBOUR, 1L)));

    backend.onWrite = key -> {};
    cache.putAll(Map.of("c", 1L, "d", 1L));

    assertThat(cache.size()).isEqualTo(2);
  }

  @ParameterizedTest
  @MethodSource("dev.mayfly.concurrency.Fault#onEachWrite")
  void policyThatThrowsLeavesTheNewValueOrElseFailsTheWrite(Write write, Fault fault) {
    var cache = open(PLAIN.withExpiryPolicy(() -> policy));
    write.arrange(cache, KEY);
    policy.onAsk = fault::raise;

    Throwable failure = catchThrowable(() -> write.call(cache, KEY));

    policy.onAsk = () -> {};
    if (fault != Fault.ERROR) {
      assertThat(failure).isNull();
    }
    assertThat(cache.get(KEY)).isEqualTo(failure == null ? write.after : write.before);
    assertFree(cache, KEY);
  }

  @ParameterizedTest
  @EnumSource
  void waiterLoadsForItselfWhenTheLoadItWaitedForFails(Fault fault) {
    var cache = open(readThrough());
    Gate gate = gate();
    backend.onLoad =
        key -> {
          gate.pass();
          fault.raise();
        };
    Task first = gate.stop(() -> cache.get(KEY));
    backend.onLoad = key -> {};
    Task second = Task.start(() -> assertThat(cache.get(KEY)).isEqualTo(LOADED)).waiting();

    gate.open();

    assertThat(first.failure()).isNotNull();
    second.join();
  }

  @ParameterizedTest
  @EnumSource
  void blockedWriterHoldsUpNeitherReadersNorOtherKeys(Write write) {
    var cache = open(writeThrough().withExpireAfterAccess(HOUR));
    write.arrange(cache, KEY);
    Gate gate = gate();
    backend.onWrite = at(KEY, gate::pass);
    Task writing = gate.stop(() -> write.call(cache, KEY));

    assertThat(cache.get(KEY)).isEqualTo(write.before);
    assertThat(cache.pttl(KEY) > 0).isEqualTo(write.before != null);
    assertThat(cache.iterator().hasNext()).isEqualTo(write.before != null);
    assertThat(cache.increment(NEIGHBOUR, 1, Lifetime.DEFAULT)).isOne();

    gate.open();
    writing.join();
    assertThat(cache.get(KEY)).isEqualTo(write.after);
  }

  @Test
  void blockedPolicyHoldsUpNoOtherKey() {
    var cache = open(PLAIN.withExpiryPolicy(() -> policy));
    Gate gate = gate();
    policy.onAsk = gate::pass;
    Task writing = gate.stop(() -> cache.put(KEY, 1L));
    policy.onAsk = () -> {};

    cache.put(NEIGHBOUR, 2L);

    assertThat(cache.getAll(Set.of(KEY, NEIGHBOUR))).containsOnlyKeys(NEIGHBOUR);
    gate.open();
    writing.join();
  }

  @Test
  @Tag(HEAP)
  void blockedProcessorStopsNeitherTheSamplerNorEviction() {
    var cache = open(PLAIN.withExpireAfterWrite(TTL).withMaxEntries(10));
    cache.put(KEY, 1L);
    hold(cache, KEY, gate());

    IntStream.range(0, 100).forEach(i -> cache.put("k" + i, 1L));
    assertThat(cache.size()).isEqualTo(10);
    clock.advance(TTL);

    eventually("only the held entry is left", () -> cache.size() == 1);
  }
}
