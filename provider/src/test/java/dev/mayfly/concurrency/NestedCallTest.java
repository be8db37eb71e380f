package dev.mayfly.concurrency;

import static dev.mayfly.concurrency.Backend.LOADED;
import static dev.mayfly.concurrency.Backend.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.EnumSource.Mode.EXCLUDE;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import javax.cache.CacheException;
import javax.cache.integration.CompletionListenerFuture;
import javax.cache.processor.EntryProcessor;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Loaders, writers and processors that call caches themselves. */
class NestedCallTest extends Rig {
  private static void useEveryWay(MayflyCache<String, Long> cache) {
    for (Write write : Write.values()) {
      write.perform(cache, NEIGHBOUR);
      assertThat(peek(cache, NEIGHBOUR)).isEqualTo(write.after);
    }
    for (Load load : Load.values()) {
      cache.remove(NEIGHBOUR);
      load.call(cache, NEIGHBOUR);
      assertThat(peek(cache, NEIGHBOUR)).isEqualTo(LOADED);
    }
  }

  @ParameterizedTest
  @EnumSource
  void loaderMayUseOtherKeysAndCaches(Load load) {
    var cache = open(readThrough());
    var other = open(readThrough());
    backend.onLoad = at(KEY, () -> List.of(cache, other).forEach(NestedCallTest::useEveryWay));

    load.call(cache, KEY);

    // One of those ways is removeAll(), which overtakes a ticket.
    assertThat(peek(cache, KEY)).isEqualTo(load.claims() ? LOADED : null);
    assertThat(peek(other, NEIGHBOUR)).isEqualTo(LOADED);
  }

  @ParameterizedTest
  @EnumSource
  void writerMayUseOtherKeys(Write write) {
    var cache = open(writeThrough());
    write.arrange(cache, KEY);
    backend.onWrite = at(KEY, () -> cache.increment(NEIGHBOUR, 5, Lifetime.FOREVER));

    write.call(cache, KEY);

    assertThat(cache.get(KEY)).isEqualTo(write.after);
    assertThat(cache.get(NEIGHBOUR)).isEqualTo(5);
  }

  @Test
  void processorMayUseOtherKeysAndClearItsCache() {
    var cache = open(readThrough());
    cache.put(KEY, 1L);

    cache.invoke(
        KEY,
        (entry, unused) -> {
          useEveryWay(cache);
          cache.clear();
          entry.setValue(entry.exists() ? -1L : 2L);
          return null;
        });

    assertThat(peek(cache, KEY)).isEqualTo(2);
    assertThat(cache.size()).isOne();
  }

  @ParameterizedTest
  @EnumSource
  void loaderMayClearItsCache(Load load) {
    var cache = open(readThrough());
    cache.put(NEIGHBOUR, 1L);
    backend.onLoad = key -> cache.clear();

    load.call(cache, KEY);

    assertThat(cache.containsKey(NEIGHBOUR)).isFalse();
    // It overtakes its own ticket, as any write would, but not its own claim.
    assertThat(peek(cache, KEY)).isEqualTo(load.claims() ? LOADED : null);
  }

  @ParameterizedTest
  @EnumSource
  void loaderThatAsksForItsOwnKeyIsRefused(Load load) {
    var cache = open(readThrough());
    backend.onLoad = cache::get;

    assertThatThrownBy(() -> load.call(cache, KEY))
        .isInstanceOf(CacheException.class)
        .hasStackTraceContaining("the key it is working on");
    assertFree(cache, KEY);
  }

  @ParameterizedTest
  @EnumSource(mode = EXCLUDE, names = "REMOVE_ALL")
  void processorThatWritesItsOwnKeyThroughTheCacheIsRefused(Write write) {
    var cache = open(PLAIN);
    write.arrange(cache, KEY);
    EntryProcessor<String, Long, Void> processor =
        (entry, unused) -> {
          write.call(cache, KEY);
          return null;
        };

    assertThatThrownBy(() -> cache.invoke(KEY, processor))
        .hasStackTraceContaining("the key it is working on");
    assertThat(cache.get(KEY)).isEqualTo(write.before);
    assertFree(cache, KEY);
  }

  @ParameterizedTest
  @EnumSource(mode = EXCLUDE, names = "LOAD_ALL")
  void oneOfTwoLoadersThatAskForEachOthersKeysIsRefused(Load load) {
    var cache = open(readThrough());
    assertOneIsRefused(load, List.of(cache, cache));
  }

