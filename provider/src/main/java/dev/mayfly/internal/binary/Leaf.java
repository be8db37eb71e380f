package dev.mayfly.internal.binary;

import java.lang.reflect.Array;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Collections;
import java.util.Currency;
import java.util.Date;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A class of the JDK that has no parts and a compact form of its own. The rarer ones have none, and
 * are serialized.
 */
@SuppressWarnings("JavaUtilDate")
record Leaf<T>(Class<T> type, BiConsumer<ByteWriter, T> writer, Function<ByteReader, T> reader) {
  /** A leaf's place here is its code, so new ones go at the end. */
  static final List<Leaf<?>> ALL =
      List.of(
          new Leaf<>(Boolean.class, ByteWriter::writeBoolean, ByteReader::readBoolean),
          new Leaf<>(Byte.class, (out, n) -> out.writeByte(n), ByteReader::readByte),
          new Leaf<>(
              Character.class, (out, c) -> out.writeUnsigned(c), in -> (char) in.readUnsigned()),
          new Leaf<>(Short.class, (out, n) -> out.writeSigned(n), in -> (short) in.readSigned()),
          new Leaf<>(Integer.class, (out, n) -> out.writeSigned(n), ByteReader::readInt),
          new Leaf<>(Long.class, ByteWriter::writeSigned, ByteReader::readSigned),
          new Leaf<>(Float.class, ByteWriter::writeFloat, ByteReader::readFloat),
          new Leaf<>(Double.class, ByteWriter::writeDouble, ByteReader::readDouble),
          new Leaf<>(
              BigInteger.class,
              (out, n) -> out.writeBytes(n.toByteArray()),
              in -> new BigInteger(in.readBytes())),
          new Leaf<>(BigDecimal.class, Leaf::writeDecimal, Leaf::readDecimal),
          new Leaf<>(
              UUID.class,
              (out, id) -> {
                out.writeFixedLong(id.getMostSignificantBits());
                out.writeFixedLong(id.getLeastSignificantBits());
              },
              in -> new UUID(in.readFixedLong(), in.readFixedLong())),
          new Leaf<>(
              Instant.class,
              (out, time) -> writeBoth(out, time.getEpochSecond(), time.getNano()),
              in -> Instant.ofEpochSecond(in.readSigned(), in.readSigned())),
          new Leaf<>(
              Duration.class,
              (out, time) -> writeBoth(out, time.getSeconds(), time.getNano()),
              in -> Duration.ofSeconds(in.readSigned(), in.readSigned())),
          new Leaf<>(LocalDate.class, Leaf::writeDate, Leaf::readDate),
          new Leaf<>(LocalTime.class, Leaf::writeTime, Leaf::readTime),
          new Leaf<>(LocalDateTime.class, Leaf::writeDateTime, Leaf::readDateTime),
          new Leaf<>(OffsetDateTime.class, Leaf::writeOffsetDateTime, Leaf::readOffsetDateTime),
          new Leaf<>(
              ZonedDateTime.class,
              (out, time) -> {
                writeOffsetDateTime(out, time.toOffsetDateTime());
                out.writeString(time.getZone().getId());
              },
              in -> readOffsetDateTime(in).atZoneSameInstant(ZoneId.of(in.readString()))),
          text(ZoneId.class, ZoneId::getId, ZoneId::of),
          new Leaf<>(
              Period.class,
              (out, period) -> {
                writeBoth(out, period.getYears(), period.getMonths());
                out.writeSigned(period.getDays());
              },
              in -> Period.of(in.readInt(), in.readInt(), in.readInt())),
          new Leaf<>(
              Year.class,
              (out, year) -> out.writeSigned(year.getValue()),
              in -> Year.of(in.readInt())),
          new Leaf<>(
              YearMonth.class,
              (out, month) -> writeBoth(out, month.getYear(), month.getMonthValue()),
              in -> YearMonth.of(in.readInt(), in.readInt())),
          new Leaf<>(
              Date.class,
              (out, date) -> out.writeSigned(date.getTime()),
              in -> new Date(in.readSigned())),
          text(Currency.class, Currency::getCurrencyCode, Currency::getInstance),
          text(URI.class, URI::toString, URI::create),
          text(Charset.class, Charset::name, Charset::forName),
          new Leaf<>(
              OptionalInt.class,
              (out, held) -> present(out, held.isPresent(), () -> out.writeSigned(held.getAsInt())),
              in -> in.readBoolean() ? OptionalInt.of(in.readInt()) : OptionalInt.empty()),
          new Leaf<>(
              OptionalLong.class,
              (out, held) ->
                  present(out, held.isPresent(), () -> out.writeSigned(held.getAsLong())),
              in -> in.readBoolean() ? OptionalLong.of(in.readSigned()) : OptionalLong.empty()),
          new Leaf<>(
              OptionalDouble.class,
              (out, held) ->
                  present(out, held.isPresent(), () -> out.writeDouble(held.getAsDouble())),
              in -> in.readBoolean() ? OptionalDouble.of(in.readDouble()) : OptionalDouble.empty()),
          singleton(Collections.emptyList()),
          singleton(Collections.emptySet()),
          singleton(Collections.emptyMap()),
          new Leaf<>(Object.class, (out, lock) -> {}, in -> new Object()),
          new Leaf<>(byte[].class, ByteWriter::writeBytes, ByteReader::readBytes),
          array(
              boolean[].class,
              boolean[]::new,
              out -> (a, i) -> out.writeBoolean(a[i]),
              in -> (a, i) -> a[i] = in.readBoolean()),
          array(
              char[].class,
              char[]::new,
              out -> (a, i) -> out.writeUnsigned(a[i]),
              in -> (a, i) -> a[i] = (char) in.readUnsigned()),
          array(
              short[].class,
              short[]::new,
              out -> (a, i) -> out.writeSigned(a[i]),
              in -> (a, i) -> a[i] = (short) in.readSigned()),
          array(
              int[].class,
              int[]::new,
              out -> (a, i) -> out.writeSigned(a[i]),
              in -> (a, i) -> a[i] = in.readInt()),
          array(
              long[].class,
              long[]::new,
              out -> (a, i) -> out.writeSigned(a[i]),
              in -> (a, i) -> a[i] = in.readSigned()),
          array(
              float[].class,
              float[]::new,
              out -> (a, i) -> out.writeFloat(a[i]),
              in -> (a, i) -> a[i] = in.readFloat()),
          array(
              double[].class,
              double[]::new,
              out -> (a, i) -> out.writeDouble(a[i]),
              in -> (a, i) -> a[i] = in.readDouble()),
          new Leaf<>(ByteBuffer.class, Leaf::writeBuffer, Leaf::readBuffer));

