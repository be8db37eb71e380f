package dev.mayfly.internal.copy;

import dev.mayfly.internal.copy.Shape.Cloned;
import dev.mayfly.internal.copy.Shape.Whole;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.net.Inet4Address;
import java.net.URI;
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
import java.util.BitSet;
import java.util.Collections;
import java.util.Currency;
import java.util.Date;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The JDK's value classes, whose fields are closed to reflection. Subclasses do not qualify. */
final class JdkShapes {
  private static final Set<Class<?>> IMMUTABLE =
      Set.of(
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
          Inet4Address.class,
          Locale.class,
          Currency.class,
          Pattern.class,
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
          Collections.emptyList().getClass(),
          Collections.emptySet().getClass(),
          Collections.emptyMap().getClass(),
          Collections.reverseOrder().getClass(),
          String.CASE_INSENSITIVE_ORDER.getClass());

  /** By name, so that the java.sql module need not be present. */
  private static final Set<String> DATES =
      Set.of("java.util.Date", "java.sql.Date", "java.sql.Time", "java.sql.Timestamp");

  private static final Map<Class<?>, Shape> CLONED =
      Map.ofEntries(
          cloned(boolean[].class, boolean[]::clone),
          cloned(char[].class, char[]::clone),
          cloned(byte[].class, byte[]::clone),
          cloned(short[].class, short[]::clone),
          cloned(int[].class, int[]::clone),
          cloned(long[].class, long[]::clone),
          cloned(float[].class, float[]::clone),
          cloned(double[].class, double[]::clone),
          cloned(BitSet.class, bits -> BitSet.valueOf(bits.toLongArray())),
          cloned(AtomicInteger.class, number -> new AtomicInteger(number.get())),
          cloned(AtomicLong.class, number -> new AtomicLong(number.get())));

  private JdkShapes() {}

  static boolean isImmutable(Class<?> type) {
    return IMMUTABLE.contains(type);
  }

  @SuppressWarnings("JavaUtilDate")
  static @Nullable Shape of(Class<?> type) {
    if (isImmutable(type)) {
      return Whole.SHARED;
    } else if (DATES.contains(type.getName())) {
      return new Cloned(date -> ((Date) date).clone());
    }
    return type.getName().startsWith("java.util.") && !CLONED.containsKey(type)
        ? CollectionShapes.of(type)
        : CLONED.get(type);
  }

  private static <T> Map.Entry<Class<?>, Shape> cloned(Class<T> type, UnaryOperator<T> cloner) {
    return Map.entry(type, new Cloned(value -> cloner.apply(type.cast(value))));
  }
}
