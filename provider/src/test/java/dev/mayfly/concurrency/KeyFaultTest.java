package dev.mayfly.concurrency;

import static dev.mayfly.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys whose {@code hashCode} or {@code equals} throws or blocks. All have one hash code. */
@Tag(Rig.HEAP)
class KeyFaultTest extends Rig {
  private volatile Consumer<Key> onHashCode = key -> {};
  private volatile Consumer<Key> onEquals = key -> {};

  private final class Key {
    private final int id;

    Key(int id) {
      this.id = id;
    }

    @Override
    public int hashCode() {
      onHashCode.accept(this);
      return 42;
    }

    @Override
    public boolean equals(Object other) {
      onEquals.accept(this);
      return other instanceof Key key && key.id == id;
    }
  }

  private MayflyCache<Key, Long> cacheWith(int keys) {
    var cache =
        open(
            MayflyConfiguration.of(Key.class, Long.class)
                .withStoreByValue(false)
                .withExpireAfterWrite(TTL));
    IntStream.range(0, keys).forEach(id -> cache.put(new Key(id), 1L));
    return cache;
  }

  /** A few such keys stand in a chain, and many in a crowd. */
  @ParameterizedTest
  @ValueSource(ints = {3, 30})
  void keyThatThrowsAtAnyPointOfACallLeavesTheCacheSound(int keys) {
    var cache = cacheWith(keys);
    Key fresh = new Key(-1);
    Map<Key, Long> both = Map.of(fresh, 1L, new Key(-2), 1L);
    List<Runnable> calls =
        List.of(
            () -> cache.put(fresh, 1L),
            () -> cache.increment(fresh, 1, Lifetime.DEFAULT),
            () -> cache.putAll(both),
            () -> cache.getAll(both.keySet()),
            () -> cache.removeAll(both.keySet()));
    for (Runnable call : calls) {
      Throwable failure;
      int harmless = 0;
      do {
        var left = new AtomicInteger(harmless++);
        onHashCode = onEquals = key -> raiseAtZero(left);
        failure = catchThrowable(call::run);
        onHashCode = onEquals = key -> {};

        cache.removeAll(both.keySet());
        assertThat(cache.size()).isEqualTo(keys);
      } while (failure != null);
      assertThat(harmless).as("points tried").isGreaterThan(1);
    }
    assertThat(cache).hasSize(keys);
  }

  @Test
  void keyThatThrowsAtAnyPointOfABulkLoadLeavesNoKeyTaken() {
    var cache = cacheWith(0);
    Map<Key, Long> both = Map.of(new Key(1), 1L, new Key(2), 1L);
    Runnable load = () -> cache.computeAllIfAbsent(both.keySet(), Lifetime.DEFAULT, keys -> both);
    Throwable failure;
    int harmless = 0;
    do {
      var left = new AtomicInteger(harmless++);
      onHashCode = onEquals = key -> raiseAtZero(left);
      failure = catchThrowable(load::run);
      onHashCode = onEquals = key -> {};

      Task.start(load).join();
      assertThat(cache.size()).isEqualTo(2);
      cache.clear();
    } while (failure != null);
  }

  private static void raiseAtZero(AtomicInteger left) {
    if (left.getAndDecrement() == 0) {
      Fault.ERROR.raise();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 30})
  void samplerAndClearCallNeitherMethod(int keys) {
    var expiring = cacheWith(keys);
    var cleared = cacheWith(keys);
    var calls = new AtomicInteger();
    onHashCode = onEquals = key -> calls.incrementAndGet();

    cleared.clear();
    clock.advance(TTL);

    eventually("the sampler has reclaimed all", () -> expiring.size() == 0);
    assertThat(calls).hasValue(0);
  }

  @Test
  void keyThatBlocksAtAnyPointOfAWriteHoldsUpNobody() {
    var cache = cacheWith(3);
    for (int harmless = 0; harmless < 7; harmless++) {
      Key slow = new Key(-1);
      Gate gate = gate();
      var left = new AtomicInteger(harmless);
      onHashCode =
          onEquals =
              key -> {
                if (key.id == slow.id && left.getAndDecrement() == 0) {
                  gate.pass();
                }
              };
      Task writing = gate.stop(() -> cache.put(slow, 1L));

      cache.put(new Key(3), 1L);
      assertThat(cache.remove(new Key(3))).isTrue();

      gate.open();
      writing.join();
      assertThat(cache.remove(slow)).isTrue();
    }
  }
}