  /** Returns the leaf that writes instances of exactly this class, or null. */
  static @Nullable Leaf<?> of(Class<?> type) {
    boolean isJdks = type.getClassLoader() == null;
    for (Leaf<?> leaf : ALL) {
      if (leaf.type == type
          || (isJdks
              && !leaf.type.isArray()
              && Modifier.isAbstract(leaf.type.getModifiers())
              && leaf.type.isAssignableFrom(type))) {
        return leaf;
      }
    }
    return null;
  }

  /** Whether a program can tell two equal instances from one, so that sharing must be kept. */
  boolean hasIdentity() {
    return type.isArray() || type == Date.class || type == Object.class || type == ByteBuffer.class;
  }

  @SuppressWarnings("unchecked") // It was chosen by the value's class.
  void write(ByteWriter out, Object value) {
    writer.accept(out, (T) value);
  }

  private static <T> Leaf<T> text(
      Class<T> type, Function<T, String> print, Function<String, T> parse) {
    return new Leaf<>(
        type,
        (out, value) -> out.writeString(print.apply(value)),
        in -> parse.apply(in.readString()));
  }

  @SuppressWarnings("unchecked")
  private static <T> Leaf<T> singleton(T instance) {
    return new Leaf<>((Class<T>) instance.getClass(), (out, value) -> {}, in -> instance);
  }

