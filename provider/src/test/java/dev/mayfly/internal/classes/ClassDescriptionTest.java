package dev.mayfly.internal.classes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.io.StringReader;
import java.lang.reflect.Proxy;
import java.time.DayOfWeek;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ClassDescriptionTest {
  static class Base {
    final long id;

    Base(long id) {
      this.id = id;
    }
  }

  static final class Dto extends Base {
    static final Dto NOBODY = new Dto();

    String name = "Ada";
    transient int hash = 1;

    Dto() {
      super(7);
    }
  }

  record Line(String sku, int count) {}

  static final class OneElement extends AbstractList<String> {
    @Override
    public String get(int index) {
      return "one";
    }

    @Override
    public int size() {
      return 1;
    }
  }

  static Stream<Arguments> kinds() {
    Runnable lambda = () -> {};
    return Stream.of(
        arguments("text", Kind.VALUE),
        arguments(DayOfWeek.MONDAY, Kind.ENUM),
        arguments(new int[1], Kind.MUTABLE_VALUE),
        arguments(Calendar.getInstance(), Kind.MUTABLE_VALUE),
        arguments(new String[1], Kind.ARRAY),
        arguments(new HashMap<>(), Kind.CONTAINER),
        arguments(new HashMap<>().keySet(), Kind.VIEW),
        arguments(new Line("tea", 1), Kind.RECORD),
        arguments(new Dto(), Kind.PLAIN),
        arguments(new OneElement(), Kind.PLAIN),
        arguments(new IOException(), Kind.SERIAL_FORM),
        arguments(new Properties(), Kind.SERIAL_FORM),
        arguments(Thread.currentThread(), Kind.NOT_DATA),
        arguments(new StringReader(""), Kind.NOT_DATA),
        arguments(new ThreadLocal<>(), Kind.NOT_DATA),
        arguments(lambda, Kind.NOT_DATA),
        arguments(
            Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (p, m, a) -> "proxy"),
            Kind.NOT_DATA));
  }

  @ParameterizedTest(name = "{index}: {1}")
  @MethodSource("kinds")
  void classHasItsKind(Object example, Kind kind) {
    assertThat(ClassDescription.of(example.getClass()).kind()).isEqualTo(kind);
  }

  @Test
  void plainClassIsBuiltFromItsFieldsWithoutAConstructor() {
    ClassDescription description = ClassDescription.of(Dto.class);
    var dto = (Dto) description.allocate();
    description.fields().get(0).set(dto, 8L);

    assertThat(description.fields())
        .map(FieldDescription::name)
        .containsExactly("id", "hash", "name");
    assertThat(description.fields().get(1).isTransient()).isTrue();
    assertThat(dto.id).isEqualTo(8);
    assertThat(dto.name).isNull();
  }

  @Test
  void recordIsBuiltFromItsComponentsInOrder() {
    ClassDescription description = ClassDescription.of(Line.class);
    var line = new Line("tea", 2);
    Object[] parts = description.fields().stream().map(field -> field.get(line)).toArray();

    assertThat(description.construct(parts)).isEqualTo(line);
    assertThat(description.isImmutable()).isTrue();
  }

  @Test
  void constantIsKnownByItsField() {
    ClassDescription description = ClassDescription.of(Dto.class);
    assertThat(description.constantOf(Dto.NOBODY).getName()).isEqualTo("NOBODY");
    assertThat(description.constantOf(new Dto())).isNull();
  }

  static final class Defaulted implements Serializable {
    String colour = "red";
    transient int length;

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
      colour = "for streams that lack the field";
      in.defaultReadObject();
      length = colour.length();
    }
  }

  @Test
  void readObjectSeesTheFieldsAsAStreamWouldGiveThem() {
    var finished = (Defaulted) ClassDescription.of(Defaulted.class).finish(new Defaulted());
    assertThat(finished.colour).isEqualTo("red");
    assertThat(finished.length).isEqualTo(3);
  }

  static Stream<Object> containers() {
    var descending = new TreeSet<Integer>(Comparator.reverseOrder());
    descending.addAll(Set.of(1, 2));
    return Stream.of(
        new ArrayList<>(List.of(1, 2)),
        new LinkedHashMap<>(Map.of(1, 2)),
        descending,
        new TreeMap<>(Map.of(1, 2, 3, 4)),
        new ConcurrentSkipListSet<>(descending),
        new EnumMap<>(DayOfWeek.class),
        EnumSet.noneOf(DayOfWeek.class),
        List.of(1),
        List.of(1, 2, 3),
        Stream.of(1, null).toList(),
        Set.of(1, 2, 3),
        Map.of(1, 2),
        Optional.of(1),
        Arrays.asList(1, 2),
        Collections.unmodifiableSortedSet(descending),
        Collections.synchronizedMap(new HashMap<>(Map.of(1, 2))));
  }

  @ParameterizedTest
  @MethodSource("containers")
  void containerIsRebuiltFromItsNameAndParts(Object original) {
    Container container = ClassDescription.of(original.getClass()).container();
    assertThat(Container.named(container.name()).build(container.split(original)))
        .isEqualTo(original)
        .hasSameClassAs(original);
  }
}
