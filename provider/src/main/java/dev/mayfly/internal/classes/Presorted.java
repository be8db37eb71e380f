package dev.mayfly.internal.classes;

import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Fills an empty tree as deserialization does: in linear time, comparing nothing. A tree does that
 * for any sorted collection with its own comparator, so these classes pose as one.
 */
@SuppressWarnings("NonApiType")
final class Presorted {
  private Presorted() {}

  static <E> void fill(TreeSet<E> set, List<E> elements) {
    set.addAll(new Elements<>(set.comparator(), elements));
  }

  static <K, V> void fill(TreeMap<K, V> map, List<Map.Entry<K, V>> entries) {
    map.putAll(new Entries<>(map.comparator(), entries));
  }

  private static final class Elements<E> extends TreeSet<E> {
    private final List<E> elements;

    Elements(@Nullable Comparator<? super E> comparator, List<E> elements) {
      super(comparator);
      this.elements = elements;
    }

    @Override
    public int size() {
      return elements.size();
    }

    @Override
    public Iterator<E> iterator() {
      return elements.iterator();
    }
  }

  private static final class Entries<K, V> extends TreeMap<K, V> {
    private final Set<Map.Entry<K, V>> entries;

    Entries(@Nullable Comparator<? super K> comparator, List<Map.Entry<K, V>> entries) {
      super(comparator);
      this.entries = new Elements<>(null, entries);
    }

    @Override
    public int size() {
      return entries.size();
    }

    @Override
    public Set<Map.Entry<K, V>> entrySet() {
      return entries;
    }
  }
}