  @Test
  void cycleThroughThreeCachesIsFound() {
    assertOneIsRefused(
        Load.GET, List.of(open(readThrough()), open(readThrough()), open(readThrough())));
  }

  /** Thread i loads key i of cache i, and its loader then asks for the next thread's key. */
  private void assertOneIsRefused(Load load, List<MayflyCache<String, Long>> ring) {
    Gate allHold = gate();
    Set<String> asked = ConcurrentHashMap.newKeySet();
    backend.onLoad =
        key -> {
          if (asked.add(key)) {
            allHold.pass();
            int next = (Integer.parseInt(key) + 1) % ring.size();
            load.call(ring.get(next), String.valueOf(next));
          }
        };
    List<Task> calls =
        IntStream.range(0, ring.size())
            .mapToObj(i -> allHold.stop(() -> load.call(ring.get(i), String.valueOf(i))))
            .toList();

    allHold.open();

    assertThat(calls.stream().map(Task::failure).filter(Objects::nonNull))
        .singleElement()
        .satisfies(e -> assertThat(e).hasStackTraceContaining("a cycle that would never finish"));
  }

  @Test
  void bulkCallsThatNameKeysInOppositeOrdersFinish() {
    var cache = open(writeThrough());

    Task.inParallel(
        4,
        thread -> {
          Map<String, Long> entries = new LinkedHashMap<>();
          IntStream.range(0, 8).forEach(i -> entries.put("k" + (thread % 2 == 0 ? i : 7 - i), 1L));
          for (int round = 0; round < (ON_REDIS ? 30 : 300); round++) {
            cache.removeAll(entries.keySet());
            cache.putAll(entries);
          }
        });

    assertThat(cache.size()).isEqualTo(8);
  }

  @Test
  void loaderThatRecursesWithoutEndLeavesEveryKeyFree() {
    settings.put("mayfly.claim-timeout", "1ms");
    var cache = open(readThrough());
    backend.onLoad = key -> cache.get(String.valueOf(Integer.parseInt(key) + 1));

    overflowAtManyDepths(() -> cache.get("0"));

    backend.onLoad = key -> {};
    IntStream.range(0, 1000).forEach(i -> cache.put(String.valueOf(i), 1L));
    assertThat(cache.size()).isEqualTo(1000);
  }

  @Test
  void listenerThatRecursesWithoutEndLeavesEveryKeyFree() {
    settings.put("mayfly.claim-timeout", "1ms");
    var listener = new Recorder();
    var cache = open(PLAIN.withListener(listener.listening(true)));
    listener.onEvent = event -> cache.put(String.valueOf(Integer.parseInt(event.key()) + 1), 1L);

    overflowAtManyDepths(() -> cache.put("0", 1L));

    listener.onEvent = event -> {};
    IntStream.range(0, 1000).forEach(i -> cache.put(String.valueOf(i), 1L));
    assertThat(cache.size()).isEqualTo(1000);
  }

  /** Starts the call a frame deeper each time, so that the stack ends at another instruction. */
  private static void overflowAtManyDepths(Runnable call) {
    for (int frames = 0; frames < 60; frames++) {
      int padding = frames;
      Throwable failure =
          Task.start(task -> new Thread(null, task, "deep", 200_000), () -> below(padding, call))
              .failure();
      while (failure.getCause() != null) {
        failure = failure.getCause();
      }
      assertThat(failure).isInstanceOf(StackOverflowError.class);
    }
  }

  private static void below(int frames, Runnable call) {
    if (frames == 0) {
      call.run();
    } else {
      below(frames - 1, call);
    }
  }

  @Test
  @Tag(HEAP)
  void expiryListenerMayReadAKeyOfTheBulkLoadThatFoundItsEntryDead() {
    settings.put("mayfly.hz", "0");
    var listener = new Recorder();
    var cache = open(readThrough().withExpireAfterWrite(TTL));
    cache.put(NEIGHBOUR, 1L);
    clock.advance(TTL);
    listener.onEvent = event -> cache.get(KEY);
    cache.registerCacheEntryListener(listener.listening(true));
    var loaded = new CompletionListenerFuture();

    cache.loadAll(new LinkedHashSet<>(List.of(KEY, NEIGHBOUR)), false, loaded);

    assertThat(loaded).succeedsWithin(Duration.ofMinutes(1));
  }
}
