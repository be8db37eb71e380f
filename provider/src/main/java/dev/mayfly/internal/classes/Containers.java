package dev.mayfly.internal.classes;

import static dev.mayfly.internal.classes.Container.Layout.BACKING;
import static dev.mayfly.internal.classes.Container.Layout.ELEMENTS;
import static dev.mayfly.internal.classes.Container.Layout.ENTRIES;
import static java.util.Objects.requireNonNull;

import dev.mayfly.internal.classes.Container.Layout;
import java.util.AbstractMap.SimpleEntry;
import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.Vector;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The table of the JDK's containers. Stored data holds their names, which must not change. */
@SuppressWarnings({"rawtypes", "unchecked", "JdkObsolete"}) // Elements pass through unexamined.
final class Containers {
  // Filled only while the class is initialized.
  private static final Map<Class<?>, Container> BY_CLASS = new HashMap<>();
  private static final Map<String, Container> BY_NAME = new HashMap<>();

  private interface Maker extends Function<@Nullable Object[], Object> {}

  static {
    mutable(ArrayList.class, p -> new ArrayList(p.length));
    mutable(LinkedList.class, p -> new LinkedList());
    mutable(Vector.class, p -> new Vector(p.length));
    mutable(ArrayDeque.class, p -> new ArrayDeque(p.length));
    mutable(ConcurrentLinkedQueue.class, p -> new ConcurrentLinkedQueue());
    mutable(ConcurrentLinkedDeque.class, p -> new ConcurrentLinkedDeque());
    mutable(CopyOnWriteArrayList.class, p -> new CopyOnWriteArrayList());
    mutable(CopyOnWriteArraySet.class, p -> new CopyOnWriteArraySet());
    mutable(HashSet.class, p -> new HashSet(capacity(p.length)));
    mutable(LinkedHashSet.class, p -> new LinkedHashSet(capacity(p.length)));
    mutable(HashMap.class, p -> new HashMap(capacity(p.length / 2)));
    mutable(Hashtable.class, p -> new Hashtable());
    mutable(IdentityHashMap.class, p -> new IdentityHashMap(p.length / 2));
    mutable(ConcurrentHashMap.class, p -> new ConcurrentHashMap(p.length / 2));
    mutable(
        LinkedHashMap.class,
        HiddenSettings::isInAccessOrder,
        p -> new LinkedHashMap(capacity(p.length / 2), 0.75f, (Boolean) requireNonNull(p[0])));
    mutable(TreeSet.class, TreeSet::comparator, p -> new TreeSet((Comparator) p[0]));
    mutable(TreeMap.class, TreeMap::comparator, p -> new TreeMap((Comparator) p[0]));
    mutable(
        ConcurrentSkipListSet.class,
        ConcurrentSkipListSet::comparator,
        p -> new ConcurrentSkipListSet((Comparator) p[0]));
    mutable(
        ConcurrentSkipListMap.class,
        ConcurrentSkipListMap::comparator,
        p -> new ConcurrentSkipListMap((Comparator) p[0]));
    mutable(EnumSet.class, HiddenSettings::elementType, p -> EnumSet.noneOf((Class) p[0]));
    mutable(EnumMap.class, HiddenSettings::keyType, p -> new EnumMap((Class) p[0]));

    immutable("List.of", p -> List.of(p), List.of(1));
    immutable("Set.of", p -> Set.of(p), Set.of(), Set.of(1));
    immutable("Map.of", p -> Map.ofEntries(pairs(p)), Map.of(), Map.of(1, 1));
    immutable("singletonList", p -> Collections.singletonList(p[0]), Collections.singletonList(1));
    immutable("singleton", p -> Collections.singleton(p[0]), Collections.singleton(1));
    immutable(
        "singletonMap", p -> Collections.singletonMap(p[0], p[1]), Collections.singletonMap(1, 1));
    immutable(
        "SimpleImmutableEntry",
        p -> new SimpleImmutableEntry(p[0], p[1]),
        new SimpleImmutableEntry(1, 1));
    immutable("Optional", p -> Optional.ofNullable(p[0]), Optional.empty());
    add(
        List.of().getClass(),
        new Container(
            "Stream.toList",
            ELEMENTS,
            1,
            true,
            false,
            list -> prepend(HiddenSettings.allowsNull((List) list), contents(list)),
            p -> Boolean.TRUE.equals(p[0]) ? Stream.of(rest(p, 1)).toList() : List.of(rest(p, 1)),
            null));

    holder(SimpleEntry.class, ENTRIES, p -> new SimpleEntry(p[0], p[1]), null);
    holder(
        AtomicReference.class,
        ELEMENTS,
        p -> new AtomicReference(),
        (reference, p) -> ((AtomicReference) reference).set(p[0]));

    wrapper("Arrays.asList", Object[].class, Arrays::asList, new Object[0]);
    var list = new ArrayList();
    var linked = new LinkedList();
    var set = new TreeSet();
    var map = new TreeMap();
    wrapper("unmodifiableCollection", Collection.class, Collections::unmodifiableCollection, list);
    wrapper("unmodifiableList", List.class, Collections::unmodifiableList, list, linked);
    wrapper("unmodifiableSet", Set.class, Collections::unmodifiableSet, set);
    wrapper("unmodifiableSortedSet", SortedSet.class, Collections::unmodifiableSortedSet, set);
    wrapper(
        "unmodifiableNavigableSet", NavigableSet.class, Collections::unmodifiableNavigableSet, set);
    wrapper("unmodifiableMap", Map.class, Collections::unmodifiableMap, map);
    wrapper("unmodifiableSortedMap", SortedMap.class, Collections::unmodifiableSortedMap, map);
    wrapper(
        "unmodifiableNavigableMap", NavigableMap.class, Collections::unmodifiableNavigableMap, map);
    wrapper("synchronizedList", List.class, Collections::synchronizedList, list, linked);
    wrapper("synchronizedSet", Set.class, Collections::synchronizedSet, set);
    wrapper("synchronizedMap", Map.class, Collections::synchronizedMap, map);
  }

