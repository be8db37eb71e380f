package dev.mayfly.redis.format;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.time.chrono.Chronology;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.time.temporal.ValueRange;
import java.time.temporal.WeekFields;
import java.util.BitSet;
import java.util.Calendar;
import java.util.Currency;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.TimeZone;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Spells out the JDK's values, whose fields are closed, as their {@code equals} sees them. */
@SuppressWarnings("JavaUtilDate") // Users' keys hold them.
final class JdkKeys {
  /** Their text is all of their identity. */
  private static final List<Class<?>> TEXTUAL =
      List.of(
          Byte.class,
          Short.class,
          Character.class,
          BigInteger.class,
          BigDecimal.class,
          TemporalAccessor.class,
          TemporalAmount.class,
          ZoneId.class,
          Locale.class,
          Currency.class);

  /** Equal ones have equal serial forms, as those of {@code java.sql.Timestamp} have too. */
  private static final List<Class<?>> SERIAL =
      List.of(
          BitSet.class,
          Chronology.class,
          File.class,
          MathContext.class,
          OptionalDouble.class,
          OptionalInt.class,
          OptionalLong.class,
          ValueRange.class,
          WeekFields.class);

  private static final Pattern ESCAPE = Pattern.compile("%\\p{XDigit}{2}");

  private JdkKeys() {}

  /** Returns null for a value that it does not know. */
  static @Nullable String textOf(Object value, Class<?> equalsOwner) {
    if (equalsOwner == Date.class) {
      return "date(" + ((Date) value).getTime() + ")";
    } else if (value instanceof URI uri) {
      return "uri" + textOf(uri);
    } else if (value instanceof Float number) {
      return "f:" + Float.toHexString(number);
    } else if (value instanceof Locale locale && locale.toString().isEmpty()) {
      // Without a language or a country, its text leaves out the rest too.
      String rest = locale.equals(Locale.ROOT) ? "" : locale.toLanguageTag() + locale.getVariant();
      return Locale.class.getName() + quote(rest);
    }
    return isOneOf(TEXTUAL, value) ? value.getClass().getName() + quote(value.toString()) : null;
  }

  static boolean hasCanonicalSerialForm(Object value) {
    return isOneOf(SERIAL, value) || value.getClass().getName().equals("java.sql.Timestamp");
  }

  /** Like {@link #textOf}, for values whose serial forms hold more than their equality. */
  static @Nullable String essenceOf(Object value) {
    if (value instanceof InetAddress address) {
      return "ip(" + HexFormat.of().formatHex(address.getAddress()) + ")";
    } else if (value instanceof InetSocketAddress socket) {
      String host =
          socket.isUnresolved()
              ? quote(socket.getHostString().toLowerCase(Locale.ROOT))
              : essenceOf(socket.getAddress());
      return "socket(" + host + "," + socket.getPort() + ")";
    } else if (value instanceof Charset charset) {
      return "charset" + quote(charset.name());
    } else if (value instanceof TimeZone zone && isStandard(zone)) {
      return "zone" + quote(zone.getID());
    } else if (value.getClass() == GregorianCalendar.class) {
      // Asking a calendar for its time changes it.
      return essenceOf((GregorianCalendar) ((Calendar) value).clone());
    }
    return null;
  }

  private static @Nullable String essenceOf(GregorianCalendar calendar) {
    String zone = essenceOf(calendar.getTimeZone());
    boolean lenient = calendar.isLenient();
    calendar.setLenient(true);
    return zone == null
        ? null
        : "calendar"
            + List.of(
                calendar.getTimeInMillis(),
                zone,
                lenient,
                calendar.getFirstDayOfWeek(),
                calendar.getMinimalDaysInFirstWeek(),
                calendar.getGregorianChange().getTime());
  }

  /** Does not ask {@code equals}: a zone that another JVM stored has that JVM's table of rules. */
  private static boolean isStandard(TimeZone zone) {
    TimeZone standard = TimeZone.getTimeZone(zone.getID());
    return standard.getClass() == zone.getClass()
        && standard.getID().equals(zone.getID())
        && standard.getRawOffset() == zone.getRawOffset();
  }

  /** Follows {@link URI#equals}, which ignores the case of the scheme, the host and escapes. */
  private static String textOf(URI uri) {
    String authority =
        uri.getHost() == null
            ? uri.getRawAuthority()
            : lowerCase(uri.getHost()) + ":" + uri.getPort();
    return Stream.of(
            lowerCase(uri.getScheme()),
            uri.isOpaque() ? uri.getRawSchemeSpecificPart() : null,
            uri.getRawUserInfo(),
            authority,
            uri.getRawPath(),
            uri.getRawQuery(),
            uri.getRawFragment())
        .map(piece -> piece == null ? "" : quote(withUpperCaseEscapes(piece)))
        .collect(joining(",", "(", ")"));
  }

  private static boolean isOneOf(List<Class<?>> types, Object value) {
    if (value.getClass().getClassLoader() == null) {
      for (Class<?> type : types) {
        if (type.isInstance(value)) {
          return true;
        }
      }
    }
    return false;
  }

  private static @Nullable String lowerCase(@Nullable String text) {
    return text == null ? null : text.toLowerCase(Locale.ROOT);
  }

  private static String withUpperCaseEscapes(String text) {
    return ESCAPE.matcher(text).replaceAll(escape -> escape.group().toUpperCase(Locale.ROOT));
  }

  private static String quote(String text) {
    return Scalars.quote(text, new StringBuilder()).toString();
  }
}
