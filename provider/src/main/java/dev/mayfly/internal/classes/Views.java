package dev.mayfly.internal.classes;

import java.io.Serializable;
import java.lang.reflect.Modifier;
import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** The JDK's unserializable views, such as {@code subList}, which are stored as what they show. */
final class Views {
  private Views() {}

  /** Only classes that no user can name, so that the snapshot fits wherever the view did. */
  static boolean covers(Class<?> type) {
    return !Serializable.class.isAssignableFrom(type)
        && type.getName().startsWith("java.")
        && !Modifier.isPublic(type.getModifiers())
        && (Collection.class.isAssignableFrom(type)
            || Map.class.isAssignableFrom(type)
            || Map.Entry.class.isAssignableFrom(type));
  }

  /** Returns the view itself if a snapshot would lose elements, as for an identity map's keys. */
  @SuppressWarnings("JdkObsolete") // LinkedList is the one queue that holds null.
  static Object snapshot(Object view) {
    if (view instanceof SortedMap<?, ?> map) {
      return new TreeMap<>(map);
    } else if (view instanceof Map<?, ?> map) {
      return new LinkedHashMap<>(map);
    } else if (view instanceof Map.Entry<?, ?> entry) {
      return new SimpleImmutableEntry<>(entry);
    } else if (view instanceof SortedSet<?> set) {
      return new TreeSet<>(set);
    } else if (view instanceof Set<?> set) {
      var elements = new ArrayList<>(set);
      var snapshot = new LinkedHashSet<>(elements);
      return snapshot.size() == elements.size() ? snapshot : view;
    } else if (view instanceof Queue<?> queue) {
      return new LinkedList<>(queue);
    }
    return new ArrayList<>((Collection<?>) view);
  }
}
