package dev.mayfly.redis.format;

import dev.mayfly.internal.binary.Refusal;
import java.io.ObjectInputFilter;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.nio.charset.Charset;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** Decides what may be deserialized from a server, and throws {@link Refusal} for the rest. */
final class AllowedClasses implements ObjectInputFilter {
  /** Hash tables are the sparsest arrays that honest bytes describe. */
  private static final int ARRAY_BYTES_PER_BYTE = 8;

  private static final int SPARE_BYTES = 256 << 10;
  private static final int REFERENCE_BYTES = 4;
  private static final Map<Class<?>, Integer> ELEMENT_BYTES =
      Map.of(
          boolean[].class,
          1,
          byte[].class,
          1,
          char[].class,
          2,
          short[].class,
          2,
          int[].class,
          4,
          float[].class,
          4,
          long[].class,
          8,
          double[].class,
          8);

  private static final List<String> BUILT_IN =
      List.of(
          "java.lang.*",
          "java.math.*",
          "java.net.Inet4Address",
          "java.net.Inet6Address",
          "java.net.InetAddress",
          "java.net.URI",
          "java.sql.Date",
          "java.sql.Time",
          "java.sql.Timestamp",
          "java.time.**",
          "java.util.*",
          "java.util.concurrent.**",
          "sun.util.calendar.ZoneInfo");

  /** The bytes of arrays that the stream which this thread is reading may still allocate. */
  private static final ThreadLocal<long[]> BYTES_LEFT = ThreadLocal.withInitial(() -> new long[1]);

  private final String cacheName;
  private final ObjectInputFilter patterns;
  private final Set<Class<?>> declared = new HashSet<>();

  /** The classes that have been allowed so far, which spares later reads the patterns. */
  private final Set<Class<?>> passed = ConcurrentHashMap.newKeySet();

  /**
   * Allows the built-in classes and those given.
   *
   * @param userPatterns of classes, in the syntax of {@link ObjectInputFilter.Config#createFilter}
   * @param types the cache's key and value types
   */
  AllowedClasses(String cacheName, List<String> userPatterns, List<Class<?>> types) {
    this.cacheName = cacheName;
    userPatterns.forEach(this::requireClassPattern);
    List<String> all = Stream.concat(userPatterns.stream(), BUILT_IN.stream()).toList();
    patterns = ObjectInputFilter.Config.createFilter(String.join(";", all));
    types.forEach(this::declare);
  }

  /** Refuses the syntax's limits too, since a verdict must depend on the class alone. */
  private void requireClassPattern(String pattern) {
    boolean valid = !pattern.contains("=");
    try {
      ObjectInputFilter.Config.createFilter(pattern);
    } catch (IllegalArgumentException e) {
      valid = false;
    }
    if (!valid) {
      throw new CacheException(
          "Cache '%s' cannot use \"%s\" in mayfly.redis.allowed-classes. Name a class, or a package as in com.shop.* or com.shop.**."
              .formatted(cacheName, pattern));
    }
  }

  /** Allows a type, and every class that its fields name or its sealed hierarchy holds. */
  private void declare(@Nullable Type type) {
    if (type instanceof ParameterizedType generic) {
      declare(generic.getRawType());
      Stream.of(generic.getActualTypeArguments()).forEach(this::declare);
    } else if (type instanceof WildcardType wildcard) {
      Stream.of(wildcard.getUpperBounds()).forEach(this::declare);
    } else if (type instanceof GenericArrayType array) {
      declare(array.getGenericComponentType());
    } else if (type instanceof Class<?> plain && declared.add(plain)) {
      declare(plain.getComponentType());
      declare(plain.getGenericSuperclass());
      if (!isJdk(plain)) {
        declareParts(plain);
      }
    }
  }

  private void declareParts(Class<?> type) {
    if (type.isSealed()) {
      Stream.of(type.getPermittedSubclasses()).forEach(this::declare);
    }
    for (Field field : type.getDeclaredFields()) {
      if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0) {
        declare(field.getGenericType());
      }
    }
  }

  private static boolean isJdk(Class<?> type) {
    return type.getName().startsWith("java.");
  }

  /** Says that this thread is about to read a stream of this length. */
  void expect(int bytes) {
    BYTES_LEFT.get()[0] = (long) bytes * ARRAY_BYTES_PER_BYTE + SPARE_BYTES;
  }

  @Override
  public Status checkInput(FilterInfo info) {
    if (info.depth() > Limits.MAX_DEPTH) {
      throw new Refusal(
          "Cache '%s' refuses an object that is nested more than %d levels deep. Keep long chains in a list."
              .formatted(cacheName, Limits.MAX_DEPTH));
    }
    long[] bytesLeft = BYTES_LEFT.get();
    if (info.arrayLength() > 0) {
      bytesLeft[0] -= info.arrayLength() * elementBytes(info.serialClass());
    }
    if (bytesLeft[0] < 0) {
      throw new Refusal(
          "Cache '%s' refuses an object whose arrays are far larger than its bytes. Overwrite or remove the entry."
              .formatted(cacheName));
    }
    Class<?> type = info.serialClass();
    if (type != null) {
      require(type);
    }
    return Status.ALLOWED;
  }

  /** Throws {@link Refusal} unless the class, or an array's element class, is allowed. */
  void require(Class<?> type) {
    if (type.isArray()) {
      require(type.getComponentType());
    } else if (!passed.contains(type)) {
      if (!isAllowed(type)) {
        throw new Refusal(
            "Cache '%s' may not read a %s from Redis. If the class is safe to deserialize, add \"%s\" or \"%s.*\" to mayfly.redis.allowed-classes."
                .formatted(cacheName, type.getName(), type.getName(), type.getPackageName()));
      }
      passed.add(type);
    }
  }

  private static int elementBytes(@Nullable Class<?> array) {
    return array == null ? REFERENCE_BYTES : ELEMENT_BYTES.getOrDefault(array, REFERENCE_BYTES);
  }

  private boolean isAllowed(Class<?> type) {
    Status byPattern = patterns.checkInput(new ClassAlone(type, -1, 0, 0, 0));
    if (byPattern != Status.UNDECIDED) {
      return byPattern == Status.ALLOWED;
    }
    // An interface has no instances. It turns up as the type of an array.
    return type.isPrimitive()
        || type.isInterface()
        || declared.contains(type)
        || (isJdk(type) && Throwable.class.isAssignableFrom(type))
        || (type.getClassLoader() == null && Charset.class.isAssignableFrom(type))
        || LibraryClasses.contains(type);
  }

  private record ClassAlone(
      Class<?> serialClass, long arrayLength, long depth, long references, long streamBytes)
      implements FilterInfo {}
}
