package dev.mayfly.concurrency;

import static dev.mayfly.testing.Eventually.eventually;
import static javax.cache.event.EventType.CREATED;
import static javax.cache.event.EventType.EXPIRED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.concurrency.Recorder.Heard;
import java.util.Map;
import java.util.stream.Stream;
import javax.cache.event.CacheEntryListenerException;
import javax.cache.event.EventType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Listeners and filters that throw or hang. */
class ListenerFaultTest extends Rig {
  private final Recorder first = new Recorder();
  private final Recorder faulty = new Recorder();
  private final Recorder third = new Recorder();

  private void listen(MayflyCache<String, Long> cache, boolean synchronous) {
    Stream.of(first, faulty, third)
        .forEach(listener -> cache.registerCacheEntryListener(listener.listening(synchronous)));
  }

  @ParameterizedTest
  @MethodSource("dev.mayfly.concurrency.Fault#onEachWrite")
  void writeStandsAndOthersHearItWhenAListenerThrows(Write write, Fault fault) {
    var cache = open(PLAIN);
    write.arrange(cache, KEY);
    listen(cache, true);
    faulty.onEvent = event -> fault.raise();

    Fault.assertReaches(() -> write.call(cache, KEY));

    assertThat(cache.get(KEY)).isEqualTo(write.after);
    assertThat(first.heard()).containsExactly(write.event(KEY));
    assertThat(third.heard()).containsExactly(write.event(KEY));
    faulty.onEvent = event -> {};
    cache.put(KEY, 3L);
    assertThat(faulty.heard()).hasSize(2);
  }

  @ParameterizedTest
  @EnumSource
  void filterThatThrowsCostsOnlyItsOwnListenerTheEvent(Fault fault) {
    var cache = open(PLAIN);
    listen(cache, true);
    faulty.filter =
        event -> {
          fault.raise();
          return true;
        };

    assertThatThrownBy(() -> cache.putAll(Map.of(KEY, 1L, NEIGHBOUR, 2L)))
        .isInstanceOf(CacheEntryListenerException.class);

    assertThat(cache.size()).isEqualTo(2);
    assertThat(faulty.heard()).isEmpty();
    assertThat(third.heard()).hasSize(2);
  }

  @ParameterizedTest
  @EnumSource
  void asynchronousListenerThatThrowsHearsTheNextEvent(Fault fault) {
    var cache = open(PLAIN);
    listen(cache, false);
    faulty.onEvent = event -> fault.raise();

    cache.put(KEY, 1L);
    cache.put(KEY, 2L);

    assertThat(faulty.await(2)).isEqualTo(third.await(2));
    assertThat(log.messages()).anyMatch(message -> message.contains("threw on a CREATED event"));
  }

  @ParameterizedTest
  @EnumSource
  @Tag(HEAP)
  void expiryListenerThatThrowsFailsNeitherReadersNorTheSampler(Fault fault) {
    var cache = open(PLAIN.withExpireAfterWrite(TTL));
    cache.putAll(Map.of(KEY, 1L, "unread", 1L));
    cache.set("later", 1L, Lifetime.of(TTL.multipliedBy(2)));
    listen(cache, true);
    faulty.onEvent = event -> fault.raise();

    clock.advance(TTL);
    assertThat(cache.get(KEY)).isNull();
    third.await(2);
    clock.advance(TTL);

    assertThat(third.await(3)).map(Heard::type).containsOnly(EXPIRED);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  @Tag(HEAP)
  void expiryListenerThatHangsStopsNeitherTheSamplerNorOtherCaches(boolean synchronous) {
    Gate gate = gate();
    faulty.onEvent = event -> gate.pass();
    assertExpiryGoesOn(gate, synchronous);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  @Tag(HEAP)
  void filterThatHangsStopsNeitherTheSamplerNorOtherCaches(boolean synchronous) {
    Gate gate = gate();
    faulty.filter =
        event -> {
          gate.pass();
          return true;
        };
    assertExpiryGoesOn(gate, synchronous);
  }

  private void assertExpiryGoesOn(Gate gate, boolean synchronous) {
    var stuck = open(PLAIN.withExpireAfterWrite(TTL));
    stuck.put(KEY, 1L);
    stuck.set("later", 1L, Lifetime.of(TTL.multipliedBy(2)));
    stuck.registerCacheEntryListener(faulty.listening(synchronous));
    clock.advance(TTL);
    gate.awaitArrivals(1);

    var other = open(PLAIN.withExpireAfterWrite(TTL).withListener(third.listening(synchronous)));
    other.put(KEY, 1L);
    clock.advance(TTL);

    assertThat(third.await(2)).map(Heard::type).containsExactly(CREATED, EXPIRED);
    eventually("the stuck cache is empty too", () -> stuck.size() == 0);
    gate.open();
    assertThat(faulty.await(2)).map(Heard::key).containsExactly(KEY, "later");
  }

  @Test
  void asynchronousListenerThatHangsDelaysNoOtherListener() {
    var cache = open(PLAIN);
    listen(cache, false);
    Gate gate = gate();
    faulty.onEvent = event -> gate.pass();

    cache.put(KEY, 1L);
    cache.put(KEY, 2L);

    assertThat(third.await(2)).map(Heard::after).containsExactly(1L, 2L);
  }

  @Test
  void writerThatGivesUpOnAStuckListenerLosesNoEvent() {
    settings.put("mayfly.claim-timeout", "10ms");
    var cache = open(PLAIN.withListener(faulty.listening(true)));
    Gate gate = gate();
    faulty.onEvent = event -> gate.pass();
    gate.stop(() -> cache.put(KEY, 1L));

    assertThatThrownBy(() -> cache.put(KEY, 2L))
        .isInstanceOf(CacheEntryListenerException.class)
        .hasMessageContaining("The write stands");

    gate.open();
    assertThat(faulty.await(2)).map(Heard::after).containsExactly(1L, 2L);
  }

  @Test
  void slowListenerHoldsUpNoOtherKeyWithTheSameHashCode() {
    var slow = new Recorder();
    Gate gate = gate();
    slow.onEvent = event -> Backend.at(KEY, gate::pass).accept(event.key());
    var cache = open(PLAIN.withListener(slow.listening(true)));
    gate.stop(() -> cache.put(KEY, 1L));
    Task.start(() -> cache.put(NEIGHBOUR, 1L)).join();
    assertThat(slow.heard()).extracting(Recorder.Heard::key).contains(NEIGHBOUR);
  }

  @Test
  @Tag(HEAP)
  void listenerThatIsSlowOnOneExpiryHoldsUpNoOtherKeyThatExpiredUnread() {
    var slow = new Recorder();
    var cache = open(PLAIN.withListener(slow.listening(true)));
    cache.set(KEY, 1L, Lifetime.of(TTL));
    cache.set("other", 1L, Lifetime.of(TTL.multipliedBy(2)));
    Gate gate = gate();
    slow.onEvent = event -> Backend.at(KEY, gate::pass).accept(event.key());
    clock.advance(TTL);
    gate.awaitArrivals(1);
    clock.advance(TTL);
    eventually("the other key is reclaimed", () -> cache.size() == 0);

    Task.start(() -> cache.put("other", 2L)).join();
    assertThat(slow.heard())
        .filteredOn(event -> event.key().equals("other"))
        .extracting(Recorder.Heard::type)
        .containsExactly(EventType.CREATED, EventType.EXPIRED, EventType.CREATED);
  }
}
