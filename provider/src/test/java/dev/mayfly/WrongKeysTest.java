package dev.mayfly;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Random;
import java.util.stream.Stream;
import javax.cache.configuration.MutableConfiguration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** No key makes a call spin, however wrong its {@code equals} or {@code hashCode}. */
class WrongKeysTest {
  /** Far more than any call here needs. A call that goes past it is in a loop. */
  private static final int MAX_COMPARISONS = 10_000;

  private static final Random RANDOM = new Random(1);
  private static int comparisons;

  private final MayflyCachingProvider provider = new MayflyCachingProvider();

  enum Fault {
    NEVER_EQUAL,
    ALWAYS_EQUAL,
    ASYMMETRIC,
    INTRANSITIVE,
    EQUAL_EVERY_SECOND_TIME,
    EQUAL_EVERY_THIRD_TIME,
    EQUAL_AT_RANDOM,
    RANDOM_HASH
  }

  static final class Key {
    final Fault fault;
    int id;

    Key(Fault fault, int id) {
      this.fault = fault;
      this.id = id;
    }

    @Override
    public boolean equals(Object other) {
      assertThat(++comparisons).isLessThan(MAX_COMPARISONS);
      return other instanceof Key key
          && switch (fault) {
            case NEVER_EQUAL -> false;
            case ALWAYS_EQUAL -> true;
            case ASYMMETRIC -> id <= key.id;
            case INTRANSITIVE -> Math.abs(id - key.id) <= 1;
            case EQUAL_EVERY_SECOND_TIME -> id == key.id && comparisons % 2 == 0;
            case EQUAL_EVERY_THIRD_TIME -> id == key.id && comparisons % 3 == 0;
            case EQUAL_AT_RANDOM -> id == key.id && RANDOM.nextBoolean();
            case RANDOM_HASH -> id == key.id;
          };
    }

    /** Keys collide, so that they fill a chain and then a collision bin. */
    @Override
    public int hashCode() {
      return fault == Fault.RANDOM_HASH ? RANDOM.nextInt(2) : 0;
    }
  }

  static Stream<Arguments> faults() {
    return Stream.of(Fault.values())
        .flatMap(fault -> Stream.of(Arguments.of(fault, true), Arguments.of(fault, false)));
  }

  @AfterEach
  void close() {
    provider.close();
  }

  @ParameterizedTest(name = "{0}, by value: {1}")
  @MethodSource("faults")
  void everyCallEndsAndClearLeavesNothing(Fault fault, boolean byValue) {
    var cache =
        (MayflyCache<Key, Integer>)
            provider
                .getCacheManager()
                .createCache(
                    "keys", new MutableConfiguration<Key, Integer>().setStoreByValue(byValue));
    for (int i = 0; i < 120; i++) {
      var key = new Key(fault, i / 8);
      comparisons = 0;
      switch (i % 8) {
        case 0, 1 -> cache.put(key, i);
        case 2 -> cache.putIfAbsent(key, i);
        case 3 -> cache.invoke(key, (entry, arguments) -> entry.exists());
        case 4 -> cache.computeIfAbsent(key, Lifetime.of(Duration.ofHours(1)), unused -> 1);
        case 5 -> cache.replace(key, i);
        case 6 -> cache.getAndPut(key, i);
        default -> cache.remove(key, i - 1);
      }
    }
    comparisons = 0;
    cache.clear();

    assertThat(cache.iterator()).isExhausted();
  }
}
