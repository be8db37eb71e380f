package dev.mayfly.internal.cache;

import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import javax.cache.configuration.Configuration;
import org.jspecify.annotations.Nullable;

/** Checks what callers pass to one cache, before anything has changed. */
final class Arguments<K, V> {
  private final String cacheName;
  private final Class<?> keyType;
  private final Class<?> valueType;

  Arguments(String cacheName, Configuration<K, V> configuration) {
    this.cacheName = cacheName;
    keyType = boxed(configuration.getKeyType());
    valueType = boxed(configuration.getValueType());
  }

  private static Class<?> boxed(Class<?> type) {
    return type.isPrimitive() ? MethodType.methodType(type).wrap().returnType() : type;
  }

  <T> T present(@Nullable T argument, String what) {
    if (argument == null) {
      throw new NullPointerException(
          "Cache '%s' does not accept a null %s.".formatted(cacheName, what));
    }
    return argument;
  }

  /** Returns a copy, which the caller's later changes do not reach. */
  @SuppressWarnings("unchecked") // The array holds keys, and never leaves its list.
  List<K> keys(Collection<? extends K> keys) {
    Object[] copy = present(keys, "set of keys").toArray();
    for (Object key : copy) {
      present(key, "key");
    }
    return (List<K>) Arrays.asList(copy);
  }

  /** Checks an entry that is to be stored. */
  void entry(K key, V value) {
    requireType(present(key, "key"), keyType, "key");
    requireType(present(value, "value"), valueType, "value");
  }

  private void requireType(Object argument, Class<?> type, String what) {
    if (type != Object.class && !type.isInstance(argument)) {
      throw new ClassCastException(
          "Cache '%s' holds %ss of type %s, but got a %s. Convert it, or widen the %s type."
              .formatted(cacheName, what, type.getName(), argument.getClass().getName(), what));
    }
  }

  static <T> T unwrap(Object target, Class<T> type) {
    if (!type.isInstance(target)) {
      throw new IllegalArgumentException(
          "Mayfly's %s cannot be unwrapped to %s. Caches unwrap to MayflyCache, and the entries of iterators and processors to MayflyEntry."
              .formatted(target.getClass().getSimpleName(), type.getName()));
    }
    return type.cast(target);
  }
}
