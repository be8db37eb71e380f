package dev.mayfly;

import static dev.mayfly.testing.Eventually.eventually;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.testing.RecordingSource;
import dev.mayfly.testing.TestCaches;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Keys that all have one hash code. Cost is counted in comparisons, not in time. */
final class CollidingKeysTest {
  private static final MayflyConfiguration<Key, Long> PLAIN =
      MayflyConfiguration.of(Key.class, Long.class).withStoreByValue(false);
  private static final Duration BRIEF = Duration.ofMillis(20);

  /** A few descents of a tree, where a list would take thousands. */
  private static final int COMPARISONS_PER_KEY = 400;

  @RegisterExtension final TestCaches caches = new TestCaches();
  private final LongAdder comparisons = new LongAdder();

  private record Key(int id, LongAdder comparisons) implements Comparable<Key> {
    @Override
    public int hashCode() {
      return 42;
    }

    @Override
    public boolean equals(Object other) {
      comparisons.increment();
      return other instanceof Key key && key.id == id;
    }

    @Override
    public int compareTo(Key other) {
      comparisons.increment();
      return Integer.compare(id, other.id);
    }
  }

  private List<Key> keys(int count) {
    return IntStream.range(0, count).mapToObj(id -> new Key(id, comparisons)).toList();
  }

  private void assertLogarithmic(String what, int keyCount, Runnable calls) {
    comparisons.reset();
    calls.run();
    assertThat(comparisons.sum() / keyCount).as(what).isLessThan(COMPARISONS_PER_KEY);
  }

  private void assertLogarithmic(String what, List<Key> keys, Consumer<Key> call) {
    assertLogarithmic(what, keys.size(), () -> keys.forEach(call));
  }

  @Test
  void singleKeyCallsStayLogarithmicAmongAHundredThousand() {
    var cache = caches.create(PLAIN);
    List<Key> all = keys(100_000);
    List<Key> some = keys(100_000).stream().filter(key -> key.id % 100 == 0).toList();

    assertLogarithmic("put", all, key -> cache.put(key, (long) key.id));
    assertLogarithmic("get", some, key -> assertThat(cache.get(key)).isEqualTo(key.id));
    assertLogarithmic("increment", some, key -> cache.increment(key, 1, Lifetime.DEFAULT));
    assertLogarithmic("expire", some, key -> assertThat(cache.expire(key, BRIEF)).isTrue());
    assertLogarithmic("remove", some, key -> assertThat(cache.remove(key)).isTrue());
    assertLogarithmic("a miss", some, key -> assertThat(cache.get(key)).isNull());
    assertThat(cache.size()).isEqualTo(99_000);
  }

  @Test
  void bulkCallsThroughASourceStayLogarithmic() {
    var cache = caches.create(new RecordingSource<Key, Long>(key -> 7L).behind(PLAIN));
    Map<Key, Long> entries = keys(10_000).stream().collect(toMap(key -> key, key -> 1L));

    assertLogarithmic("putAll", 10_000, () -> cache.putAll(entries));
    assertLogarithmic("removeAll of keys", 10_000, () -> cache.removeAll(entries.keySet()));
    assertLogarithmic("getAll", 10_000, () -> cache.getAll(entries.keySet()));
    assertThat(cache.size()).isEqualTo(10_000);
    assertLogarithmic("removeAll", 10_000, cache::removeAll);
    assertThat(cache.size()).isZero();
  }

  @Test
  void evictionStaysLogarithmic() {
    var cache = caches.create(PLAIN.withMaxEntries(5000));

    assertLogarithmic("put", keys(20_000), key -> cache.put(key, 1L));

    assertThat(cache.size()).isEqualTo(5000);
  }

  @Test
  void samplerReclaimsThemWithoutComparingAny() {
    var cache = MayflyCache.of(caches.manager(Map.of()).createCache("orders", PLAIN));
    for (Key key : keys(10_000)) {
      cache.set(key, 1L, key.id % 100 == 0 ? Lifetime.FOREVER : Lifetime.of(BRIEF));
    }
    comparisons.reset();

    caches.clock.advance(BRIEF);

    eventually("the dead are reclaimed", () -> cache.size() == 100);
    assertThat(comparisons.sum()).isZero();
    assertThat(cache.iterator()).toIterable().hasSize(100);
  }
}
