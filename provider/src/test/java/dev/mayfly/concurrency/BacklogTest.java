package dev.mayfly.concurrency;

import static javax.cache.event.EventType.CREATED;
import static javax.cache.event.EventType.EXPIRED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.concurrency.Recorder.Heard;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.IntStream;
import javax.cache.CacheException;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An asynchronous listener that has fallen as far behind as it may. */
@Tag(Rig.HEAP)
class BacklogTest extends Rig {
  private static final int LIMIT = 16_384;

  private final Gate gate = gate();
  private final Recorder listener = new Recorder();
  private final CacheEntryListenerConfiguration<String, Long> registration =
      listener.listening(false);

  private void fillBacklog(MayflyCache<String, Long> cache) {
    listener.onEvent = event -> gate.pass();
    cache.registerCacheEntryListener(registration);
    for (long i = 0; i < LIMIT; i++) {
      cache.put("filler", i);
    }
    gate.awaitArrivals(1);
  }

  @Test
  void writersWaitAndThenNoEventIsLost() {
    var cache = open(PLAIN);
    fillBacklog(cache);

    Task writer = Task.start(() -> cache.put("filler", (long) LIMIT)).waiting();

    assertThat(cache.get("filler")).isEqualTo(LIMIT - 1);
    gate.open();
    writer.join();
    assertThat(listener.await(LIMIT + 1).stream().map(Heard::after).toList())
        .isEqualTo(IntStream.rangeClosed(0, LIMIT).asLongStream().boxed().toList());
  }

  @Test
  void everyWriteTimesOutHavingChangedNothing() {
    settings.put("mayfly.claim-timeout", "1ms");
    var cache = open(writeThrough());
    Arrays.stream(Write.values()).forEach(write -> write.arrange(cache, write.name()));
    fillBacklog(cache);
    backend.onWrite = key -> Fault.ERROR.raise();

    for (Write write : Write.values()) {
      assertThatThrownBy(() -> write.call(cache, write.name()))
          .isInstanceOf(CacheException.class)
          .hasStackTraceContaining("listeners to catch up");
      assertThat(cache.get(write.name())).isEqualTo(write.before);
    }
    assertThatThrownBy(() -> cache.expire("filler", Duration.ZERO))
        .hasMessageContaining("listeners to catch up");
    assertThat(cache.containsKey("filler")).isTrue();
  }

  @Test
  void deadEntriesWaitUnseenAndAreReportedLater() {
    var cache = open(PLAIN);
    cache.set(KEY, 1L, Lifetime.of(TTL));
    cache.set("unread", 1L, Lifetime.of(TTL));
    fillBacklog(cache);

    clock.advance(TTL);

    assertThat(cache.get(KEY)).isNull();
    assertThat(cache.size()).isEqualTo(3);
    gate.open();
    assertThat(listener.await(LIMIT + 2).subList(LIMIT, LIMIT + 2))
        .map(Heard::type)
        .containsOnly(EXPIRED);
  }

  @Test
  void otherCachesGoOn() {
    fillBacklog(open(PLAIN));
    var heard = new Recorder();

    open(PLAIN.withListener(heard.listening(false))).set(KEY, 1L, Lifetime.of(TTL));
    clock.advance(TTL);

    assertThat(heard.await(2)).map(Heard::type).containsExactly(CREATED, EXPIRED);
  }

  @Test
  void listenerMayWriteWhileItsOwnBacklogIsFull() {
    var cache = open(PLAIN);
    fillBacklog(cache);
    listener.onEvent =
        event -> {
          if (event.key().equals("filler")) {
            cache.put(KEY, event.after());
          }
        };

    gate.open();

    assertThat(listener.await(2 * LIMIT - 1)).last().extracting(Heard::key).isEqualTo(KEY);
  }

  @Test
  void processorDoesNotWaitForRoomWhileTheListenerWaitsForItsKey() {
    var cache = open(PLAIN);
    var other = open(PLAIN);
    listener.filter =
        event -> {
          gate.pass();
          other.put(KEY, 1L);
          return true;
        };
    fillBacklog(cache);
    Task processor =
        Task.start(() -> other.invoke(KEY, (entry, unused) -> cache.getAndPut(NEIGHBOUR, 1L)))
            .waiting();

    gate.open();

    processor.join();
    assertThat(listener.await(LIMIT + 1)).last().extracting(Heard::key).isEqualTo(NEIGHBOUR);
  }

  @Test
  void interruptedWriterStopsWaitingAndChangesNothing() {
    var cache = open(PLAIN);
    fillBacklog(cache);
    Task writer = Task.start(() -> cache.put(KEY, 1L)).waiting();

    writer.interrupt();

    assertThat(writer.failure()).hasCauseInstanceOf(InterruptedException.class);
    assertThat(cache.containsKey(KEY)).isFalse();
  }

  @Test
  void deregisteringAStuckListenerFreesTheWriters() {
    var cache = open(PLAIN);
    fillBacklog(cache);
    Task writer = Task.start(() -> cache.put(KEY, 1L)).waiting();

    Task.start(() -> cache.deregisterCacheEntryListener(registration));

    writer.join();
    assertThat(listener.heard()).hasSize(1);
  }

  @Test
  void closingTheCacheTurnsWaitingWritersAway() {
    var cache = open(PLAIN);
    fillBacklog(cache);
    Task writer = Task.start(() -> cache.put(KEY, 1L)).waiting();

    Task.start(cache::close);

    assertThat(writer.failure()).isInstanceOf(IllegalStateException.class);
  }
}
