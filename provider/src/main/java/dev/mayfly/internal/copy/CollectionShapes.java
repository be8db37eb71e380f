package dev.mayfly.internal.copy;

import dev.mayfly.internal.copy.Shape.Composite;
import dev.mayfly.internal.copy.Shape.Splitter;
import dev.mayfly.internal.copy.Tape.Step;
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
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The JDK's common containers, taken apart and rebuilt through their public methods. */
@SuppressWarnings({"rawtypes", "unchecked", "JdkObsolete"}) // Elements pass through unexamined.
final class CollectionShapes {
  private static final Splitter ELEMENTS = value -> ((Collection) value).toArray();
  private static final Splitter ENTRIES = value -> entries((Map) value);
  private static final Splitter PAIR =
      value -> new Object[] {((Map.Entry) value).getKey(), ((Map.Entry) value).getValue()};

  /** Filled only while the class is initialized. */
  private static final Map<Class<?>, Shape> SHAPES = new HashMap<>();

  static {
    mutable(ArrayList.class, ELEMENTS, t -> add(t, new ArrayList(t.remaining())));
    mutable(LinkedList.class, ELEMENTS, t -> add(t, new LinkedList()));
    mutable(ArrayDeque.class, ELEMENTS, t -> add(t, new ArrayDeque(t.remaining())));
    mutable(CopyOnWriteArrayList.class, ELEMENTS, t -> new CopyOnWriteArrayList(t.rest()));
    mutable(HashSet.class, ELEMENTS, t -> add(t, new HashSet(capacity(t.remaining()))));
    mutable(LinkedHashSet.class, ELEMENTS, t -> add(t, new LinkedHashSet(capacity(t.remaining()))));
    mutable(HashMap.class, ENTRIES, t -> put(t, new HashMap(capacity(t.remaining() / 2))));
    mutable(
        ConcurrentHashMap.class, ENTRIES, t -> put(t, new ConcurrentHashMap(t.remaining() / 2)));
    mutable(SimpleEntry.class, PAIR, t -> new SimpleEntry(t.next(), t.next()));

    // These have a setting, which goes before the contents.
    mutable(
        LinkedHashMap.class,
        withSetting((LinkedHashMap map) -> isInAccessOrder(map), ENTRIES),
        t -> put(t, new LinkedHashMap(capacity(t.remaining() / 2), 0.75f, t.next(Boolean.class))));
    mutable(
        TreeSet.class,
        withSetting((TreeSet set) -> set.comparator(), ELEMENTS),
        t -> new TreeSet(new SortedElements((Comparator) t.next(), Arrays.asList(t.rest()))));
    mutable(
        TreeMap.class,
        withSetting((TreeMap map) -> map.comparator(), ENTRIES),
        t -> new TreeMap(new SortedEntries((Comparator) t.next(), Arrays.asList(pairs(t)))));
    mutable(
        EnumMap.class,
        withSetting((EnumMap map) -> enumOf(map.keySet()), ENTRIES),
        t -> put(t, new EnumMap(t.next(Class.class))));
    mutable(
        EnumSet.class,
        withSetting(
            (EnumSet set) -> enumOf(set.isEmpty() ? EnumSet.complementOf(set) : set), ELEMENTS),
        t -> add(t, EnumSet.noneOf(t.next(Class.class))));
    immutable(
        List.of(),
        withSetting((List list) -> allowsNull(list), ELEMENTS),
        t -> t.next(Boolean.class) ? Stream.of(t.rest()).toList() : List.of(t.rest()));

    immutable(List.of(1), ELEMENTS, t -> List.of(t.rest()));
    immutable(Set.of(), ELEMENTS, t -> Set.of(t.rest()));
    immutable(Set.of(1), ELEMENTS, t -> Set.of(t.rest()));
    immutable(Map.of(), ENTRIES, t -> Map.ofEntries(pairs(t)));
    immutable(Map.of(1, 1), ENTRIES, t -> Map.ofEntries(pairs(t)));
    immutable(Collections.singletonList(1), ELEMENTS, t -> Collections.singletonList(t.next()));
    immutable(Collections.singleton(1), ELEMENTS, t -> Collections.singleton(t.next()));
    immutable(
        Collections.singletonMap(1, 1), ENTRIES, t -> Collections.singletonMap(t.next(), t.next()));
    immutable(
        new SimpleImmutableEntry(1, 1), PAIR, t -> new SimpleImmutableEntry(t.next(), t.next()));
    immutable(
        Optional.empty(),
        optional -> new Object[] {((Optional) optional).orElse(null)},
        t -> Optional.ofNullable(t.next()));

    wrapper(Object[].class, new Object[0], Arrays::asList);
    wrapper(List.class, new ArrayList(), Collections::unmodifiableList);
    wrapper(List.class, new LinkedList(), Collections::unmodifiableList);
    wrapper(Set.class, Set.of(), Collections::unmodifiableSet);
    wrapper(Map.class, Map.of(), Collections::unmodifiableMap);
    wrapper(Collection.class, List.of(), Collections::unmodifiableCollection);
  }

