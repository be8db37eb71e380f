package dev.mayfly.internal.binary;

import static dev.mayfly.internal.binary.Codecs.roundTrip;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Currency;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.cache.CacheException;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@SuppressWarnings({"JavaUtilDate", "UnusedVariable"})
final class BinaryCodecTest {
  private final BinaryCodec codec = Codecs.create();

  /** Plain data: not Serializable, and without a constructor that takes nothing. */
  static final class Box {
    Object content;
    transient String secret = "secret";

    Box(Object content) {
      this.content = content;
    }
  }

  record Primitives(boolean z, byte b, char c, short s, int i, long j, float f, double d) {}

  static Stream<Arguments> values() {
    var secondTwoThirty =
        ZonedDateTime.parse("2026-10-25T02:30+02:00[Europe/Paris]").withLaterOffsetAtOverlap();
    return Stream.<Object>of(
            "",
            "é",
            "€ and \uD83D",
            "x".repeat(70_000),
            true,
            (byte) -1,
            '\uFFFF',
            Short.MIN_VALUE,
            Integer.MIN_VALUE,
            Long.MIN_VALUE,
            Long.MAX_VALUE,
            Float.NaN,
            -0.0,
            new BigInteger("-1" + "0".repeat(40)),
            new BigDecimal("-999999999999999.990"),
            new BigDecimal("1234567890123456789.10"),
            new BigDecimal("1e+30"),
            BigDecimal.valueOf(1, Integer.MIN_VALUE),
            BigDecimal.valueOf(1, Integer.MAX_VALUE),
            new UUID(-1, 2),
            Instant.MIN,
            Instant.MAX,
            Duration.ofNanos(-1),
            LocalDate.MIN,
            LocalDate.MAX,
            LocalTime.MAX,
            LocalDateTime.MIN,
            OffsetDateTime.MAX,
            secondTwoThirty,
            ZoneOffset.UTC,
            ZoneId.of("UTC"),
            ZoneId.of("Asia/Tokyo"),
            Period.of(1, -2, 3),
            Year.of(-4),
            YearMonth.of(2027, 1),
            MonthDay.of(2, 29),
            new Date(-5),
            new GregorianCalendar(2027, 0, 4),
            Currency.getInstance("EUR"),
            URI.create("a:b#c"),
            Locale.CANADA_FRENCH,
            MathContext.DECIMAL64,
            UTF_8,
            OptionalInt.of(1),
            OptionalLong.empty(),
            OptionalDouble.of(2),
            Optional.of("a"),
            Collections.emptyMap(),
            new boolean[] {true, false},
            new byte[] {-1},
            new char[] {'€'},
            new short[] {-1},
            new int[] {-1},
            new long[] {-1},
            new float[] {1},
            new double[] {1},
            new String[][] {{"a", null}},
            ByteBuffer.wrap(new byte[] {1, 2, 3}, 1, 1),
            DayOfWeek.MONDAY,
            int.class,
            Box[].class,
            Map.of("a", List.of(1L, 2)),
            new Primitives(true, (byte) -1, '\uFFFF', (short) -1, -1, -1, -1, -1))
        .map(value -> Arguments.of(Named.named(value.getClass().getSimpleName(), value)));
  }

  @ParameterizedTest
  @MethodSource("values")
  void valueComesBackEqualAndOfItsClass(Object value) {
    assertThat(roundTrip(new Box(value)).content).isEqualTo(value).hasSameClassAs(value);
  }

  @Test
  void transientFieldNeverLeavesTheJvm() {
    assertThat(codec.encode(new Box(1))).asString().doesNotContain("secret");
    assertThat(roundTrip(new Box(1)).secret).isNull();
  }

  @Test
  void viewIsStoredAsWhatItShows() {
    assertThat(roundTrip(new ArrayList<>(List.of(1, 2, 3)).subList(1, 3))).containsExactly(2, 3);
  }

  @Test
  void repeatedStringsAreWrittenOnceAndAllComeBack() {
    List<String> texts = IntStream.range(0, 5_000).mapToObj(i -> "a-long-word-" + i % 20).toList();
    List<String> different = IntStream.range(0, 5_000).mapToObj(i -> "word" + i % 999).toList();

    assertThat(codec.encode(texts).length).isLessThan(3 * texts.size());
    assertThat(roundTrip(texts)).isEqualTo(texts);
    assertThat(roundTrip(different)).isEqualTo(different);
  }

  static final class Strategy {
    static final Strategy NONE = new Strategy();
    final Runnable action = () -> {};
  }

  @Test
  void constantStaysItselfWhateverItHolds() {
    assertThat(roundTrip(new Box(Strategy.NONE)).content).isSameAs(Strategy.NONE);
  }

  static final class Parent {
    Set<Child> children = new HashSet<>();
    List<String> name;
  }

  record Child(Parent parent, int number) {
    @Override
    public int hashCode() {
      return parent.name.hashCode() + number;
    }
  }