  private Containers() {}

  static @Nullable Container of(Class<?> type) {
    return BY_CLASS.get(EnumSet.class.isAssignableFrom(type) ? EnumSet.class : type);
  }

  static @Nullable Container named(String name) {
    return BY_NAME.get(name);
  }

  private static void mutable(Class<?> type, Maker maker) {
    mutable(type, 0, Containers::contents, maker);
  }

  private static <T> void mutable(
      Class<T> type, Function<T, @Nullable Object> setting, Maker maker) {
    mutable(type, 1, value -> prepend(setting.apply((T) value), contents(value)), maker);
  }

  private static void mutable(
      Class<?> type, int settings, Function<Object, @Nullable Object[]> splitter, Maker maker) {
    add(
        type,
        new Container(
            type.getSimpleName(),
            layoutOf(type),
            settings,
            false,
            isKeyed(type),
            splitter,
            maker,
            fillerOf(type, settings)));
  }

  private static void immutable(String name, Maker maker, Object... examples) {
    Class<?> type = examples[0].getClass();
    var container =
        new Container(
            name, layoutOf(type), 0, true, isKeyed(type), Containers::contents, maker, null);
    Stream.of(examples).forEach(example -> add(example.getClass(), container));
  }

  private static void holder(
      Class<?> type,
      Layout layout,
      Maker maker,
      @Nullable BiConsumer<Object, @Nullable Object[]> filler) {
    add(
        type,
        new Container(
            type.getSimpleName(), layout, 0, false, false, Containers::contents, maker, filler));
  }

  @SafeVarargs
  private static <T> void wrapper(
      String name, Class<T> backing, Function<T, Object> wrap, T... examples) {
    var container =
        new Container(
            name,
            BACKING,
            0,
            true,
            false,
            wrapper -> new Object[] {Peek.backingOf(wrapper)},
            p -> wrap.apply(backing.cast(requireNonNull(p[0]))),
            null);
    for (T example : examples) {
      add(wrap.apply(example).getClass(), container);
    }
  }

  private static void add(Class<?> type, Container container) {
    BY_CLASS.put(type, container);
    BY_NAME.put(container.name(), container);
  }

  private static Layout layoutOf(Class<?> type) {
    return Map.class.isAssignableFrom(type) || Map.Entry.class.isAssignableFrom(type)
        ? ENTRIES
        : ELEMENTS;
  }

  private static boolean isKeyed(Class<?> type) {
    return Map.class.isAssignableFrom(type) || Set.class.isAssignableFrom(type);
  }

  static @Nullable Object[] contents(Object container) {
    if (container instanceof Collection<?> collection) {
      return collection.toArray();
    } else if (container instanceof Map<?, ?> map) {
      var parts = new ArrayList<@Nullable Object>(2 * map.size());
      map.forEach(
          (key, value) -> {
            parts.add(key);
            parts.add(value);
          });
      return parts.toArray();
    } else if (container instanceof Map.Entry<?, ?> entry) {
      return new @Nullable Object[] {entry.getKey(), entry.getValue()};
    }
    return new @Nullable Object[] {
      container instanceof Optional<?> optional
          ? optional.orElse(null)
          : ((AtomicReference) container).get()
    };
  }

  private static BiConsumer<Object, @Nullable Object[]> fillerOf(Class<?> type, int settings) {
    if (type == TreeSet.class) {
      return (set, p) -> Presorted.fill((TreeSet) set, Arrays.asList(rest(p, 1)));
    } else if (type == TreeMap.class) {
      return (map, p) -> Presorted.fill((TreeMap) map, Arrays.asList(pairs(rest(p, 1))));
    } else if (Map.class.isAssignableFrom(type)) {
      return (map, p) -> {
        for (int i = settings; i < p.length; i += 2) {
          ((Map) map).put(p[i], p[i + 1]);
        }
      };
    }
    return (collection, p) -> ((Collection) collection).addAll(Arrays.asList(rest(p, settings)));
  }

  private static @Nullable Object[] prepend(@Nullable Object first, @Nullable Object[] rest) {
    @Nullable Object[] parts = new Object[1 + rest.length];
    parts[0] = first;
    System.arraycopy(rest, 0, parts, 1, rest.length);
    return parts;
  }

  private static @Nullable Object[] rest(@Nullable Object[] parts, int from) {
    return from == 0 ? parts : Arrays.copyOfRange(parts, from, parts.length);
  }

  private static Map.Entry[] pairs(@Nullable Object[] parts) {
    var pairs = new Map.Entry[parts.length / 2];
    Arrays.setAll(pairs, i -> new SimpleImmutableEntry(parts[2 * i], parts[2 * i + 1]));
    return pairs;
  }

  /** What a default table grows to, so that a copy usually iterates as its original did. */
  private static int capacity(int size) {
    return Math.max(16, size + (size + 2) / 3);
  }
}
