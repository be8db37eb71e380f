package dev.mayfly.internal.guard;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the bytes that object graphs take, well enough to tell a large cache from a small one.
 * It counts an object once however often it meets it, extrapolates from the start of a long
 * collection, and runs no user code.
 */
final class Footprint {
  private static final int OBJECT_BYTES = 16;
  private static final int FIELD_BYTES = 6;
  private static final int ELEMENTS_SAMPLED = 32;
  private static final int OBJECTS_PER_GRAPH = 2000;

  /** The JDK's collections that can be iterated without a lock or a call into anything else. */
  private static final Pattern PLAIN_COLLECTION =
      Pattern.compile(
          "java\\.util\\.(concurrent\\.)?((Array|Linked|CopyOnWriteArray)(List|Deque)"
              + "|(Linked|Concurrent|Identity)?Hash(Map|Set)|Tree(Map|Set)|EnumMap|Arrays\\$ArrayList"
              + "|ImmutableCollections\\$.*|Collections\\$(Singleton|Empty).*)");

  /** The JDK's classes that are small or shared, whatever their closed fields hold. */
  private static final Pattern SMALL =
      Pattern.compile(
          "java\\.(time|sql|net|lang\\.(invoke|ref|reflect))\\..*|sun\\.(util|nio\\.cs)\\..*"
              + "|java\\.lang\\.(Class|Thread|Module|StackTraceElement)"
              + "|java\\.util\\.(Date|Locale|Currency|RegularEnumSet)");

  private record Shape(long bytes, List<Field> references, boolean collection, boolean closed) {}

  /** An object that stands for {@code count} like it. */
  private record Part(Object object, double count) {}

  private final Map<Class<?>, Shape> shapes = new HashMap<>();
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Queue<Part> pending = new ArrayDeque<>();
  private boolean incomplete;

  /** Whether some object kept its contents to itself, so that the truth may be far larger. */
  boolean isIncomplete() {
    return incomplete;
  }

  int objectsSeen() {
    return seen.size();
  }

  /** Returns the bytes of what {@code root} reaches and no earlier root did. */
  double add(Object root) {
    double bytes = 0;
    reach(root, 1);
    for (int i = 0; i < OBJECTS_PER_GRAPH && !pending.isEmpty(); i++) {
      Part part = pending.remove();
      bytes += part.count() * visit(part.object(), part.count());
    }
    incomplete |= !pending.isEmpty();
    pending.clear();
    return bytes;
  }

  private void reach(@Nullable Object object, double count) {
    if (object != null
        && !(object instanceof Enum || object instanceof ClassLoader)
        && seen.add(object)) {
      pending.add(new Part(object, count));
    }
  }

  /** Returns an object's own bytes, and queues what it refers to. */
  private long visit(Object object, double count) {
    if (object instanceof String || object instanceof StringBuilder) {
      return 2L * OBJECT_BYTES + FIELD_BYTES + ((CharSequence) object).length();
    } else if (object instanceof ByteBuffer buffer) {
      return 4L * OBJECT_BYTES + (buffer.isDirect() ? 0 : buffer.capacity());
    } else if (object.getClass() == BigInteger.class) {
      return 3L * OBJECT_BYTES + ((BigInteger) object).bitLength() / Byte.SIZE;
    } else if (object.getClass() == BigDecimal.class) {
      return 3L * OBJECT_BYTES + ((BigDecimal) object).unscaledValue().bitLength() / Byte.SIZE;
    } else if (object instanceof Optional<?> optional) {
      reach(optional.orElse(null), count);
      return OBJECT_BYTES;
    } else if (object instanceof Object[] array) {
      reachSome(Arrays.asList(array), count);
      return OBJECT_BYTES + 4L * array.length;
    } else if (object.getClass().isArray()) {
      return OBJECT_BYTES + Array.getLength(object) * width(object.getClass().componentType());
    } else if (object.getClass() == BitSet.class) {
      return 2L * OBJECT_BYTES + ((BitSet) object).size() / Byte.SIZE;
    }
    Shape shape = shapes.computeIfAbsent(object.getClass(), Footprint::shapeOf);
    try {
      if (shape.collection()) {
        return shape.bytes() + visitCollection(object, count);
      }
      for (Field field : shape.references()) {
        reach(field.get(object), count);
      }
      incomplete |= shape.closed();
    } catch (IllegalAccessException | RuntimeException e) {
      // A collection stored by reference may be changing under its owner's hands.
      incomplete = true;
    }
    return shape.bytes();
  }

  private long visitCollection(Object object, double count) {
    if (object instanceof Map<?, ?> map) {
      reachSome(map.keySet(), count);
      reachSome(map.values(), count);
      return 40L * map.size();
    }
    Collection<?> collection = (Collection<?>) object;
    reachSome(collection, count);
    return (collection instanceof List ? 6L : 40L) * collection.size();
  }

  private void reachSome(Collection<?> elements, double count) {
    int taken = Math.min(elements.size(), ELEMENTS_SAMPLED);
    Iterator<?> iterator = elements.iterator();
    for (int i = 0; i < taken && iterator.hasNext(); i++) {
      reach(iterator.next(), count * elements.size() / taken);
    }
  }

  private static long width(Class<?> primitive) {
    return switch (primitive.getName()) {
      case "long", "double" -> 8;
      case "int", "float" -> 4;
      case "char", "short" -> 2;
      default -> 1;
    };
  }

  private static Shape shapeOf(Class<?> type) {
    String name = type.getName();
    if (SMALL.matcher(name).matches()) {
      return new Shape(2L * OBJECT_BYTES, List.of(), false, false);
    }
    long bytes = OBJECT_BYTES;
    List<Field> references = new ArrayList<>();
    boolean closed = false;
    try {
      for (Class<?> level = type; level != null; level = level.getSuperclass()) {
        for (Field field : level.getDeclaredFields()) {
          if (Modifier.isStatic(field.getModifiers())) {
            continue;
          }
          bytes += FIELD_BYTES;
          if (!field.getType().isPrimitive() && field.trySetAccessible()) {
            references.add(field);
          } else {
            closed |= !field.getType().isPrimitive();
          }
        }
      }
    } catch (LinkageError e) {
      // A field's type is missing from the class path.
      closed = true;
    }
    boolean collection =
        (Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type))
            && PLAIN_COLLECTION.matcher(name).matches();
    return new Shape(bytes, references, collection, closed);
  }
}
