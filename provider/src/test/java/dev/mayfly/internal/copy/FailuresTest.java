package dev.mayfly.internal.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.mayfly.internal.copy.Samples.Node;
import dev.mayfly.testing.RecordingLog;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.cache.CacheException;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class FailuresTest {
  @RegisterExtension final RecordingLog log = new RecordingLog();

  private final Copier<Object, Object> copier = new Copier<>("orders", getClass().getClassLoader());

  static final class Link implements AutoCloseable {
    @Override
    public void close() {}
  }

  record Line(Object connection) {}

  record Order(List<Line> lines) {}

  @Test
  void messageNamesTheCacheThePathAndTheWayOut() {
    refusalOf(new Order(List.of(new Line("fine"), new Line(new Link()))))
        .hasMessage(
            "Cache 'orders' stores by value, but Order.lines[].connection (a %s) is a resource"
                + " and cannot be copied. Make it transient or Serializable, or set store-by-value = false on a heap"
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

  record Checked(Node node) {
    Checked {
      if (node.left == null) {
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
    var spoiled = new Checked(new Node(1, 2));
    spoiled.node().left = null;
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
        arguments(new AtomicReference<>(link), ".get()"),
        arguments(new AtomicReferenceArray<>(new Object[] {link}), ".?[]"),
        arguments(new Holder(), ".held"),
        arguments(List.of(new Unwritable()), "[]"),
        arguments(List.of(new Unreadable()), "[]"),
        arguments(List.of(spoiled), "[]"));
  }

  @ParameterizedTest
  @MethodSource("paths")
  void valueThatCannotBeWrittenOrReadBackIsRefusedWithItsPath(Object part, String path) {
    refusalOf(new Node("secret", part))
        .hasMessageContaining("but Node.right" + path + " (a ")
        .hasMessageNotContaining("secret");
  }

  @ParameterizedTest
  @MethodSource("paths")
  void sameValueIsKeptByReferenceAndLoggedOnceWhereSharingIsAllowed(Object part, String path) {
    var value = new Node("secret", part);

    assertThat(copier.decode(copier.encodeOrShare(value))).isSameAs(value);
    assertThat(copier.decode(copier.encodeOrShare(value))).isSameAs(value);
    assertThat(log.messages())
        .singleElement(STRING)
        .startsWith("Cache 'orders' keeps a " + Node.class.getName() + " by reference")
        .contains("Node.right" + path + " (a ")
        .doesNotContain("secret");
  }

  @Test
  void serializerAloneAlsoNamesThePath() {
    var serializer = new Serializer("orders", getClass().getClassLoader(), null);
    Object value =
        new Order(List.of(new Line(new Samples.Custom(new HashMap<>(Map.of(1, new Link()))))));

    assertThatThrownBy(() -> serializer.toBytes(value))
        .hasMessageContaining(
            "Order.lines[].connection.content.values[] (a " + Link.class.getName());
  }

  @Test
  void longPathIsShortened() {
    Object value = nest(100, new Link(), inner -> new Node(inner, null));
    refusalOf(value).hasMessageContaining("Node..." + "left.".repeat(11) + "left (a ");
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
