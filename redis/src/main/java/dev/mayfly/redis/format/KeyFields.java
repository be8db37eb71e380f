package dev.mayfly.redis.format;

import java.io.Externalizable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the fields that make up a key's identity: those that serialization would write. */
final class KeyFields {
  private static final Set<String> WRITING_HOOKS = Set.of("writeObject", "writeReplace");

  private KeyFields() {}

  /** Returns nothing if the fields cannot be read, or may not tell the whole story. */
  static Optional<List<Field>> of(Class<?> type) {
    List<Field> found = new ArrayList<>();
    boolean hooked = Externalizable.class.isAssignableFrom(type);
    boolean hasTransients = false;
    for (Class<?> layer = type; layer != null; layer = layer.getSuperclass()) {
      hooked |=
          Stream.of(layer.getDeclaredMethods()).anyMatch(m -> WRITING_HOOKS.contains(m.getName()));
      List<Field> own =
          Stream.of(layer.getDeclaredFields())
              .filter(field -> !Modifier.isStatic(field.getModifiers()) && !isDerived(field))
              .sorted(Comparator.comparing(Field::getName))
              .toList();
      hasTransients |= own.stream().anyMatch(KeyFields::isTransient);
      own.stream().filter(field -> !isTransient(field)).forEach(found::add);
    }
    // A hook may write what a transient field holds.
    boolean complete =
        !(hooked && hasTransients) && found.stream().allMatch(Field::trySetAccessible);
    return complete ? Optional.of(found) : Optional.empty();
  }

  private static boolean isTransient(Field field) {
    return Modifier.isTransient(field.getModifiers());
  }

  /** Hibernate's keys keep their hash code, which differs between JVMs if an enum went into it. */
  private static boolean isDerived(Field field) {
    return field.getName().equals("hashCode")
        && field.getDeclaringClass().getName().startsWith("org.hibernate.");
  }

  static @Nullable Object read(Field field, Object key) {
    try {
      return field.get(key);
    } catch (IllegalAccessException e) {
      throw new LinkageError("The field was made accessible", e);
    }
  }
}
