package dev.mayfly.internal.copy;

import dev.mayfly.internal.classes.ClassDescription;
import dev.mayfly.internal.classes.Container;
import dev.mayfly.internal.classes.FieldDescription;
import dev.mayfly.internal.classes.Kind;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The way from a value to an object inside it, for messages. */
record FieldPath(@Nullable FieldPath parent, String label, Object target) {
  private static final int LABELS_SHOWN = 12;

  /** Hooks can make up objects without end, so the search has one. */
  private static final int OBJECTS_SEARCHED = 1_000_000;

  static FieldPath root(Object value) {
    return new FieldPath(null, value.getClass().getSimpleName(), value);
  }

  /**
   * Finds the nearest instance of the earliest of {@code suspects} that serializing {@code root}
   * meets, or else the root. Serialization's own exceptions leave the path out.
   */
  static FieldPath find(Object root, List<String> suspects) {
    FieldPath best = root(root);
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
      ClassDescription description = ClassDescription.of(path.target.getClass());
      List<?> parts = serializedParts(description, path.target);
      for (int i = 0; i < parts.size() && seen.size() < OBJECTS_SEARCHED; i++) {
        Object part = parts.get(i);
        if (part != null && seen.add(part)) {
          queue.add(new FieldPath(path, label(description, path.target, i, part), part));
        }
      }
    }
    return best;
  }

  /** Names the part at {@code position} of a container, or else by a field that holds it. */
  static String label(ClassDescription description, Object holder, int position, Object part) {
    if (description.kind() == Kind.ARRAY) {
      return "[]";
    } else if (description.kind() != Kind.CONTAINER) {
      return description.fields().stream()
          .filter(field -> field.get(holder) == part)
          .map(field -> "." + field.name())
          .findFirst()
          .orElse(".?");
    }
    Container container = description.container();
    if (position < container.settings()) {
      return ".comparator()";
    } else if (holder instanceof Optional || holder instanceof AtomicReference) {
      return ".get()";
    } else if (holder instanceof Map.Entry) {
      return position == 0 ? ".key" : ".value";
    }
    return switch (container.layout()) {
      case ELEMENTS -> "[]";
      case ENTRIES -> container.isKey(position) ? ".keys[]" : ".values[]";
      case BACKING -> "";
    };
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

  private static List<?> serializedParts(ClassDescription description, Object value) {
    List<Object> parts = new ArrayList<>();
    try {
      switch (description.kind()) {
        case ARRAY, CONTAINER -> {
          return Arrays.asList(Shape.of(value.getClass()).split(value));
        }
        case VIEW -> parts.add(description.snapshotOf(value));
        case RECORD, PLAIN, SERIAL_FORM, NOT_DATA -> {
          for (FieldDescription field : description.fields()) {
            Object part = field.isSerialized() || value instanceof Record ? field.get(value) : null;
            if (part != null) {
              parts.add(part);
            }
          }
          if (description.isSerializable()) {
            SerialForm.of(value, parts);
          }
        }
        default -> {}
      }
    } catch (RuntimeException e) {
      // This is the failure being explained, met again. The other parts can still be searched.
    }
    return parts;
  }

  /** Such as {@code Order.lines[].connection (a com.shop.Link)}. */
  String describe() {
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
