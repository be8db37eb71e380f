package dev.mayfly.redis.format;

import static java.time.ZoneOffset.UTC;
import static java.time.temporal.ChronoField.NANO_OF_SECOND;
import static java.time.temporal.ChronoUnit.DAYS;
import static java.time.temporal.ChronoUnit.NANOS;

import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The values that an {@link EqualityProbe} tries in place of a field's own. */
@SuppressWarnings("JavaUtilDate") // Users' keys hold them.
final class Variants {
  /** Each removes a difference that an {@code equals} often ignores, or returns its argument. */
  static final List<UnaryOperator<Object>> FOLDS =
      List.of(
          value -> value instanceof String text ? text.strip() : value,
          value -> value instanceof String text ? text.toLowerCase(Locale.ROOT) : value,
          value -> value instanceof BigDecimal number ? number.stripTrailingZeros() : value,
          value -> value instanceof OffsetDateTime time ? time.withOffsetSameInstant(UTC) : value,
          value -> value instanceof ZonedDateTime time ? time.withZoneSameInstant(UTC) : value);

  private static final List<Object> SAMPLES =
      List.of(
          "x",
          true,
          'x',
          (byte) 1,
          (short) 1,
          1,
          1L,
          1f,
          1d,
          BigInteger.ONE,
          BigDecimal.ONE,
          new UUID(1, 1),
          Instant.EPOCH,
          LocalDate.EPOCH,
          LocalDate.EPOCH.atStartOfDay(),
          List.of(),
          Set.of(),
          Map.of());

  private Variants() {}

  /** Returns what a field of this type holds before it is set. */
  static @Nullable Object zeroOf(Class<?> type) {
    return Array.get(Array.newInstance(type, 1), 0);
  }

  /** Returns another value for a field of this type, or null if it knows none. */
  static @Nullable Object sampleOf(Class<?> type) {
    Object zero = zeroOf(type);
    if (type.isArray()) {
      return Array.newInstance(type.getComponentType(), 0);
    }
    Class<?> boxed = zero == null ? type : zero.getClass();
    return SAMPLES.stream().filter(boxed::isInstance).findFirst().orElse(null);
  }

  /** Returns an unequal value next to this one, or null if it is of no simple type. */
  static @Nullable Object neighbourOf(Object value) {
    if (value instanceof String text) {
      return text.concat("1");
    } else if (value instanceof Number number) {
      return neighbourOf(number);
    } else if (value instanceof Boolean flag) {
      return !flag;
    } else if (value instanceof UUID id) {
      return new UUID(id.getMostSignificantBits(), id.getLeastSignificantBits() ^ 1);
    } else if (value.getClass() == Date.class) {
      return new Date(((Date) value).getTime() ^ 1);
    } else if (value instanceof LocalDate day) {
      return day.plus(day.equals(LocalDate.MAX) ? -1 : 1, DAYS);
    } else if (value instanceof Instant
        || value instanceof LocalDateTime
        || value instanceof OffsetDateTime
        || value instanceof ZonedDateTime) {
      var time = (Temporal) value;
      return time.plus(time.get(NANO_OF_SECOND) > 0 ? -1 : 1, NANOS);
    }
    return null;
  }

  private static @Nullable Object neighbourOf(Number value) {
    if (value instanceof Integer number) {
      return number + 1;
    } else if (value instanceof Long number) {
      return number + 1;
    } else if (value instanceof Double number && Double.isFinite(number)) {
      return Math.nextUp(number);
    } else if (value instanceof Float number && Float.isFinite(number)) {
      return Math.nextUp(number);
    }
    return value instanceof BigDecimal number ? number.add(number.ulp()) : null;
  }

  /**
   * Returns the same elements in another order, or null unless this is one of the JDK's collections
   * that keep an order, and has another.
   */
  static @Nullable Object reordered(Object value) {
    if (value.getClass().getClassLoader() != null) {
      return null;
    } else if (value instanceof List<?> list) {
      List<?> rotated = rotated(list);
      return rotated.equals(list) ? null : rotated;
    } else if (value instanceof LinkedHashSet<?> set && set.size() > 1) {
      return new LinkedHashSet<>(rotated(set));
    } else if (value instanceof LinkedHashMap<?, ?> map && map.size() > 1) {
      Map<@Nullable Object, @Nullable Object> copy = new LinkedHashMap<>();
      rotated(map.entrySet()).forEach(entry -> copy.put(entry.getKey(), entry.getValue()));
      return copy;
    }
    return null;
  }

  /** Returns a copy of an array, and of the arrays in it, down to a depth. */
  static @Nullable Object replicaOf(@Nullable Object value, int depth) {
    if (value == null || !value.getClass().isArray() || depth == 0) {
      return value;
    }
    int length = Array.getLength(value);
    Object copy = Array.newInstance(value.getClass().getComponentType(), length);
    System.arraycopy(value, 0, copy, 0, length);
    if (copy instanceof @Nullable Object[] elements) {
      Arrays.setAll(elements, i -> replicaOf(elements[i], depth - 1));
    }
    return copy;
  }

  private static <E> List<E> rotated(Collection<E> elements) {
    List<E> rotated = new ArrayList<>(elements);
    Collections.rotate(rotated, 1);
    return rotated;
  }
}
