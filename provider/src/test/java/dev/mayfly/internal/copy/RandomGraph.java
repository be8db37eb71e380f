package dev.mayfly.internal.copy;

import dev.mayfly.internal.copy.Samples.Colour;
import dev.mayfly.internal.copy.Samples.Node;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Date;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.Vector;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Builds a graph of data from a seed, with shared references and, in some, cycles. */
@SuppressWarnings({"JdkObsolete", "JavaUtilDate"})
final class RandomGraph {
  private final Random random;
  private final List<Object> made = new ArrayList<>();
  private int depth;
  private int lastKey;

  private RandomGraph(long seed) {
    random = new Random(new Random(seed).nextLong());
  }

  static Object of(long seed) {
    var graph = new RandomGraph(seed);
    var root = new Node(graph.any(), graph.any());
    graph.made.add(root);
    for (Object object : graph.made) {
      if (object instanceof Node node && graph.random.nextInt(6) == 0) {
        node.right = graph.pick(graph.made);
      }
    }
    return graph.random.nextBoolean() ? root : graph.pick(graph.made);
  }

  private Object any() {
    int dice = random.nextInt(100);
    if (dice < 15 && !made.isEmpty()) {
      return pick(made);
    }
    depth++;
    Object value = depth > 4 || dice < 40 ? leaf() : dice < 96 ? ordinary() : unusual();
    depth--;
    made.add(value);
    return value;
  }

  private Object leaf() {
    int n = random.nextInt(1000);
    return oneOf(
        () -> "text" + n,
        () -> n,
        () -> (double) n,
        () -> BigDecimal.valueOf(n, 2),
        () -> Instant.ofEpochSecond(n).atZone(ZoneId.of("Europe/Paris")),
        () -> new UUID(n, n),
        () -> pick(List.of(Colour.values())),
        () -> pick(List.of(int.class, Node.class)),
        () -> new Date(n),
        () -> new byte[] {(byte) n},
        () -> new double[][] {{n}, {}},
        () -> BitSet.valueOf(new long[] {n}),
        () -> new AtomicLong(n),
        () -> n % 2 == 0 ? EnumSet.of(Colour.GREEN) : EnumSet.noneOf(Colour.class),
        () -> pick(List.of(Collections.emptyList(), Set.of(), Map.of(), List.of())),
        () -> Samples.Singleton.INSTANCE,
        () -> new Samples.FrozenWithTransient("text" + n),
        this::key);
  }

  private Object ordinary() {
    return oneOf(
        () -> new Node(any(), any()),
        () -> new Node(any(), null),
        () -> new Samples.Primitives(any(), random.nextLong()),
        () -> new Samples.Frozen(any()),
        () -> new Samples.Heir(any()),
        () -> new Samples.Pair(any(), random.nextInt()),
        () -> new Samples.Dto(any()),
        this::family,
        () -> several().toArray(),
        () -> new Node[] {remember(new Node(any(), null)), null},
        () -> new AbstractMap.SimpleEntry<>(any(), any()),
        () -> new AbstractMap.SimpleImmutableEntry<>(any(), null),
        this::list,
        this::list,
        this::set,
        this::map);
  }

  /** A parent with a set or map of children whose hash codes read the parent. */
  private Object family() {
    var parent = remember(new Samples.Parent(1000 * ++lastKey));
    List<Samples.Child> children = several(() -> remember(new Samples.Child(parent, ++lastKey)));
    parent.children =
        oneOf(
            () -> new HashSet<>(children),
            () -> Set.copyOf(children),
            () -> Collections.unmodifiableSet(remember(new LinkedHashSet<>(children))),
            () -> new Samples.Pair(remember(new HashSet<>(children)), 0),
            () -> filled(new HashMap<>(), () -> remember(new Samples.Child(parent, ++lastKey))));
    remember(parent.children);
    return parent;
  }

  private Object unusual() {
    return oneOf(
        () -> new Samples.Custom(remember(new Node(any(), null))),
        () -> new Samples.External(remember(new Node(any(), null))),
        () -> new Samples.Proxied(any(), true),
        () -> new Vector<>(several()),
        () -> new EnumMap<>(Colour.class),
        () -> Collections.synchronizedList(several()));
  }

  private Collection<?> list() {
    return oneOf(
        this::several,
        () -> new LinkedList<>(several()),
        () -> new ArrayDeque<>(several()),
        () -> new CopyOnWriteArrayList<>(several()),
        () -> List.copyOf(several()),
        () -> several().stream().toList(),
        () -> Stream.of(any(), null).toList(),
        () -> Collections.singletonList(any()),
        () -> Arrays.asList(remember(several().toArray())),
        () -> Collections.unmodifiableList(remember(several())),
        () -> Collections.unmodifiableList(remember(new LinkedList<>(several()))),
        () -> Collections.unmodifiableCollection(remember(several())));
  }

  private Set<?> set() {
    return oneOf(
        () -> new HashSet<>(several(this::key)),
        () -> new LinkedHashSet<>(several(this::key)),
        () -> Set.copyOf(several(this::key)),
        () -> Collections.singleton(key()),
        () -> Collections.unmodifiableSet(remember(new LinkedHashSet<>(several(this::key)))),
        () -> {
          var set = new TreeSet<>(comparator());
          set.addAll(several(random::nextInt));
          return set;
        });
  }

  private Map<?, ?> map() {
    return oneOf(
        () -> filled(new HashMap<>(), this::key),
        () -> filled(new LinkedHashMap<>(4, 0.75f, random.nextBoolean()), this::key),
        () -> filled(new ConcurrentHashMap<>(), this::key),
        () -> filled(new TreeMap<>(comparator()), random::nextInt),
        () -> new EnumMap<>(Map.of(Colour.GREEN, any())),
        () -> Map.copyOf(filled(new HashMap<>(), this::key)),
        () -> Collections.singletonMap(key(), any()),
        () -> Collections.unmodifiableMap(remember(filled(new TreeMap<>(), random::nextInt))));
  }

  private Comparator<Integer> comparator() {
    return oneOf(() -> null, Comparator::reverseOrder, Samples.Descending::new);
  }

  /** Keys of one graph have different hash codes, by which {@link Graphs} sorts them. */
  private Object key() {
    int id = ++lastKey;
    return random.nextBoolean() ? Integer.valueOf(-id) : remember(new Samples.HashedKey(id));
  }

  private <K> Map<K, Object> filled(Map<K, Object> map, Supplier<K> keys) {
    several(keys).forEach(key -> map.put(key, any()));
    return map;
  }

  private List<Object> several() {
    return several(this::any);
  }

  private <T> List<T> several(Supplier<T> source) {
    return new ArrayList<>(Stream.generate(source).limit(random.nextInt(5)).toList());
  }

  private <T> T remember(T value) {
    made.add(value);
    return value;
  }

  @SafeVarargs
  private <T> T oneOf(Supplier<? extends T>... choices) {
    return choices[random.nextInt(choices.length)].get();
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
