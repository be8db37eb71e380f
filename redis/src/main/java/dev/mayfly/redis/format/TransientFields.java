package dev.mayfly.redis.format;

import dev.mayfly.internal.classes.ClassDescription;
import dev.mayfly.internal.classes.FieldDescription;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stores a key together with the transient fields that its {@code equals} reads, so that an event
 * or an iteration gets the whole key back.
 *
 * <p>The stored form is an array: a mark, the key, and each field's owner, name and value.
 */
final class TransientFields {
  private static final String MARK = "dev.mayfly: a key and its transient fields";
  private static final int HEADER = 2;

  private final List<@Nullable Object> triples = new ArrayList<>();

  void add(Object owner, FieldDescription field, @Nullable Object value) {
    triples.add(owner);
    triples.add(nameOf(field));
    triples.add(value);
  }

  Object storedWith(Object key) {
    List<@Nullable Object> stored = new ArrayList<>(List.of(MARK, key));
    stored.addAll(triples);
    return stored.toArray();
  }

  /**
   * Returns the key in what was read from a server, whether or not it has such fields.
   *
   * @throws IllegalArgumentException if the fields do not fit this JVM's classes
   */
  static Object keyIn(Object stored) {
    if (!(stored instanceof Object[] parts && parts.length > HEADER && MARK.equals(parts[0]))) {
      return stored;
    }
    for (int i = HEADER; i < parts.length; i += 3) {
      restore(parts[i], parts[i + 1], parts[i + 2]);
    }
    return parts[1];
  }

  private static void restore(
      @Nullable Object owner, @Nullable Object name, @Nullable Object value) {
    if (owner != null) {
      for (FieldDescription field : ClassDescription.of(owner.getClass()).fields()) {
        boolean fits = value != null || !field.type().isPrimitive();
        if (field.isTransient() && nameOf(field).equals(name) && fits) {
          field.set(owner, value);
          return;
        }
      }
    }
    throw new IllegalArgumentException();
  }

  private static String nameOf(FieldDescription field) {
    return field.declaringClass().getName() + "." + field.name();
  }
}