  private static <A> Leaf<A> array(
      Class<A> type,
      IntFunction<A> maker,
      Function<ByteWriter, ObjIntConsumer<A>> writeElement,
      Function<ByteReader, ObjIntConsumer<A>> readElement) {
    return new Leaf<>(
        type,
        (out, array) -> {
          out.writeUnsigned(Array.getLength(array));
          forEachIndex(array, writeElement.apply(out));
        },
        in -> forEachIndex(maker.apply(in.readCount()), readElement.apply(in)));
  }

  private static <A> A forEachIndex(A array, ObjIntConsumer<A> action) {
    for (int i = 0, length = Array.getLength(array); i < length; i++) {
      action.accept(array, i);
    }
    return array;
  }

  private static void writeBoth(ByteWriter out, long first, long second) {
    out.writeSigned(first);
    out.writeSigned(second);
  }

  private static void present(ByteWriter out, boolean isPresent, Runnable content) {
    out.writeBoolean(isPresent);
    if (isPresent) {
      content.run();
    }
  }

  private static void writeDecimal(ByteWriter out, BigDecimal number) {
    boolean fitsLong = number.precision() <= 18;
    out.writeSigned(2L * number.scale() + (fitsLong ? 0 : 1));
    if (fitsLong) {
      out.writeSigned(number.scaleByPowerOfTen(number.scale()).longValue());
    } else {
      out.writeBytes(number.unscaledValue().toByteArray());
    }
  }

  private static BigDecimal readDecimal(ByteReader in) {
    long header = in.readSigned();
    int scale = (int) (header >> 1);
    return (header & 1) == 0
        ? BigDecimal.valueOf(in.readSigned(), scale)
        : new BigDecimal(new BigInteger(in.readBytes()), scale);
  }

  private static void writeDate(ByteWriter out, LocalDate date) {
    out.writeSigned(date.getYear() * 512L + date.getMonthValue() * 32L + date.getDayOfMonth());
  }

  private static LocalDate readDate(ByteReader in) {
    long packed = in.readSigned();
    return LocalDate.of((int) (packed >> 9), (int) (packed >> 5) & 15, (int) packed & 31);
  }

  private static void writeTime(ByteWriter out, LocalTime time) {
    writeBoth(out, time.toSecondOfDay(), time.toNanoOfDay() % 1_000_000_000);
  }

  private static LocalTime readTime(ByteReader in) {
    return LocalTime.ofSecondOfDay(in.readSigned()).withNano(in.readInt());
  }

  private static void writeDateTime(ByteWriter out, LocalDateTime time) {
    writeDate(out, time.toLocalDate());
    writeTime(out, time.toLocalTime());
  }

  private static LocalDateTime readDateTime(ByteReader in) {
    return LocalDateTime.of(readDate(in), readTime(in));
  }

  private static void writeOffsetDateTime(ByteWriter out, OffsetDateTime time) {
    writeDateTime(out, time.toLocalDateTime());
    out.writeSigned(time.getOffset().getTotalSeconds());
  }

  private static OffsetDateTime readOffsetDateTime(ByteReader in) {
    return readDateTime(in).atOffset(ZoneOffset.ofTotalSeconds(in.readInt()));
  }

  private static void writeBuffer(ByteWriter out, ByteBuffer buffer) {
    var content = new byte[buffer.capacity()];
    buffer.duplicate().clear().get(content);
    out.writeBytes(content);
    writeBoth(out, buffer.limit(), buffer.position());
    out.writeBoolean(buffer.isReadOnly());
    out.writeBoolean(buffer.order().equals(ByteOrder.BIG_ENDIAN));
  }

  private static ByteBuffer readBuffer(ByteReader in) {
    ByteBuffer buffer = ByteBuffer.wrap(in.readBytes()).limit(in.readInt()).position(in.readInt());
    return (in.readBoolean() ? buffer.asReadOnlyBuffer() : buffer)
        .order(in.readBoolean() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
  }
}
