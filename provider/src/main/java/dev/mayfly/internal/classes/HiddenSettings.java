package dev.mayfly.internal.classes;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds out the settings of the JDK's containers that no method tells. */
@SuppressWarnings({"rawtypes", "unchecked", "NonApiType"})
final class HiddenSettings {
  private HiddenSettings() {}

  /** A clone behaves as its original does. */
  static boolean isInAccessOrder(LinkedHashMap map) {
    var probe = (Map<Integer, Integer>) map.clone();
    probe.clear();
    probe.put(1, 1);
    probe.put(2, 2);
    probe.put(1, 1);
    return probe.keySet().iterator().next() == 2;
  }

  /** {@code List.of} and {@code Stream.toList} share a class, but only the first rejects null. */
  @SuppressWarnings("ReferenceEquality") // copyOf returns a list of the first kind as it is.
  static boolean allowsNull(List<?> list) {
    return Arrays.asList(list.toArray()).contains(null) || List.copyOf(list) != list;
  }

  static Class<?> elementType(EnumSet set) {
    EnumSet<?> some = set.isEmpty() ? EnumSet.complementOf(set) : set;
    return some.isEmpty() ? Peek.enumOf(set) : some.iterator().next().getDeclaringClass();
  }

  static Class<?> keyType(EnumMap map) {
    return map.isEmpty()
        ? Peek.enumOf(map)
        : ((Enum<?>) map.keySet().iterator().next()).getDeclaringClass();
  }
}
