package dev.mayfly.internal.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class SizeEstimatorTest {
  private static final int PAYLOAD = 20_000;

  private record Pair(Object left, Object right) {}

  private static long bytes(Object value) {
    return SizeEstimator.entryBytes("key", value);
  }

  private static SizeEstimator walk(Object value) {
    return new SizeEstimator("key", value, Set.of());
  }

  static Stream<Arguments> holders() {
    byte[] payload = new byte[PAYLOAD];
    Supplier<Object> lambda = () -> payload;
    return Stream.of(
            new Pair(null, payload),
            new Object[] {payload},
            List.of(1, 2, payload),
            Set.of(payload),
            Map.of("a", Map.of("b", payload)),
            Optional.of(payload),
            new AtomicReference<>(payload),
            CompletableFuture.completedFuture(payload),
            Collections.unmodifiableMap(new HashMap<>(Map.of(1, payload))),
            new HashMap<>(Map.of(1, payload)) {},
            lambda,
            Collections.nCopies(100, payload).toArray())
        .map(holder -> Arguments.of(holder.getClass().getName(), holder));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("holders")
  void contentCountsOnceInAnyHolder(String name, Object holder) {
    assertThat(bytes(new Pair(holder, null))).isCloseTo(PAYLOAD, withinPercentage(6));
  }

  @Test
  void oneCharPastLatin1DoublesAString() {
    String text = "x".repeat(10_000);

    assertThat(bytes(text + "é")).isCloseTo(10_000, withinPercentage(2));
    assertThat(bytes(text + "€")).isCloseTo(20_000, withinPercentage(2));
  }

  @Test
  void wideGraphIsEstimatedFromABoundedSample() {
    List<Pair> rows =
        IntStream.range(0, 200_000)
            .mapToObj(i -> new Pair(new byte[i % 2 == 0 ? 0 : 96], null))
            .toList();
    long row = ObjectSizes.instance(List.of(Object.class, Object.class)) + ObjectSizes.REFERENCE;
    SizeEstimator walk = walk(rows);

    assertThat(walk.bytes()).isCloseTo(rows.size() * (row + 64), withinPercentage(10));
    assertThat(walk.objects()).hasSizeLessThan(2000);
  }

  @Test
  void deepTreeIsEstimatedFromABoundedSample() {
    SizeEstimator walk = walk(tree(18));
    long node = ObjectSizes.instance(List.of(Object.class, Object.class));

    assertThat(walk.bytes()).isCloseTo(node << 18, withinPercentage(5));
    assertThat(walk.objects()).hasSizeLessThan(10_000);
  }

  private static Pair tree(int depth) {
    return depth == 0 ? null : new Pair(tree(depth - 1), tree(depth - 1));
  }

  @Test
  void endlessChainIsCutShortAndSaysSo() {
    Pair chain = null;
    for (int i = 0; i < 100_000; i++) {
      chain = new Pair(chain, null);
    }
    SizeEstimator walk = walk(chain);

    assertThat(walk.isOpaque()).isTrue();
    assertThat(walk.objects()).hasSizeLessThan(20_000);
  }

  @Test
  void whatAllItemsOfASampledListReferToCountsOnce() {
    byte[] shared = new byte[PAYLOAD];
    List<Pair> items = new ArrayList<>();
    IntStream.range(0, 10_000).forEach(i -> items.add(new Pair(items, shared)));

    assertThat(bytes(items)).isBetween(250_000L, 450_000L);
  }

  @Test
  void usersCollectionIsReadByItsFields() {
    var list =
        new AbstractList<Object>() {
          final byte[] content = new byte[PAYLOAD];

          @Override
          public Object get(int index) {
            throw new AssertionError(content.length);
          }

          @Override
          public int size() {
            throw new AssertionError();
          }
        };

    assertThat(bytes(Collections.unmodifiableList(list))).isCloseTo(PAYLOAD, withinPercentage(5));
  }

  @Test
  void literalThatManyEntriesHoldStopsCounting() {
    long[] sizes =
        IntStream.range(1000, 1100)
            .mapToLong(key -> SizeEstimator.entryBytes(key, new Pair("a literal", null)))
            .toArray();

    assertThat(sizes[0] - sizes[99]).isGreaterThanOrEqualTo(48);
  }

  @Test
  void valueThatIsWrittenAgainAndAgainKeepsItsWeight() {
    Pair value = new Pair("of one entry", null);

    assertThat(Stream.generate(() -> bytes(value)).limit(100).distinct()).hasSize(1);
  }
}
