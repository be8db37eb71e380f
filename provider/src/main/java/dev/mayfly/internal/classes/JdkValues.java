package dev.mayfly.internal.classes;

import java.io.File;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URL;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.BitSet;
import java.util.Calendar;
import java.util.Collections;
import java.util.Currency;
import java.util.Date;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TimeZone;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The JDK's value classes, whose fields are closed to reflection. Subclasses do not qualify. */
@SuppressWarnings("JdkObsolete") // Users still have them.
final class JdkValues {
  private static final Set<Class<?>> IMMUTABLE =
      Set.of(
          Object.class,
          Class.class,
          String.class,
          Boolean.class,
          Character.class,
          Byte.class,
          Short.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class,
          BigInteger.class,
          BigDecimal.class,
          MathContext.class,
          OptionalInt.class,
          OptionalLong.class,
          OptionalDouble.class,
          UUID.class,
          URI.class,
          URL.class,
          File.class,
          Inet4Address.class,
          Inet6Address.class,
          InetSocketAddress.class,
          Locale.class,
          Currency.class,
          Pattern.class,
          StackTraceElement.class,
          Duration.class,
          Period.class,
          Instant.class,
          LocalDate.class,
          LocalTime.class,
          LocalDateTime.class,
          OffsetTime.class,
          OffsetDateTime.class,
          ZonedDateTime.class,
          Year.class,
          YearMonth.class,
          MonthDay.class,
          ZoneOffset.class,
          ZoneId.of("UTC").getClass(),
          DateTimeFormatter.class,
          Collections.emptyList().getClass(),
          Collections.emptySet().getClass(),
          Collections.emptyMap().getClass(),
          Collections.emptySortedSet().getClass(),
          Collections.emptySortedMap().getClass(),
          Collections.reverseOrder().getClass(),
          String.CASE_INSENSITIVE_ORDER.getClass());

  private static final Map<Class<?>, UnaryOperator<Object>> CLONERS =
      Map.ofEntries(
          cloner(boolean[].class, boolean[]::clone),
          cloner(char[].class, char[]::clone),
          cloner(byte[].class, byte[]::clone),
          cloner(short[].class, short[]::clone),
          cloner(int[].class, int[]::clone),
          cloner(long[].class, long[]::clone),
          cloner(float[].class, float[]::clone),
          cloner(double[].class, double[]::clone),
          cloner(BitSet.class, bits -> BitSet.valueOf(bits.toLongArray())),
          cloner(StringBuilder.class, StringBuilder::new),
          cloner(StringBuffer.class, StringBuffer::new),
          cloner(AtomicBoolean.class, flag -> new AtomicBoolean(flag.get())),
          cloner(AtomicInteger.class, number -> new AtomicInteger(number.get())),
          cloner(AtomicLong.class, number -> new AtomicLong(number.get())));

  private JdkValues() {}

  static boolean isImmutable(Class<?> type) {
    return IMMUTABLE.contains(type);
  }

  /** A {@code Class} is left out, since a cache may have to exchange it for its own loader's. */
  static boolean admitsOnlyImmutables(Class<?> declared) {
    return isImmutable(declared)
        && Modifier.isFinal(declared.getModifiers())
        && declared != Class.class;
  }

  /** Returns null unless {@code type} is a {@link Kind#MUTABLE_VALUE}. */
  @SuppressWarnings("JavaUtilDate")
  static @Nullable UnaryOperator<Object> clonerOf(Class<?> type) {
    String module = type.getModule().getName();
    if (!"java.base".equals(module) && !"java.sql".equals(module)) {
      return null;
    } else if (Date.class.isAssignableFrom(type)) {
      return date -> ((Date) date).clone();
    } else if (Calendar.class.isAssignableFrom(type)) {
      return calendar -> ((Calendar) calendar).clone();
    } else if (TimeZone.class.isAssignableFrom(type)) {
      return zone -> ((TimeZone) zone).clone();
    } else if (type.getName().startsWith("java.nio.HeapByteBuffer")) {
      return buffer -> copyOf((ByteBuffer) buffer);
    }
    return CLONERS.get(type);
  }

  private static ByteBuffer copyOf(ByteBuffer buffer) {
    ByteBuffer copy = ByteBuffer.allocate(buffer.capacity()).put(buffer.duplicate().clear());
    copy.limit(buffer.limit()).position(buffer.position());
    return (buffer.isReadOnly() ? copy.asReadOnlyBuffer() : copy).order(buffer.order());
  }

  private static <T> Map.Entry<Class<?>, UnaryOperator<Object>> cloner(
      Class<T> type, UnaryOperator<T> cloner) {
    return Map.entry(type, value -> cloner.apply(type.cast(value)));
  }
}
