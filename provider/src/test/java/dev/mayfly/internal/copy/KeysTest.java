package dev.mayfly.internal.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import dev.mayfly.MayflyCachingProvider;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javax.cache.Cache;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.spi.CachingProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A heap cache that stores by value finds every key that a {@code HashMap} finds. */
class KeysTest {
  private final CachingProvider provider = new MayflyCachingProvider();
  private final Cache<Object, Integer> cache =
      provider.getCacheManager().createCache("keys", new MutableConfiguration<>());

  @AfterEach
  void close() {
    provider.close();
  }

  static class TransientKey implements Serializable {
    transient Object parameter;

    TransientKey(Object parameter) {
      this.parameter = parameter;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof TransientKey key && Objects.equals(parameter, key.parameter);
    }

    @Override
    public int hashCode() {
      return Objects.hashCode(parameter);
    }
  }

  static Stream<Named<Object>> keys() {
    Runnable lambda = () -> {};
    return Stream.of(
        named("equals reads a transient field", new TransientKey(new ArrayList<>(List.of(1)))),
        named("equals reads a transient resource", new TransientKey(Thread.currentThread())),
        named("identity equals", new Samples.Node(1, 2)),
        named("a part with identity equals", List.of(new Samples.Dto(1))),
        named("an array", new int[] {1}),
        named("a lambda", lambda),
        named("a part that is not data", new ArrayList<>(List.of(lambda))),
        named(
            "identity hashCode",
            new TransientKey(1) {
              @Override
              @SuppressWarnings("EqualsHashCode")
              public int hashCode() {
                return System.identityHashCode(this);
              }
            }));
  }

  @ParameterizedTest
  @MethodSource("keys")
  void keyHasOneEntryWhichHitsAndCanBeRemovedByIteration(Object key) {
    for (int i = 1; i <= 20; i++) {
      cache.put(key, i);
      assertThat(cache.get(key)).isEqualTo(i);
    }
    assertThat(cache).hasSize(1);
    assertThat(cache.remove(cache.iterator().next().getKey())).isTrue();
  }
}
