package dev.mayfly.internal.guard;

import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.BitSet;
import java.util.Calendar;
import java.util.List;

/** The bytes that HotSpot gives an object, and what the JDK's closed classes hold beside that. */
final class ObjectSizes {
  /** HotSpot sets the property where it compresses references. */
  static final int REFERENCE = System.getProperty("java.vm.compressedOopsMode") != null ? 4 : 8;

  private static final int HEADER = 12;
  private static final int ARRAY_HEADER = 16;

  private static final Class<?> UTF_16_CHARS = "\u0100".chars().spliterator().getClass();

  private ObjectSizes() {}

  static long instance(List<Class<?>> fieldTypes) {
    return align(HEADER + fieldTypes.stream().mapToLong(ObjectSizes::width).sum());
  }

  static long references(long length) {
    return array(length * REFERENCE);
  }

  /** Returns what a value without parts holds beyond its own fields. */
  static long contents(Object value) {
    if (value instanceof String text) {
      return array((long) text.length() * bytesPerChar(text));
    } else if (value.getClass().isArray()) {
      return array(Array.getLength(value) * width(value.getClass().componentType()));
    } else if (value instanceof BigDecimal number) {
      BigInteger digits = number.unscaledValue();
      return digits.bitLength() < Long.SIZE ? 0 : instance(1, 20) + contents(digits);
    } else if (value instanceof BigInteger number) {
      return array(number.bitLength() / Byte.SIZE + 1);
    } else if (value instanceof LocalDateTime) {
      return 2 * instance(0, 8);
    } else if (value instanceof ZonedDateTime || value instanceof OffsetDateTime) {
      return 2 * instance(0, 8) + instance(2, 0);
    } else if (value instanceof StringBuilder text) {
      return array(text.capacity());
    } else if (value instanceof StringBuffer text) {
      return array(text.capacity());
    } else if (value instanceof ByteBuffer buffer) {
      return array(buffer.capacity());
    } else if (value instanceof BitSet bits) {
      return array(bits.size() / Byte.SIZE);
    } else if (value instanceof URI uri) {
      // The whole text, and again in four pieces.
      return 2 * contents(uri.toString()) + 5 * instance(1, 8) + 3 * ARRAY_HEADER;
    }
    return value instanceof Calendar ? 320 : 0;
  }

  /** Returns the arrays and nodes in which the container of that name keeps so many entries. */
  static long internals(String container, int size) {
    return switch (container) {
      case "ArrayList", "Vector", "ArrayDeque" -> size == 0 ? 0 : references(size + size / 8 + 4);
      case "CopyOnWriteArrayList", "CopyOnWriteArraySet", "EnumMap" -> references(size + 4);
      case "List.of", "Stream.toList" -> size <= 2 ? 0 : references(size);
      case "Set.of" -> size <= 2 ? 0 : references(2L * size);
      case "Map.of" -> size <= 1 ? 0 : references(4L * size);
      case "IdentityHashMap" -> 2 * table(size);
      case "LinkedList", "ConcurrentLinkedQueue", "ConcurrentLinkedDeque" -> size * instance(3, 0);
      case "HashMap", "ConcurrentHashMap", "Hashtable" -> table(size) + size * instance(3, 4);
      case "LinkedHashMap" -> table(size) + size * instance(5, 4);
      case "TreeMap", "ConcurrentSkipListMap" -> size * instance(5, 1);
      case "HashSet" -> instance(4, 16) + internals("HashMap", size);
      case "LinkedHashSet" -> instance(6, 17) + internals("LinkedHashMap", size);
      case "TreeSet", "ConcurrentSkipListSet" -> instance(7, 8) + internals("TreeMap", size);
      default -> 0;
    };
  }

  private static long table(int size) {
    return size == 0 ? 0 : references(Math.max(16, 2 * Long.highestOneBit(size + (size - 1L) / 3)));
  }

  /** One char past Latin-1 doubles a string. Its spliterator says so without reading them all. */
  private static int bytesPerChar(String text) {
    return text.chars().spliterator().getClass() == UTF_16_CHARS ? 2 : 1;
  }

  private static long instance(int references, int otherBytes) {
    return align(HEADER + (long) references * REFERENCE + otherBytes);
  }

  private static long array(long contentBytes) {
    return align(ARRAY_HEADER + contentBytes);
  }

  private static long width(Class<?> type) {
    return switch (type.getName()) {
      case "long", "double" -> 8;
      case "int", "float" -> 4;
      case "char", "short" -> 2;
      case "byte", "boolean" -> 1;
      default -> REFERENCE;
    };
  }

  private static long align(long bytes) {
    return (bytes + 7) & -8;
  }
}
