package dev.mayfly.internal.copy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What Java serialization refuses is accepted alike on the heap and in bytes. */
@ParameterizedClass
@EnumSource
class BeyondSerializableTest {
  enum Route {
    HEAP,
    BYTES
  }

  record Box<T>(T content) {}

  private final UnaryOperator<Object> copier;

  BeyondSerializableTest(Route route) {
    var codec = new Copier<>("boxes", getClass().getClassLoader());
    var serializer = new Serializer("boxes", getClass().getClassLoader(), null);
    copier =
        route == Route.HEAP
            ? value -> codec.decode(codec.encode(value))
            : value -> serializer.fromBytes(serializer.toBytes(value));
  }

  @Test
  void recordsAndOptionalsNest() {
    var list = new ArrayList<>(List.of(new Box<>(null), Optional.empty()));
    var original = new Box<>(Optional.of(new Box<>(list)));
    var copy = copy(original);

    assertThat(copy).isEqualTo(original);
    assertThat(copy.content().orElseThrow().content()).isNotSameAs(list);
  }

  @Test
  void primitiveOptionalsKeepTheirKind() {
    var original =
        List.of(
            OptionalInt.of(1),
            OptionalLong.of(2),
            OptionalDouble.of(3),
            OptionalInt.empty(),
            OptionalLong.empty(),
            OptionalDouble.empty());
    assertThat(copy(original)).isEqualTo(original);
  }

  @Test
  void recordHeldTwiceIsCopiedOnce() {
    var box = new Box<>(new int[1]);
    Box<?>[] copy = copy(new Box<?>[] {box, box});

    assertThat(copy[0]).isSameAs(copy[1]).isNotSameAs(box);
  }

  @Test
  void cycleMayPassThroughARecord() {
    var node = new Samples.Node(null, null);
    node.left = new Box<>(Optional.of(node));
    Samples.Node copy = copy(node);

    assertThat(copy.left).isEqualTo(new Box<>(Optional.of(copy)));
  }

  @Test
  void viewsBecomeWhatTheyShowed() {
    var list = new ArrayList<>(List.of("a", "b", "c"));
    var map = new HashMap<>(Map.of("k", "v"));
    var copy =
        copy(
            List.of(
                list.subList(1, 2),
                List.of(1, 2, 3).subList(0, 2),
                map.keySet(),
                map.values(),
                map.entrySet(),
                Map.entry(1, 2)));
    list.clear();
    map.clear();

    assertThat(copy)
        .isEqualTo(
            List.of(
                List.of("b"),
                List.of(1, 2),
                Set.of("k"),
                List.of("v"),
                Set.of(Map.entry("k", "v")),
                Map.entry(1, 2)));
  }

  @Test
  void sortedViewKeepsItsComparator() {
    var map = new TreeMap<String, Integer>(Comparator.reverseOrder());
    map.put("a", 1);
    SortedSet<String> copy = copy(map.navigableKeySet());
    copy.add("b");

    assertThat(copy).containsExactly("b", "a");
  }

  @SuppressWarnings("unchecked")
  private <T> T copy(T value) {
    return (T) copier.apply(value);
  }
}
