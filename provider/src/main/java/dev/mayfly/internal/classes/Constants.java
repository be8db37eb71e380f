package dev.mayfly.internal.classes;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The instances of one class that static fields hold, and that programs therefore compare by
 * identity: {@code Unpaged.INSTANCE}, a Kotlin {@code object}, an enum written by hand.
 *
 * <p>It looks at the final fields of the class and its supertypes. Where nobody else can make an
 * instance, it also looks at the classes around it, and knows the two lazy singletons: a field that
 * is not final, and a nested holder class.
 */
final class Constants {
  static final Constants NONE = new Constants(List.of());

  private final Field[] fields;

  /** The value of each final field, or null where the field has to be read each time. */
  private final @Nullable Object[] settled;

  private Constants(List<Field> found) {
    fields = found.toArray(Field[]::new);
    settled = found.stream().map(field -> isFinal(field) ? read(field) : null).toArray();
  }

  static Constants of(Class<?> type, Set<Class<?>> supertypes) {
    boolean controlsInstances = controlsInstances(type);
    Set<Class<?>> homes = new LinkedHashSet<>(supertypes);
    if (controlsInstances) {
      for (Class<?> c = type.getEnclosingClass(); c != null; c = c.getEnclosingClass()) {
        homes.add(c);
      }
      homes.addAll(List.of(type.getDeclaredClasses()));
    }
    List<Field> found = new ArrayList<>();
    for (Class<?> home : homes) {
      for (Field field : home.getDeclaredFields()) {
        if (Modifier.isStatic(field.getModifiers())
            && field.getType().isAssignableFrom(type)
            && (isFinal(field) || (controlsInstances && field.getType() == home))
            && field.trySetAccessible()) {
          Object value = read(field);
          if (value == null || value.getClass() == type) {
            found.add(field);
          }
        }
      }
    }
    return found.isEmpty() ? NONE : new Constants(found);
  }

  private static boolean controlsInstances(Class<?> type) {
    return type.isAnonymousClass()
        || (!type.isRecord()
            && Stream.of(type.getDeclaredConstructors())
                .allMatch(made -> made.isSynthetic() || Modifier.isPrivate(made.getModifiers())));
  }

  List<Field> fields() {
    return List.of(fields);
  }

  @Nullable Field holderOf(Object instance) {
    for (int i = 0; i < fields.length; i++) {
      if (instance == (settled[i] != null ? settled[i] : read(fields[i]))) {
        return fields[i];
      }
    }
    return null;
  }

  private static boolean isFinal(Field field) {
    return Modifier.isFinal(field.getModifiers());
  }

  private static @Nullable Object read(Field field) {
    try {
      return field.get(null);
    } catch (IllegalAccessException e) {
      throw Handles.unchecked(e);
    }
  }
}
