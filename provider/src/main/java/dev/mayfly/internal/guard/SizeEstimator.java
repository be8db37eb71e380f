package dev.mayfly.internal.guard;

import dev.mayfly.internal.classes.Container;
import dev.mayfly.internal.classes.FieldDescription;
import dev.mayfly.internal.classes.Kind;
import dev.mayfly.internal.guard.ClassLayout.Role;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.RandomAccess;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the heap that one entry takes. An instance is one walk over the entry's objects.
 *
 * <p>The walk is breadth first and counts each object once. It reads fields and the JDK's own
 * collections, and so calls no getter, iterator or {@code hashCode} of the user's. Where a
 * collection or a level of the graph is wide, it follows a stratified sample in which each object
 * stands for those left out (a Horvitz-Thompson estimate), so that its time has a bound. Cutting a
 * depth-first walk short is simpler, but takes the first branch for the whole. SizeEstimatorTest
 * covers the bound, and MaxWeightTest compares the estimates with a real heap.
 */
public final class SizeEstimator {
  /** A node, with its share of the table, the eviction queues and the ghosts. */
  private static final int ENTRY_BYTES = 44 + 4 * ObjectSizes.REFERENCE;

  /** How many objects are followed in one collection, and on one level of the graph. */
  private static final int WIDTH = 512;

  private static final int MOST_OBJECTS = 32 * WIDTH;

  /** How far into a collection without random access the sample reaches. */
  private static final int MOST_ITERATED = 16 * WIDTH;

  /** Only values this small are left out for being popular, which limits the cost of a mistake. */
  private static final int SMALL_BYTES = 128;

  /** Below this, an array's share of its region is close to its own size on every collector. */
  private static final int LARGE_ARRAY = 32 << 10;

  /** An object that stands for {@code count} like it. */
  private static final class Part {
    final Object object;
    final ClassLayout layout;
    double count;

    Part(Object object, ClassLayout layout, double count) {
      this.object = object;
      this.layout = layout;
      this.count = count;
    }
  }

  private final Object key;
  private final Set<Object> counted;
  private final IdentityHashMap<Object, Part> reached = new IdentityHashMap<>(8);
  private List<Part> level = new ArrayList<>();
  private double bytes = ENTRY_BYTES;
  private double slackBytes;
  private boolean opaque;

  /** Walks an entry, but for the objects that are {@code counted} already. */
  SizeEstimator(Object key, Object storedValue, Set<Object> counted) {
    this.key = key;
    this.counted = counted;
    reach(key, 1);
    reach(storedValue, 1);
    for (int depth = 0; !level.isEmpty(); depth++) {
      List<Part> parts = thin(level);
      level = new ArrayList<>();
      for (Part part : parts) {
        bytes += part.count * visit(part, /* root= */ depth == 0);
      }
    }
  }

  /** Returns the bytes of an entry: its key, its value as the store keeps it, and its node. */
  public static int entryBytes(Object key, Object storedValue) {
    return (int) Math.min(new SizeEstimator(key, storedValue, Set.of()).bytes(), Integer.MAX_VALUE);
  }

  long bytes() {
    return (long) bytes;
  }

  /** Returns the part of {@link #bytes} that the JVM reports as free, though nothing fits there. */
  long slackBytes() {
    return (long) slackBytes;
  }

  /** Whether some of the entry could not be seen, so that the truth may be far larger. */
  boolean isOpaque() {
    return opaque;
  }

  Set<Object> objects() {
    return reached.keySet();
  }

  private void reach(@Nullable Object object, double count) {
    if (object == null || (!counted.isEmpty() && counted.contains(object))) {
      return;
    }
    ClassLayout layout = ClassLayout.of(object);
    if (layout.role() == Role.SHARED || layout.description().constantOf(object) != null) {
      return;
    }
    Part part = new Part(object, layout, count);
    Part earlier = reached.putIfAbsent(object, part);
    if (earlier == null) {
      level.add(part);
    } else {
      // What two of a sample have in common, those that they stand for will have too.
      earlier.count = 1;
    }
  }