  private CollectionShapes() {}

  static @Nullable Shape of(Class<?> type) {
    return SHAPES.get(EnumSet.class.isAssignableFrom(type) ? EnumSet.class : type);
  }

  private static void mutable(Class<?> type, Splitter splitter, Step step) {
    SHAPES.put(type, new Composite(splitter, step, false, null));
  }

  private static void immutable(Object example, Splitter splitter, Step step) {
    SHAPES.put(example.getClass(), new Composite(splitter, step, true, null));
  }

  /** A wrapper's one part is the object behind it, to which the graph may also refer directly. */
  private static <T> void wrapper(Class<T> backing, T example, Function<T, Object> wrap) {
    mutable(
        wrap.apply(example).getClass(),
        wrapper -> new Object[] {Peek.partsOf(wrapper).get(0)},
        t -> wrap.apply(t.next(backing)));
  }

  private static <T> Splitter withSetting(
      Function<T, @Nullable Object> setting, Splitter contents) {
    return value -> Recorder.prepend(setting.apply((T) value), contents.split(value));
  }

  private static Object[] entries(Map<?, ?> map) {
    var parts = new ArrayList<>(2 * map.size());
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      parts.add(entry.getKey());
      parts.add(entry.getValue());
    }
    return parts.toArray();
  }

  private static Collection add(Tape tape, Collection collection) {
    while (tape.remaining() > 0) {
      collection.add(tape.next());
    }
    return collection;
  }

  private static Map put(Tape tape, Map map) {
    while (tape.remaining() > 0) {
      map.put(tape.next(), tape.next());
    }
    return map;
  }

  private static Map.Entry[] pairs(Tape tape) {
    var pairs = new Map.Entry[tape.remaining() / 2];
    Arrays.setAll(pairs, i -> new SimpleImmutableEntry(tape.next(), tape.next()));
    return pairs;
  }

  /** What a default table grows to, so that a copy usually iterates as its original did. */
  private static int capacity(int size) {
    return Math.max(16, size + (size + 2) / 3);
  }

  /** Throws for an empty map, whose key type only real serialization can find. */
  private static Class<?> enumOf(Set<Enum> constants) {
    return constants.iterator().next().getDeclaringClass();
  }

  /** No method tells, but a clone behaves as its original does. */
  @SuppressWarnings("NonApiType") // Map has no clone.
  private static boolean isInAccessOrder(LinkedHashMap map) {
    var probe = (Map<Integer, Integer>) map.clone();
    probe.clear();
    probe.put(1, 1);
    probe.put(2, 2);
    probe.put(1, 1);
    return probe.keySet().iterator().next() == 2;
  }

  /** {@code List.of} and {@code Stream.toList} share a class, but only the first rejects null. */
  @SuppressWarnings("ReferenceEquality") // copyOf returns a list of the first kind as it is.
  private static boolean allowsNull(List<?> list) {
    return Arrays.asList(list.toArray()).contains(null) || List.copyOf(list) != list;
  }

  /** Lets a tree be built as deserialization builds it: in linear time, comparing nothing. */
  private static final class SortedElements extends TreeSet<Object> {
    private final List elements;

    SortedElements(@Nullable Comparator comparator, List elements) {
      super(comparator);
      this.elements = elements;
    }

    @Override
    public int size() {
      return elements.size();
    }

    @Override
    public Iterator<Object> iterator() {
      return elements.iterator();
    }
  }

  private static final class SortedEntries extends TreeMap<Object, Object> {
    private final Set entries;

    SortedEntries(@Nullable Comparator comparator, List entries) {
      super(comparator);
      this.entries = new SortedElements(null, entries);
    }

    @Override
    public int size() {
      return entries.size();
    }

    @Override
    public Set<Map.Entry<Object, Object>> entrySet() {
      return entries;
    }
  }
}
