package dev.mayfly.internal.copy;

import static java.util.Comparator.comparingInt;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Date;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.concurrent.atomic.AtomicLong;

/** Describes all that a program can observe of a graph: classes, contents and shared identity. */
@SuppressWarnings({"IdentityHashMapUsage", "NonApiType"})
final class Graphs {
  private final StringBuilder text = new StringBuilder();
  private final Map<Object, Integer> numbers = new IdentityHashMap<>();

  private final int ignoredModifiers;

  private Graphs(Object root) {
    this(root, Modifier.STATIC);
  }

  private Graphs(Object root, int ignoredModifiers) {
    this.ignoredModifiers = ignoredModifiers;
    write(root);
  }

  static String describe(Object root) {
    return new Graphs(root).text.toString();
  }

  static String describeWithoutTransients(Object root) {
    return new Graphs(root, Modifier.STATIC | Modifier.TRANSIENT).text.toString();
  }

  /** Changes every object of the graph that can be changed. */
  @SuppressWarnings("JavaUtilDate")
  static void scramble(Object root) {
    for (Object object : new Graphs(root).numbers.keySet()) {
      try {
        if (object instanceof Samples.Node node) {
          node.left = "scrambled";
        } else if (object instanceof Samples.Dto dto) {
          dto.content = "scrambled";
        } else if (object instanceof Collection<?> collection) {
          collection.clear();
        } else if (object instanceof Map<?, ?> map) {
          map.clear();
        } else if (object instanceof Map.Entry<?, ?> entry) {
          entry.setValue(null);
        } else if (object instanceof Object[] array) {
          Arrays.fill(array, null);
        } else if (object instanceof Date date) {
          date.setTime(-1);
        } else if (object instanceof BitSet bits) {
          bits.flip(0);
        } else if (object instanceof AtomicLong number) {
          number.set(-1);
        } else if (object.getClass().isArray() && Array.getLength(object) > 0) {
          Array.setByte(object, 0, (byte) -1);
        }
      } catch (UnsupportedOperationException e) {
        // An unmodifiable collection.
      }
    }
  }

  private void write(Object value) {
    if (value == null || value instanceof Class || value instanceof Enum || isScalar(value)) {
      text.append(value).append(value == null ? "" : ":" + value.getClass().getSimpleName());
    } else if (numbers.putIfAbsent(value, numbers.size()) != null) {
      text.append('#').append(numbers.get(value));
    } else {
      text.append(value.getClass().getName()).append('(');
      partsOf(value).forEach(this::write);
      text.append(')');
    }
    text.append('\n');
  }

  /** Empty immutable collections count, since which of them are singletons is unspecified. */
  private static boolean isScalar(Object value) {
    return (value instanceof Comparable || value instanceof Number)
        ? !(value instanceof Date || value instanceof AtomicLong)
        : value.getClass().getName().contains("ImmutableCollections")
            && (value instanceof Collection<?> c ? c.isEmpty() : ((Map<?, ?>) value).isEmpty());
  }

  private List<Object> partsOf(Object value) {
    List<Object> parts = new ArrayList<>();
    if (value.getClass().isArray()) {
      for (int i = 0; i < Array.getLength(value); i++) {
        parts.add(Array.get(value, i));
      }
    } else if (value instanceof Set<?> set) {
      parts.add(set instanceof SortedSet<?> sorted ? sorted.comparator() : null);
      for (Object element : inOrder(set, set)) {
        parts.addAll(Arrays.asList(element, set.contains(element)));
      }
    } else if (value instanceof Collection<?> collection) {
      parts.add(toleratesNull(collection));
      parts.addAll(collection);
    } else if (value instanceof Map<?, ?> map) {
      parts.add(map instanceof SortedMap<?, ?> sorted ? sorted.comparator() : null);
      parts.add(map instanceof LinkedHashMap<?, ?> linked && getReorders(linked));
      var values = new IdentityHashMap<Object, Object>(map);
      for (Object key : inOrder(map, map.keySet())) {
        parts.addAll(Arrays.asList(key, values.get(key), map.containsKey(key)));
      }
    } else if (value instanceof Map.Entry<?, ?> entry) {
      parts.addAll(Arrays.asList(entry.getKey(), entry.getValue()));
    } else if (value instanceof Date || value instanceof BitSet || value instanceof AtomicLong) {
      parts.add(value instanceof Date date ? date.toInstant() : value.toString());
    } else {
      parts.add(value == Samples.Singleton.INSTANCE);
      addFields(value, parts);
    }
    return parts;
  }

  private void addFields(Object value, List<Object> parts) {
    for (Class<?> c = value.getClass(); c != null; c = c.getSuperclass()) {
      for (Field field : c.getDeclaredFields()) {
        try {
          if ((field.getModifiers() & ignoredModifiers) == 0 && field.trySetAccessible()) {
            parts.add(field.get(value));
          }
        } catch (IllegalAccessException e) {
          throw new LinkageError(field.toString(), e);
        }
      }
    }
  }

  private static List<?> inOrder(Object container, Set<?> keys) {
    boolean ordered =
        container instanceof LinkedHashSet
            || container instanceof LinkedHashMap
            || container instanceof SortedSet
            || container instanceof SortedMap
            || container.getClass().getName().contains("Unmodifiable");
    return (ordered ? keys.stream() : keys.stream().sorted(comparingInt(Object::hashCode)))
        .toList();
  }

  private static boolean toleratesNull(Collection<?> collection) {
    try {
      return collection.contains(null) || !collection.contains(null);
    } catch (NullPointerException e) {
      return false;
    }
  }

  private static boolean getReorders(LinkedHashMap<?, ?> map) {
    var clone = (Map<?, ?>) map.clone();
    List<?> before = List.copyOf(clone.keySet());
    before.stream().limit(1).forEach(clone::get);
    return !List.copyOf(clone.keySet()).equals(before);
  }
}
