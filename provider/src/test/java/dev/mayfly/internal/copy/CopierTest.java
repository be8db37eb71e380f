package dev.mayfly.internal.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.internal.copy.Samples.Colour;
import dev.mayfly.internal.copy.Samples.Node;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import javax.cache.CacheException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CopierTest {
  private final Copier<Object, Object> copier = new Copier<>("orders", getClass().getClassLoader());

  record Customer(String name, List<String> tags, Optional<Instant> since) {}

  record Point(int x, int y) {}

  static Stream<Object> immutableValues() {
    return Stream.of(
        "text",
        1_000L,
        Colour.GREEN,
        String.class,
        new BigDecimal("1.50"),
        new Point(1, 2),
        Samples.Singleton.INSTANCE,
        new Customer("Ada", List.of("new"), Optional.of(Instant.EPOCH)),
        new Samples.Frozen(Map.of("key", Set.of(new Point(1, 2)))),
        new Samples.Frozen(Collections.emptyList()));
  }

  @ParameterizedTest
  @MethodSource("immutableValues")
  void deeplyImmutableValueIsStoredAndReadAsItIs(Object value) {
    assertThat(copier.encode(value)).isSameAs(value);
    assertThat(copier.decode(value)).isSameAs(value);
    assertThat(copier.copyKey(value)).isSameAs(value);
  }

  static Stream<Object> commonMutableValues() {
    var cycle = new Node(null, null);
    cycle.left = new ArrayList<>(List.of(new Node(cycle, null)));
    return Stream.of(
        cycle,
        new Samples.HashedKey("isbn", 1),
        new Samples.Proxied("content", false),
        new Timestamp(1),
        EnumSet.noneOf(Colour.class),
        new EnumMap<>(Map.of(Colour.RED, 1)),
        new LinkedHashMap<>(Map.of(1, 1)),
        new TreeMap<>(String.CASE_INSENSITIVE_ORDER),
        new TreeSet<>(Set.of(1, 2)),
        Arrays.asList(1, 2),
        Stream.of(new int[0], new int[0], new int[0]).toList(),
        Collections.unmodifiableList(new ArrayList<>()),
        Collections.unmodifiableMap(new HashMap<>()),
        new Customer("Ada", new ArrayList<>(List.of("a", "b")).subList(0, 1), Optional.empty()));
  }

  @ParameterizedTest
  @MethodSource("commonMutableValues")
  void commonValueIsCopiedAsData(Object value) {
    assertThat(copier.encodeOrShare(value)).isInstanceOf(Template.class);
  }

  @Test
  void immutablePartsOfAMutableValueAreShared() {
    var point = new Point(1, 2);
    assertThat(copy(new Node(List.of(point), point)).right).isSameAs(point);
  }

  @Test
  void recordWithAMutableComponentIsCopied() {
    var original = new Customer("Ada", new ArrayList<>(List.of("new")), Optional.empty());
    Object stored = copier.encode(original);
    original.tags().add("changed");
    ((Customer) copier.decode(stored)).tags().add("changed");

    assertThat(copier.decode(stored))
        .isEqualTo(new Customer("Ada", List.of("new"), Optional.empty()));
  }

  @Test
  void hashMapOfDefaultCapacityKeepsItsOrder() {
    var map = new HashMap<String, Integer>();
    for (int i = 0; i < 100; i++) {
      map.put("key" + 7 * i, i);
      assertThat(List.copyOf(copy(map).keySet())).isEqualTo(List.copyOf(map.keySet()));
    }
  }

  @Test
  void timestampKeepsItsNanosecondsAndIsACopy() {
    var original = Timestamp.from(Instant.ofEpochSecond(1, 123_456_789));
    assertThat(copy(original)).isEqualTo(original).isNotSameAs(original);
  }

  @Test
  void wrapperStillShowsTheListBehindIt() {
    var list = new ArrayList<>(List.of("a"));
    Node copy = copy(new Node(list, Collections.unmodifiableList(list)));
    ((List<?>) copy.left).clear();

    assertThat((List<?>) copy.right).isEmpty();
    assertThat(list).containsExactly("a");
  }

  @Test
  void exceptionKeepsItsCauseAndStackTrace() {
    var original = new IllegalStateException("outer", new IOException("inner"));
    IllegalStateException copy = copy(original);

    assertThat(copy).isNotSameAs(original).hasMessage("outer").hasRootCauseMessage("inner");
    assertThat(copy.getStackTrace()).isEqualTo(original.getStackTrace());
  }

  @Test
  void serializableLambdaStillOrdersItsSet() {
    var set = new TreeSet<>((Comparator<String> & Serializable) (a, b) -> b.compareTo(a));
    set.add("a");
    TreeSet<String> copy = copy(set);
    copy.add("b");

    assertThat(copy).containsExactly("b", "a");
  }

  @Test
  void chainOfAHundredThousandNodesIsCopied() {
    var head = new Node(null, null);
    for (int i = 1; i < 100_000; i++) {
      var previous = new Node(null, head);
      head.left = previous;
      head = previous;
    }

    int length = 1;
    for (Node node = copy(head); node.right instanceof Node next; node = next) {
      length += next.left == node ? 1 : 0;
    }
    assertThat(length).isEqualTo(100_000);
  }

  static final class Moody implements Serializable {
    static final AtomicBoolean refusing = new AtomicBoolean();

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
      in.defaultReadObject();
      if (refusing.get()) {
        throw new IllegalStateException("secret");
      }
    }
  }

  @Test
  void hookThatFailsOnALaterReadIsReportedWithTheCache() {
    Object stored = copier.encode(new Moody());
    Moody.refusing.set(true);

    assertThatThrownBy(() -> copier.decode(stored))
        .isInstanceOf(CacheException.class)
        .hasMessageStartingWith("Cache 'orders' cannot read a stored value")
        .hasMessageNotContaining("secret")
        .hasCauseInstanceOf(IllegalStateException.class);
  }

  @SuppressWarnings("unchecked")
  private <T> T copy(T value) {
    return (T) copier.decode(copier.encode(value));
  }
}
