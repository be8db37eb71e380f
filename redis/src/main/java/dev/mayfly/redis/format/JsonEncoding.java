package dev.mayfly.redis.format;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.mayfly.internal.binary.ClassVersion;
import dev.mayfly.internal.binary.Refusal;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.cache.CacheException;

/**
 * {@code codec = json}.
 *
 * <p>JSON alone cannot tell a reader that a class has changed, which would then fill its new fields
 * with null. So the label lists the value's classes, its own first, each with its {@link
 * ClassVersion}. Without a label, the JSON is read as the cache's value type.
 */
final class JsonEncoding implements Encoding {
  static final char LETTER = 'n';

  private final String cacheName;
  private final ClassLoader loader;
  private final AllowedClasses allowed;
  private final Class<?> valueType;
  private final JsonMapping mapping;
  private final Map<Class<?>, String> stamps = new ConcurrentHashMap<>();

  /** The stamps that have passed the allow-list and fit this JVM's classes. */
  private final Map<String, Class<?>> fitting = new ConcurrentHashMap<>();

  /** Throws a {@code CacheException} if Jackson is missing. */
  JsonEncoding(String cacheName, ClassLoader loader, AllowedClasses allowed, Class<?> valueType) {
    this.cacheName = cacheName;
    this.loader = loader;
    this.allowed = allowed;
    this.valueType = valueType;
    try {
      boolean hasJackson3 =
          JsonEncoding.class.getClassLoader().getResource("tools/jackson/databind/JavaType.class")
              != null;
      mapping =
          hasJackson3 ? new Jackson3Mapping(loader, allowed) : new Jackson2Mapping(loader, allowed);
    } catch (LinkageError e) {
      throw new CacheException(
          "Cache '%s' needs Jackson for values in JSON. Add jackson-databind 3, or 2.19 or later."
              .formatted(cacheName),
          e);
    }
  }

  @Override
  public char letter() {
    return LETTER;
  }

  @Override
  public byte[] encode(Object value) {
    try {
      var original = new Census(value);
      String label = original.classes.stream().map(this::stampOf).collect(joining(","));
      byte[] bytes = Labelled.write(label, original.json);
      var copy = new Census(read(bytes, 0));
      if (!copy.covers(original)) {
        throw new CacheException(
            "Cache '%s' cannot store a %s as JSON, which would not bring back its classes or the types of its maps' keys. Declare them exactly, use @JsonTypeInfo, or set codec = binary."
                .formatted(cacheName, value.getClass().getTypeName()));
      }
      return bytes;
    } catch (CacheException e) {
      throw e;
    } catch (IOException | RuntimeException | StackOverflowError e) {
      Refusal.rethrowFrom(e);
      throw new CacheException(
          "Cache '%s' cannot store a %s, since Jackson cannot write it and read it back. See the cause, or set codec = binary."
              .formatted(cacheName, value.getClass().getTypeName()),
          e);
    }
  }

  @Override
  public Object decode(byte[] record, int start) {
    try {
      return read(record, start);
    } catch (CacheException e) {
      throw e;
    } catch (IOException | RuntimeException | LinkageError | StackOverflowError e) {
      Refusal.rethrowFrom(e);
      // Without the cause, which quotes the JSON.
      throw unreadable("Jackson threw " + e.getClass().getName());
    }
  }

  private Object read(byte[] record, int start) throws IOException {
    Labelled json = Labelled.read(record, start);
    Class<?> type = valueType;
    if (!json.label().isEmpty()) {
      String[] listed = json.label().split(",", -1);
      type = classOf(listed[0]).asSubclass(valueType);
      for (String stamp : listed) {
        classOf(stamp);
      }
    }
    return requireNonNull(mapping.read(record, json.start(), type));
  }

  private String stampOf(Class<?> type) {
    return stamps.computeIfAbsent(
        type,
        t -> isJdk(t) ? t.getName() : t.getName() + '@' + Long.toHexString(ClassVersion.of(t)));
  }

  private Class<?> classOf(String stamp) {
    Class<?> type = fitting.get(stamp);
    if (type != null) {
      return type;
    }
    try {
      type = Class.forName(stamp.split("@", -1)[0], false, loader);
    } catch (ClassNotFoundException e) {
      throw unreadable("the manager's class loader cannot find one of its classes");
    }
    allowed.require(type);
    if (!stamp.equals(stampOf(type))) {
      throw unreadable("it was written by another version of " + type.getName());
    }
    fitting.put(stamp, type);
    return type;
  }

  private CacheException unreadable(String reason) {
    return new CacheException(
        "Cache '%s' cannot read a stored value: %s. Overwrite or remove the entry."
            .formatted(cacheName, reason));
  }

  private static boolean isJdk(Class<?> type) {
    return type.getName().startsWith("java.");
  }

  /** A value's JSON, and the types that a reader has to come up with again. */
  private final class Census {
    final Set<Class<?>> classes = new LinkedHashSet<>();
    final Set<Class<?>> keyTypes = new HashSet<>();
    final byte[] json;
    private final Class<?> root;

    Census(Object value) throws IOException {
      root = value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
      classes.add(root);
      json = mapping.write(value, this::count);
    }

    private void count(Object object) {
      if (object instanceof Map<?, ?> map) {
        map.keySet().forEach(key -> keyTypes.add(key.getClass()));
      } else if (object != null) {
        for (Class<?> type = object.getClass(); !isJdk(type); type = type.getSuperclass()) {
          classes.add(type);
        }
      }
    }

    /** One kind of JDK collection may stand for another. */
    boolean covers(Census original) {
      if (isJdk(original.root)) {
        classes.add(original.root);
      }
      return classes.containsAll(original.classes) && keyTypes.containsAll(original.keyTypes);
    }
  }
}
