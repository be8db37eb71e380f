package dev.mayfly.concurrency;

import static dev.mayfly.testing.Eventually.eventually;
import static javax.cache.event.EventType.CREATED;
import static javax.cache.event.EventType.EXPIRED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.concurrency.Recorder.Heard;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each listener hears a key's events once and in order, even if it writes in turn. */
class EventOrderTest extends Rig {
  private final Recorder listener = new Recorder();

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void eventsOfFourWritersAndTheSamplerFormOneChain(boolean synchronous) {
    settings.put("mayfly.hz", "1000");
    var cache = open(PLAIN.withListener(listener.listening(synchronous)));
    var unique = new AtomicLong();

    Task.inParallel(
        4,
        thread -> {
          for (int round = 0; round < (ON_REDIS ? 5 : 50); round++) {
            for (Write write : Write.values()) {
              cache.set(KEY, unique.addAndGet(10), Lifetime.of(TTL));
              clock.advance(TTL.dividedBy(2));
              write.call(cache, KEY);
              cache.expire(KEY, round % 2 == 0 ? Duration.ZERO : TTL);
            }
          }
        });
    cache.put(KEY, -1L);

    eventually(
        "the last write is heard",
        () -> listener.heard().stream().anyMatch(event -> Objects.equals(event.after(), -1L)));
    Long value = null;
    for (Heard event : listener.heard()) {
      assertThat(event.before()).isEqualTo(value);
      value = event.after();
    }
    assertThat(value).isEqualTo(-1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  @Tag(HEAP)
  void readersAndTheSamplerReportEachExpiryOnce(boolean synchronous) {
    var cache = open(PLAIN.withExpireAfterWrite(TTL));
    List<String> keys = IntStream.range(0, 2000).mapToObj(String::valueOf).toList();
    keys.forEach(key -> cache.put(key, 1L));
    cache.registerCacheEntryListener(listener.listening(synchronous));

    clock.advance(TTL);
    Task.inParallel(3, thread -> keys.forEach(key -> assertThat(cache.get(key)).isNull()));

    assertThat(listener.await(keys.size())).hasSameSizeAs(keys).doesNotHaveDuplicates();
    assertThat(cache.statistics().expirations()).isEqualTo(keys.size());
  }

  @ParameterizedTest
  @EnumSource
  void writeReturnsOnlyOnceItsEventHasHadItsTurn(Write write) {
    var cache = open(PLAIN);
    cache.put(KEY, 0L);
    cache.registerCacheEntryListener(listener.listening(true));
    Gate gate = gate();
    listener.onEvent = event -> gate.pass();
    gate.stop(() -> write.arrange(cache, KEY));

    Task second = Task.start(() -> write.call(cache, KEY)).waiting();

    assertThat(listener.heard()).hasSize(1);
    gate.open();
    second.join();
    assertThat(listener.heard()).hasSize(2).endsWith(write.event(KEY));
  }

  @ParameterizedTest
  @EnumSource
  void synchronousListenerMayWriteItsOwnKey(Write write) {
    var cache = open(PLAIN);
    write.arrange(cache, KEY);
    cache.registerCacheEntryListener(listener.listening(true));
    listener.onEvent =
        event -> {
          if (event.equals(write.event(KEY))) {
            cache.put(KEY, 3L);
          }
        };

    write.call(cache, KEY);

    assertThat(listener.heard()).map(Heard::after).containsExactly(write.after, 3L);
    assertThat(cache.get(KEY)).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void expiryListenerMayRenewItsKey(boolean synchronous) {
    var cache = open(PLAIN.withListener(listener.listening(synchronous)));
    listener.onEvent = event -> cache.putIfAbsent(KEY, 2L);
    cache.set(KEY, 1L, Lifetime.of(TTL));

    clock.advance(TTL);

    assertThat(listener.await(3)).map(Heard::type).containsExactly(CREATED, EXPIRED, CREATED);
    assertThat(cache.get(KEY)).isEqualTo(2);
  }

  @Test
  void listenerOfABulkWriteMayWriteTheOtherKeysOfThatWrite() {
    var cache = open(PLAIN.withListener(listener.listening(true)));
    listener.onEvent =
        event -> {
          if (event.type() == CREATED) {
            cache.put(event.key().equals("a") ? "b" : "a", 2L);
          }
        };

    cache.putAll(Map.of("a", 1L, "b", 1L));

    assertThat(cache.getAll(Set.of("a", "b"))).isEqualTo(Map.of("a", 2L, "b", 2L));
    assertThat(listener.heard()).hasSize(4);
  }

  @Test
  void listenerThatWritesItsOwnCacheAndAnotherUnderAParallelStreamFinishes() {
    var cache = open(PLAIN.withListener(listener.listening(true)));
    var other = open(PLAIN.withListener(new Recorder().listening(true)));
    int writes = ON_REDIS ? 200 : 2000;
    listener.onEvent =
        event -> {
          if (event.after() > 0) {
            cache.put(String.valueOf(event.after() % 7), 0L);
            other.increment(KEY, 1, Lifetime.FOREVER);
          }
        };

    Task.inParallel(
        2,
        thread ->
            IntStream.rangeClosed(1, writes)
                .parallel()
                .forEach(i -> cache.put(String.valueOf(i % 5), (long) i)));

    assertThat(other.get(KEY)).isEqualTo(2L * writes);
    assertThat(listener.heard()).hasSize(4 * writes);
  }

  @Test
  void listenersOfTwoCachesMayWriteEachOthersKeyAtOnce() {
    var mirror = new Recorder();
    var left = open(PLAIN.withListener(listener.listening(true)));
    var right = open(PLAIN.withListener(mirror.listening(true)));
    Gate bothListen = gate();
    listener.onEvent = event -> copyCreation(event, bothListen, right);
    mirror.onEvent = event -> copyCreation(event, bothListen, left);
    Task first = bothListen.stop(() -> left.put(KEY, 1L));
    Task second = bothListen.stop(() -> right.put(KEY, 2L));

    bothListen.open();
    first.join();
    second.join();

    assertThat(listener.heard()).map(Heard::after).containsExactly(1L, 2L);
    assertThat(mirror.heard()).map(Heard::after).containsExactly(2L, 1L);
  }

  private static void copyCreation(Heard event, Gate gate, MayflyCache<String, Long> target) {
    if (event.type() == CREATED) {
      gate.pass();
      target.put(event.key(), event.after());
    }
  }
}