  @Test
  void setFindsChildrenWhoseHashReadsTheirParent() {
    var parent = new Parent();
    parent.name = List.of("Ada");
    parent.children.addAll(List.of(new Child(parent, 1), new Child(parent, 2)));

    Parent copy = roundTrip(parent);

    assertThat(copy.children).hasSize(2).allMatch(copy.children::contains);
    assertThat(copy.children).allMatch(child -> child.parent() == copy);
  }

  record Family(List<Box> members) {}

  @Test
  void cycleMayReturnToARecord() {
    var family = new Family(List.of(new Box(null)));
    family.members().get(0).content = family;

    Family copy = roundTrip(family);

    assertThat(copy.members().get(0).content).isSameAs(copy);
  }

  record Ring(List<Object> links) implements Serializable {}

  @Test
  void recordThatCouldOnlyComeBackWithAGapIsRefused() {
    var ring = new Ring(new ArrayList<>());
    ring.links().add(ring);

    assertThatThrownBy(() -> codec.encode(ring)).hasMessageContainingAll("'orders'", "in a cycle");
  }

  static final class OwnForm implements Serializable {
    private static final long serialVersionUID = 1L;
    transient Object content;

    private void writeObject(ObjectOutputStream out) throws IOException {
      out.writeObject(content);
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
      content = in.readObject();
    }
  }

  @Test
  void classWithItsOwnFormMayHoldPlainDataAndShareIt() {
    var own = new OwnForm();
    var box = new Box(own);
    own.content = box;

    OwnForm copy = roundTrip(own);
    List<Object> both = roundTrip(List.of(box, own));

    assertThat(((Box) copy.content).content).isSameAs(copy);
    assertThat(((OwnForm) both.get(1)).content).isSameAs(both.get(0));
  }

  @Test
  void cycleThatOnlySerializationCanRebuildIsSerialized() {
    var first = new OwnForm();
    var second = new OwnForm();
    first.content = second;
    second.content = first;

    OwnForm copy = roundTrip(first);

    assertThat(((OwnForm) copy.content).content).isSameAs(copy);
  }

  @Test
  void exceptionKeepsItsCauseAndItsTrace() {
    var thrown = new IllegalStateException("outer", new IOException("inner"));

    assertThat(roundTrip(thrown)).hasMessage("outer").hasRootCauseMessage("inner");
    assertThat(roundTrip(thrown).getStackTrace()).isEqualTo(thrown.getStackTrace());
  }

  @Test
  void serializableLambdaStillWorks() {
    var set = new TreeSet<String>((Comparator<String> & Serializable) (a, b) -> b.compareTo(a));
    set.add("a");

    var copy = (TreeSet<?>) roundTrip(new Box(set)).content;

    assertThat(copy.comparator()).isNotNull();
    assertThat(roundTrip(set).comparator().compare("a", "b")).isPositive();
  }

  @Test
  void whatIsNotDataIsRefusedWithItsPath() {
    var value = new Family(List.of(new Box(Thread.currentThread())));

    assertThatThrownBy(() -> codec.encode(value))
        .isInstanceOf(CacheException.class)
        .hasMessageContainingAll("'orders'", "Family.members[].content (a java.lang.Thread)");
  }

  static final class Checked implements Serializable {
    private static final long serialVersionUID = 1L;
    int count;

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
      in.defaultReadObject();
      if (count < 0) {
        throw new InvalidObjectException("private " + count);
      }
    }
  }

  @Test
  void hookThatWouldFailEachReadFailsTheWriteEvenAfterOthersPassed() {
    var checked = new Checked();
    codec.encode(checked);
    checked.count = -1;

    assertThatThrownBy(() -> codec.encode(checked))
        .hasMessageContaining("cannot be read back")
        .message()
        .doesNotContain("private");
  }

  record Vanishing() implements Serializable {
    private Object readResolve() {
      return null;
    }
  }

  @Test
  void valueThatWouldReadAsNullFailsTheWrite() {
    assertThatThrownBy(() -> codec.encode(new Vanishing())).hasMessageContaining("reads as null");
  }

  record Counted(String name) {
    static final AtomicInteger built = new AtomicInteger();

    Counted {
      built.incrementAndGet();
    }
  }

  @Test
  void onlyTheFirstWriteOfAClassWithoutHooksIsReadBack() {
    var value = new Counted("a");
    int before = Counted.built.get();

    IntStream.range(0, 5).forEach(i -> codec.encode(value));

    assertThat(Counted.built).hasValue(before + 1);
  }

  @Test
  void classThatTheLoaderLacksFailsTheWrite() {
    var blind = new BinaryCodec("orders", ClassLoader.getPlatformClassLoader(), Admission.TRUSTING);

    assertThatThrownBy(() -> blind.encode(new Box(1))).hasMessageContaining("cannot find");
  }

  @Test
  void chainTooLongForTheStackIsRefused() {
    Box chain = Stream.iterate(new Box(null), Box::new).skip(200_000).findFirst().orElseThrow();

    assertThatThrownBy(() -> codec.encode(chain)).hasMessageContaining("nested too deeply");
  }
}
