package dev.mayfly.redis.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.mayfly.internal.copy.Serializer;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.ZoneId;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.Base64;
import java.util.Collection;
import java.util.Currency;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * Gives equal keys one name in every JVM, and different keys different names.
 *
 * <p>Serialized bytes would not do: they differ with a list's class, a map's capacity and which
 * strings happen to be shared. A key is described by its contents instead, with every piece of text
 * quoted so that no two descriptions run together.
 */
final class KeyNames {
  private static final String DESCRIBED = "o:";
  private static final String DIGESTED = "h:";
  private static final int LONGEST_DESCRIPTION = 200;
  private static final int MAX_DEPTH = 32;

  /** JDK types whose text is all of their identity. */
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

  private static final Pattern ESCAPE = Pattern.compile("%\\p{XDigit}{2}");

  private final String cacheName;
  private final Function<Object, ?> keyCodec;
  private final Serializer serializer;
  private final Map<Class<?>, Optional<List<Field>>> fields = new ConcurrentHashMap<>();

  KeyNames(String cacheName, Function<Object, ?> keyCodec, Serializer serializer) {
    this.cacheName = cacheName;
    this.keyCodec = keyCodec;
    this.serializer = serializer;
  }

  /** Whether the key can be rebuilt from its name alone. */
  static boolean isScalar(String name) {
    return !name.startsWith(DESCRIBED) && !name.startsWith(DIGESTED);
  }

  String nameOf(Object key) {
    String scalar = Scalars.toText(key);
    if (scalar != null) {
      return scalar;
    }
    String description = describe(key, 0);
    return description.length() <= LONGEST_DESCRIPTION
        ? DESCRIBED + description
        : DIGESTED + digest(description.getBytes(UTF_8));
  }

  private String describe(@Nullable Object part, int depth) {
    if (part == null) {
      return "null";
    } else if (part instanceof String text) {
      return quote(text);
    }
    String scalar = Scalars.toText(part);
    if (scalar != null) {
      return scalar;
    } else if (depth > MAX_DEPTH) {
      throw new CacheException(
          "Cache '%s' cannot name a key in which a %s is more than %d levels deep or part of a cycle. Use a simpler key, or set mayfly.redis.key-codec."
              .formatted(cacheName, part.getClass().getTypeName(), MAX_DEPTH));
    }
    Object coded = keyCodec.apply(part);
    if (coded != null) {
      return "codec" + quote(coded.toString());
    }
    String container = describeContainer(part, depth + 1);
    return container != null ? container : describeObject(part, depth + 1);
  }

  private @Nullable String describeContainer(Object part, int depth) {
    Function<@Nullable Object, String> inner = element -> describe(element, depth);
    if (part instanceof List<?> list) {
      return list.stream().map(inner).collect(joining(",", "[", "]"));
    } else if (part instanceof Set<?> set) {
      return "set" + unordered(set, inner);
    } else if (part instanceof Map<?, ?> map) {
      return "map" + unordered(map.entrySet(), inner);
    } else if (part instanceof Map.Entry<?, ?> entry) {
      return "(" + inner.apply(entry.getKey()) + "=" + inner.apply(entry.getValue()) + ")";
    } else if (part instanceof Optional<?> optional) {
      return "optional(" + inner.apply(optional.orElse(null)) + ")";
    } else if (part instanceof byte[] bytes) {
      return "bytes(" + Base64.getEncoder().encodeToString(bytes) + ")";
    } else if (part.getClass().isArray()) {
      return IntStream.range(0, Array.getLength(part))
          .mapToObj(i -> inner.apply(Array.get(part, i)))
          .collect(joining(",", "array[", "]"));
    }
    return null;
  }

  private static String unordered(Collection<?> parts, Function<@Nullable Object, String> inner) {
    return parts.stream().map(inner).sorted().collect(joining(",", "[", "]"));
  }

  @SuppressWarnings("JavaUtilDate") // Users' keys hold them.
  private String describeObject(Object part, int depth) {
    Class<?> type = part.getClass();
    if (part instanceof Enum<?> constant) {
      return constant.getDeclaringClass().getName() + "." + constant.name();
    } else if (part instanceof Class<?> named) {
      return "class(" + named.getName() + ")";
    } else if (part instanceof URI uri) {
      return "uri" + describeUri(uri);
    } else if (part instanceof Float number) {
      return "f:" + Float.toHexString(number);
    } else if (part instanceof Date date && !type.getName().equals("java.sql.Timestamp")) {
      return "date(" + date.getTime() + ")";
    } else if (type.getClassLoader() == null
        && TEXTUAL.stream().anyMatch(t -> t.isInstance(part))) {
      return type.getName() + quote(part.toString());
    }
    return fields
        .computeIfAbsent(type, KeyFields::of)
        .map(found -> describeFields(part, found.stream(), depth))
        .orElseGet(() -> "serialized(" + digest(serializer.toBytes(part)) + ")");
  }

  /** Follows {@link URI#equals}, which ignores the case of the scheme, the host and escapes. */
  private static String describeUri(URI uri) {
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

  private static @Nullable String lowerCase(@Nullable String text) {
    return text == null ? null : text.toLowerCase(Locale.ROOT);
  }

  private static String withUpperCaseEscapes(String text) {
    return ESCAPE.matcher(text).replaceAll(escape -> escape.group().toUpperCase(Locale.ROOT));
  }

  private String describeFields(Object part, Stream<Field> found, int depth) {
    return found
        .map(field -> describe(KeyFields.read(field, part), depth))
        .collect(joining(",", part.getClass().getName() + "(", ")"));
  }

  private static String quote(String text) {
    var quoted = new StringBuilder("'");
    for (int i = 0; i < text.length(); i++) {
      char unit = text.charAt(i);
      if (unit == '\'' || unit == '\\' || Character.isSurrogate(unit)) {
        quoted.append("\\u%04x".formatted((int) unit));
      } else {
        quoted.append(unit);
      }
    }
    return quoted.append('\'').toString();
  }

  private static String digest(byte[] bytes) {
    try {
      byte[] sha256 = MessageDigest.getInstance("SHA-256").digest(bytes);
      return Base64.getUrlEncoder().withoutPadding().encodeToString(sha256);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JVM has SHA-256", e);
    }
  }
}
