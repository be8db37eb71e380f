package dev.mayfly.redis.format;

import dev.mayfly.internal.classes.ClassDescription;
import dev.mayfly.internal.classes.Kind;
import javax.cache.CacheException;

/** Says why a part of a key has no name, and gathers the path to it on its way up. */
final class UnnameableKey extends RuntimeException {
  private static final long serialVersionUID = 1L;

  static final String IDENTITY = "is compared by identity, which another JVM cannot share";

  private final String typeName;
  private final StringBuilder path = new StringBuilder();

  /** The reason completes a sentence about the part, as in "is compared by identity". */
  UnnameableKey(Class<?> type, String reason) {
    super(reason, null, /* enableSuppression= */ false, /* writableStackTrace= */ false);
    typeName = type.getTypeName();
  }

  /** For an object that no copy of it equals. */
  static UnnameableKey withoutEqualCopy(ClassDescription type) {
    return new UnnameableKey(type.type(), whyNoCopy(type));
  }

  private static String whyNoCopy(ClassDescription type) {
    if (type.kind() == Kind.NOT_DATA) {
      return "is " + type.whyNotData();
    }
    return type.isOpen() || !type.overridesEquals()
        ? IDENTITY
        : "is closed to reflection by the module dev.mayfly";
  }

  UnnameableKey within(String step) {
    path.insert(0, step);
    return this;
  }

  CacheException explain(String cacheName, Object key) {
    String part =
        path.isEmpty()
            ? "a " + typeName
            : "%s%s (a %s)".formatted(key.getClass().getSimpleName(), path, typeName);
    return new CacheException(
        "Cache '%s' cannot name a key on Redis: %s %s. Use a key whose equals compares plain values, such as an id or a record, or set mayfly.redis.key-codec."
            .formatted(cacheName, part, getMessage()));
  }
}
