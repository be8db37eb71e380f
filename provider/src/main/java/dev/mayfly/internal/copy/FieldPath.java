package dev.mayfly.internal.copy;

import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The way from a value to an object inside it, which serialization's exceptions leave out. */
record FieldPath(@Nullable FieldPath parent, String label, Object target) {
  private static final int LABELS_SHOWN = 12;

  /** Hooks can make up objects without end, so the search has one. */
  private static final int OBJECTS_SEARCHED = 1_000_000;

  /**
   * Describes the nearest instance of the earliest of {@code suspects} that {@code root} holds, or
   * else the root: {@code Order.lines[].connection (a com.shop.Link)}.
   */
  static String find(Object root, List<String> suspects) {
    var best = new FieldPath(null, root.getClass().getSimpleName(), root);
    int bestRank = suspects.size();
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<FieldPath> queue = new ArrayDeque<>(List.of(best));
    while (!queue.isEmpty() && bestRank > 0) {
      FieldPath path = queue.remove();
      int rank = rank(path.target.getClass(), suspects);
      if (rank < bestRank) {
        best = path;
        bestRank = rank;
      }
      if (seen.size() < OBJECTS_SEARCHED) {
        forEachPart(
            path.target,
            (label, part) -> {
              if (part != null && seen.add(part)) {
                queue.add(new FieldPath(path, label, part));
              }
            });
      }
    }
    return best.describe();
  }

  /** A class also answers for its Serializable superclasses, whose hooks run on its instances. */
  private static int rank(Class<?> type, List<String> suspects) {
    int own =
        suspects.contains(type.getName()) ? suspects.indexOf(type.getName()) : suspects.size();
    Class<?> parent = type.getSuperclass();
    return parent != null && Serializable.class.isAssignableFrom(parent)
        ? Math.min(own, rank(parent, suspects))
        : own;
  }

  private static void forEachPart(Object value, BiConsumer<String, @Nullable Object> action) {
    Class<?> type = value.getClass();
    // A user's collection is read by its fields, since iterating it may load it from a database.
    boolean jdk = type.getName().startsWith("java.");
    try {
      if (value instanceof Object[] array) {
        Arrays.asList(array).forEach(element -> action.accept("[]", element));
      } else if (jdk && value instanceof Collection<?> collection) {
        collection.forEach(element -> action.accept("[]", element));
        action.accept(".comparator()", value instanceof SortedSet<?> s ? s.comparator() : null);
      } else if (jdk && value instanceof Map<?, ?> map) {
        map.keySet().forEach(key -> action.accept(".keys[]", key));
        map.values().forEach(element -> action.accept(".values[]", element));
        action.accept(".comparator()", value instanceof SortedMap<?, ?> s ? s.comparator() : null);
      } else if (jdk && value instanceof Map.Entry<?, ?> entry) {
        action.accept(".key", entry.getKey());
        action.accept(".value", entry.getValue());
      } else if (value instanceof Optional<?> optional) {
        action.accept(".get()", optional.orElse(null));
      } else if (!JdkShapes.isImmutable(type)
          && (value instanceof Serializable || type.isRecord())) {
        forEachField(value, action);
      }
    } catch (ReflectiveOperationException | RuntimeException e) {
      // This is the failure being explained, met again. The other parts can still be searched.
    }
  }

  /** Parts that a hook writes, or that a module hides, get a transient field's name or none. */
  private static void forEachField(Object value, BiConsumer<String, @Nullable Object> action)
      throws IllegalAccessException {
    var transients = new IdentityHashMap<Object, String>();
    for (Field field :
        ObjectShapes.allFields(value.getClass()).filter(Field::trySetAccessible).toList()) {
      boolean written =
          !Modifier.isTransient(field.getModifiers())
              && (value instanceof Record
                  || Serializable.class.isAssignableFrom(field.getDeclaringClass()));
      if (written) {
        action.accept("." + field.getName(), field.get(value));
      } else {
        transients.put(field.get(value), "." + field.getName());
      }
    }
    for (Object part : Peek.partsOf(value)) {
      action.accept(transients.getOrDefault(part, ".?"), part);
    }
  }

  private String describe() {
    Deque<String> labels = new ArrayDeque<>();
    FieldPath root = this;
    for (; root.parent != null; root = root.parent) {
      if (labels.size() <= LABELS_SHOWN) {
        labels.addFirst(labels.size() < LABELS_SHOWN ? root.label : "..");
      }
    }
    String type = "a " + target.getClass().getTypeName();
    return labels.isEmpty() ? type : root.label + String.join("", labels) + " (" + type + ")";
  }
}
