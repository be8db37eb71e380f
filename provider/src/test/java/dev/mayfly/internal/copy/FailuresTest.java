package dev.mayfly.internal.copy;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.mayfly.internal.copy.Samples.Node;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.cache.CacheException;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class FailuresTest {
  private final Copier<Object, Object> copier = new Copier<>("orders", getClass().getClassLoader());

  static final class Link {}

  record Line(Object connection) {}

  record Order(List<Line> lines) {}

  @Test
  void messageNamesTheCacheThePathAndTheWayOut() {
    refusalOf(new Order(List.of(new Line("fine"), new Line(new Link()))))
        .hasMessage(
            "Cache 'orders' stores by value, but Order.lines[].connection (a %s) cannot be copied."
                + " Make it transient or Serializable, or set store-by-value = false on a heap"
                + " cache.",
            Link.class.getName());
  }

  static final class Unwritable implements Serializable {
    private void writeObject(ObjectOutputStream out) {
      throw new IllegalStateException("secret");
    }
  }

  static final class Unreadable implements Serializable {
    private void readObject(ObjectInputStream in) throws InvalidObjectException {
      throw new InvalidObjectException("secret");
    }
  }

  static class NeedsArgument {
    NeedsArgument(int unused) {}
  }

  static final class Unconstructible extends NeedsArgument implements Serializable {
    Unconstructible() {
      super(1);
    }
  }

  record Checked(Node node) {
    Checked {
      if (node.scratch == null) {
        throw new IllegalArgumentException("secret");
      }
    }
  }

  static final class Holder extends RuntimeException {
    final Object held = new Link();
  }

  static Stream<Arguments> paths() {
    var link = new Link();
    var withTransient = new Node(new Line(new Link()), null);
    withTransient.scratch = link;
    return Stream.of(
        arguments(link, ""),
        arguments(new Object[] {link}, "[]"),
        arguments(Map.of("secret", link), ".values[]"),
        arguments(Map.of(link, "secret"), ".keys[]"),
        arguments(Optional.of(link), ".get()"),
        arguments(new TreeSet<String>(String::compareTo), ".comparator()"),
        arguments(withTransient, ".left.connection"),
        arguments(new Samples.Custom(link), ".content"),
        arguments(new Samples.External(link), ".content"),
        arguments(new AtomicReference<>(link), ".?"),
        arguments(new Holder(), ".held"),
        arguments(List.of(new Unwritable()), "[]"),
        arguments(List.of(new Unreadable()), "[]"),
        arguments(List.of(new Unconstructible()), "[]"),
        arguments(List.of(new Checked(new Node(1, 2))), "[]"));
  }

  @ParameterizedTest
  @MethodSource("paths")
  void valueThatCannotBeWrittenOrReadBackIsRefusedWithItsPath(Object part, String path) {
    refusalOf(new Node("secret", part))
        .hasMessageContaining("but Node.right" + path + " (a ")
        .hasMessageNotContaining("secret");
  }

  @Test
  void keyThatCannotBeCopiedIsNamedByItsClass() {
    assertThatThrownBy(() -> copier.copyKey(new Link()))
        .isInstanceOf(CacheException.class)
        .hasMessageContaining("but a %s cannot be copied", Link.class.getName());
  }

  @Test
  void longPathIsShortened() {
    Object value = nest(100, new Link(), inner -> new Node(inner, null));
    refusalOf(value).hasMessageContaining("Node..." + "left.".repeat(11) + "left (a ");
  }

  @Test
  void recordThatItsOwnPartsReferToIsRefused() {
    var parts = new ArrayList<Object>();
    var line = new Line(parts);
    parts.add(line);

    refusalOf(new Order(List.of(line)))
        .hasMessageContaining("Order.lines[] (a ")
        .hasMessageContaining("refer back to it");
  }

  @Test
  void viewWhoseSnapshotWouldLoseElementsIsRefused() {
    var map = new IdentityHashMap<List<?>, Integer>();
    map.put(new ArrayList<>(), 1);
    map.put(new ArrayList<>(), 2);

    refusalOf(map.keySet()).hasMessageContaining("IdentityHashMap$KeySet");
  }

  @Test
  void chainTooDeepForSerializationIsRefused() {
    refusalOf(nest(100_000, "end", Samples.Custom::new)).hasMessageContaining("nested too deeply");
  }

  @Test
  void chainTooDeepToHashIsRefused() {
    var innermost = new ArrayList<Object>();
    Set<Object> set = new HashSet<>(List.of(innermost));
    innermost.add(nest(100_000, "end", List::of));

    refusalOf(set).hasMessageContaining("nested too deeply");
  }

  record Fatal(Error error) implements Serializable {
    private Object writeReplace() {
      throw error;
    }
  }

  @Test
  void errorFromAHookIsNotDisguised() {
    var error = new OutOfMemoryError();
    assertThatThrownBy(() -> copier.encode(new Fatal(error))).isSameAs(error);
  }

  private static Object nest(int levels, Object innermost, UnaryOperator<Object> wrap) {
    Object value = innermost;
    for (int i = 0; i < levels; i++) {
      value = wrap.apply(value);
    }
    return value;
  }

  private AbstractThrowableAssert<?, ?> refusalOf(Object value) {
    return assertThatThrownBy(() -> copier.encode(value)).isInstanceOf(CacheException.class);
  }
}