  /** Returns an object's own bytes, and reaches what it refers to. */
  private long visit(Part part, boolean root) {
    Object object = part.object;
    ClassLayout layout = part.layout;
    if (layout.role() == Role.LEAF) {
      long own = layout.bytes() + ObjectSizes.contents(object);
      boolean popular = !root && own <= SMALL_BYTES && PopularValues.isPopular(object, key);
      return popular ? 0 : place(own, part.count);
    } else if (object.getClass() == CompletableFuture.class) {
      CompletableFuture<?> future = (CompletableFuture<?>) object;
      reach(future.exceptionally(failure -> null).getNow(null), part.count);
      opaque |= !future.isDone();
      return layout.bytes();
    } else if ((layout.role() == Role.SERVICE && !root) || reached.size() > MOST_OBJECTS) {
      opaque = true;
      return layout.bytes();
    } else if (object instanceof Object[] array) {
      reachSome(Arrays.asList(array), part.count);
      return place(ObjectSizes.references(array.length), part.count);
    }
    opaque |= layout.closed();
    try {
      double count = part.count;
      for (FieldDescription field : layout.references()) {
        reach(field.get(object), count);
      }
      Container container = layout.container();
      return layout.bytes() + (container == null ? 0 : visitContents(part, container));
    } catch (RuntimeException e) {
      // A collection that is stored by reference may be changing under its owner's hands.
      opaque = true;
      return layout.bytes();
    }
  }

  /** Returns what an array takes of the collector's regions. */
  private long place(long arrayBytes, double count) {
    if (arrayBytes < LARGE_ARRAY) {
      return arrayBytes;
    }
    slackBytes += count * Collector.CURRENT.slack(arrayBytes);
    return Collector.CURRENT.footprint(arrayBytes);
  }

  private long visitContents(Part part, Container container) {
    Object object = part.object;
    boolean wrapper = container.layout() == Container.Layout.BACKING;
    int size;
    if (!wrapper && object instanceof Map<?, ?> map) {
      size = map.size();
      reachSome(map.entrySet(), size, part.count, /* entries= */ true);
    } else if (!wrapper && object instanceof Collection<?> collection) {
      size = collection.size();
      if (object instanceof RandomAccess && part.layout.description().kind() == Kind.CONTAINER) {
        reachSome((List<?>) collection, part.count);
      } else {
        reachSome(collection, size, part.count, /* entries= */ false);
      }
    } else {
      size = 0;
      reachSome(Arrays.asList(container.split(object)), part.count);
    }
    return ObjectSizes.internals(container.name(), size);
  }

  private void reachSome(List<?> elements, double count) {
    int size = elements.size();
    int taken = Math.min(size, WIDTH);
    for (int i = 0; i < taken; i++) {
      reach(elements.get(pick(i, taken, size)), count * size / taken);
    }
  }

  private void reachSome(Iterable<?> elements, int size, double count, boolean entries) {
    int span = Math.min(size, MOST_ITERATED);
    int taken = Math.min(span, WIDTH);
    Iterator<?> iterator = elements.iterator();
    for (int i = 0, position = 0; i < taken; i++) {
      Object element = null;
      for (int wanted = pick(i, taken, span); position <= wanted; position++) {
        element = iterator.next();
      }
      if (entries && element instanceof Map.Entry<?, ?> entry) {
        reach(entry.getKey(), count * size / taken);
        reach(entry.getValue(), count * size / taken);
      } else {
        reach(element, count * size / taken);
      }
    }
  }

  /**
   * Cuts a wide level down to a sample. Leaves cost too little to leave out, and objects that stand
   * only for themselves are sampled apart, so that one large map is not lost among a list's items.
   */
  private List<Part> thin(List<Part> parts) {
    if (parts.size() <= WIDTH) {
      return parts;
    }
    List<Part> kept = new ArrayList<>();
    List<Part> single = new ArrayList<>();
    List<Part> sampled = new ArrayList<>();
    for (Part part : parts) {
      (part.layout.role() == Role.LEAF ? kept : part.count == 1 ? single : sampled).add(part);
    }
    // Narrower as the walk's allowance runs out, so that it still reaches the bottom.
    int width = Math.max(WIDTH / 32, Math.min(WIDTH, (MOST_OBJECTS - reached.size()) / 64));
    for (List<Part> stratum : List.of(single, sampled)) {
      int taken = Math.min(stratum.size(), width);
      for (int i = 0; i < taken; i++) {
        Part part = stratum.get(pick(i, taken, stratum.size()));
        part.count *= (double) stratum.size() / taken;
        kept.add(part);
      }
    }
    return kept;
  }

  /** Picks an index in the i-th of so many equal stretches, by a chance that the entry fixes. */
  private int pick(int i, int stretches, int size) {
    if (stretches == size) {
      return i;
    }
    long start = (long) i * size / stretches;
    long length = (i + 1L) * size / stretches - start;
    long chance = (((long) System.identityHashCode(key) + i) * 0x9E3779B97F4A7C15L) >>> 32;
    return (int) (start + ((chance * length) >>> 32));
  }
}
