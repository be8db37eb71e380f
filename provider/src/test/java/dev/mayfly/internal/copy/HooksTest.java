package dev.mayfly.internal.copy;

import static dev.mayfly.internal.copy.Graphs.describe;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.internal.copy.Samples.Dto;
import dev.mayfly.internal.copy.Samples.Node;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Serialization's hooks are honoured, unless that loses data. */
class HooksTest {
  private final Copier<Object, Object> copier = new Copier<>("hooks", getClass().getClassLoader());

  static Stream<Object> hooked() {
    var list = new ArrayList<>(List.of("a"));
    return Stream.of(
        new Samples.ResolvedRecord(list),
        new Samples.Proxied(list, false),
        new Samples.Alias(null),
        new Samples.Alias("text"),
        new Samples.Alias(new Samples.Proxied(list, false)),
        new Samples.Counted(1, list),
        new Samples.Custom(list),
        new Samples.External(list),
        new Samples.ByName(list),
        new Samples.Selective(list),
        new Samples.Validated());
  }

  @ParameterizedTest
  @MethodSource("hooked")
  void copyIsWhatSerializationGives(Object hooked) throws Exception {
    var value = new ArrayList<>(List.of(hooked, hooked));
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    }
    Object expected =
        new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();

    assertThat(describe(copy(value))).isEqualTo(describe(expected));
  }

  @Test
  void whatAHookWritesNeedNotBeSerializableAndStaysSharedWithTheRest() {
    var dto = new Dto("content");
    Node copy = copy(new Node(new Samples.Custom(dto), dto));

    assertThat(((Samples.Custom) copy.left).content).isSameAs(copy.right).isNotSameAs(dto);
  }

  /** Its serial form rounds. */
  static final class Amount implements Serializable {
    transient double value;

    Amount(double value) {
      this.value = value;
    }

    private void writeObject(ObjectOutputStream out) throws IOException {
      out.defaultWriteObject();
      out.writeFloat((float) value);
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
      in.defaultReadObject();
      value = in.readFloat();
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Amount amount && amount.value == value;
    }

    @Override
    public int hashCode() {
      return Double.hashCode(value);
    }
  }

  @Test
  void hookThatGivesAnUnequalCopyIsPassedOver() {
    var amount = new Amount(0.1);
    assertThat(copy(new Dto(amount)).content).isEqualTo(amount).isNotSameAs(amount);
  }

  /** Has the form of Gson's JsonObject, whose map is written as one of the JDK's. */
  static final class Typed {
    final Samples.Alias alias = new Samples.Alias(new ArrayList<>(List.of("a")));
  }

  @Test
  void replacementThatDoesNotFitItsFieldIsPassedOver() {
    var typed = new Typed();
    assertThat(copy(typed).alias).isEqualTo(typed.alias).isNotSameAs(typed.alias);
  }

  @Test
  void cycleOfObjectsThatWriteTheirOwnFormIsCopiedByEitherCall() {
    var first = new Samples.Custom(null);
    first.content = new Samples.Custom(first);

    assertThat(describe(copier.decode(copier.encode(first)))).isEqualTo(describe(first));
    assertThat(describe(copy(first))).isEqualTo(describe(first));
    assertThat(copy(first)).isNotSameAs(first);
  }

  static final class Attributes extends HashMap<String, Object> {
    transient String owner;
  }

  @Test
  void subclassOfAJdkCollectionKeepsItsContentsAndOwnFields() {
    var attributes = new Attributes();
    attributes.owner = "Ada";
    attributes.put("self", new Dto(attributes));
    Attributes copy = copy(attributes);

    assertThat(copy.owner).isEqualTo("Ada");
    assertThat(copy).isNotSameAs(attributes);
    assertThat(((Dto) copy.get("self")).content).isSameAs(copy);
  }

  static final class Session implements Serializable {
    transient boolean connected = true;
    transient Thread connection = Thread.currentThread();
    List<String> log = new ArrayList<>();
  }

  @Test
  void transientDataIsCopied() {
    var node = new Node(null, null);
    node.scratch = new ArrayList<>(List.of("a"));
    assertThat(copy(node).scratch).isEqualTo(node.scratch).isNotSameAs(node.scratch);
  }

  @Test
  void transientResourceIsClearedAndTheOtherTransientFieldsWithIt() {
    var copy = (Session) copier.decode(copier.encode(new Session()));
    assertThat(copy.connection).isNull();
    assertThat(copy.connected).isFalse();
  }

  @Test
  void transientResourceIsSharedWhereSharingIsAllowed() {
    var session = new Session();
    Session copy = copy(session);

    assertThat(copy.connection).isSameAs(session.connection);
    assertThat(copy.log).isNotSameAs(session.log);
  }

  static final class Index {
    final HashMap<String, String> entries = new HashMap<>();
    transient Set<String> names;

    Set<String> names() {
      if (names == null) {
        names = entries.keySet();
      }
      return names;
    }
  }

  @Test
  void rememberedViewShowsTheCopyAndNotTheOriginal() {
    var index = new Index();
    index.names();
    Index copy = copy(index);
    copy.entries.put("added", "");

    assertThat(copy.names()).containsExactly("added");
  }

  @SuppressWarnings("unchecked")
  private <T> T copy(T value) {
    return (T) copier.decode(copier.encodeOrShare(value));
  }
}
