package dev.mayfly.internal.cache;

import dev.mayfly.internal.store.Glob;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import javax.cache.configuration.Configuration;
import org.jspecify.annotations.Nullable;

/** Checks what callers pass to one cache, before anything has changed. */
final class Arguments<K, V> {
  static final int MAX_TAGS = 64;
  static final int MAX_TAG_LENGTH = 256;
  static final int MAX_GLOB_LENGTH = 1024;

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

  /** Returns the tags without repeats. */
  List<String> tags(List<String> tags) {
    if (tags.isEmpty()) {
      return List.of();
    }
    tags.forEach(this::tag);
    List<String> distinct =
        tags.size() == 1 ? List.copyOf(tags) : List.copyOf(new LinkedHashSet<>(tags));
    if (distinct.size() > MAX_TAGS) {
      throw new IllegalArgumentException(
          "Cache '%s' takes %d tags for an entry at most, but got %d. Use fewer, broader tags."
              .formatted(cacheName, MAX_TAGS, distinct.size()));
    }
    return distinct;
  }

  String tag(String tag) {
    return requireShort(present(tag, "tag"), MAX_TAG_LENGTH, "tag");
  }

  static boolean isTag(String tag) {
    return tag.length() <= MAX_TAG_LENGTH;
  }

  Glob glob(String pattern) {
    return new Glob(requireShort(present(pattern, "pattern"), MAX_GLOB_LENGTH, "pattern"));
  }

  private String requireShort(String text, int limit, String what) {
    if (text.length() > limit) {
      throw new IllegalArgumentException(
          "Cache '%s' takes a %s of %d characters at most, but got one of %d. Shorten it."
              .formatted(cacheName, what, limit, text.length()));
    }
    return text;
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
