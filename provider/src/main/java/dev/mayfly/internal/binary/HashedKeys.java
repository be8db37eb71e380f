package dev.mayfly.internal.binary;

import dev.mayfly.internal.classes.ClassDescription;
import dev.mayfly.internal.classes.Container;
import dev.mayfly.internal.classes.FieldDescription;
import dev.mayfly.internal.classes.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Looks after the sets and maps of one value whose keys are more than strings and numbers.
 *
 * <p>In a cycle, a key can be added while what its hash code reads is still incomplete, so those
 * containers are checked at the end and filled again. And since parts can be shared, a few bytes
 * can describe a key that takes years to hash, so that work is counted first.
 */
final class HashedKeys {
  private static final long SPARE_STEPS = 1 << 22;
  private static final int STEPS_PER_BYTE = 64;

  private final String cacheName;
  private final List<Filled> filled = new ArrayList<>();
  private long stepsLeft;

  private record Filled(Container container, Object instance, List<@Nullable Object> parts) {}

  HashedKeys(String cacheName, int bytes) {
    this.cacheName = cacheName;
    stepsLeft = SPARE_STEPS + (long) STEPS_PER_BYTE * bytes;
  }

  /** Whether building the container calls a {@code hashCode} or {@code compareTo} that may fail. */
  static boolean runsUsersCode(Container container, @Nullable Object[] parts) {
    if (container.isKeyed()) {
      for (int i = 0; i < parts.length; i++) {
        Object key = container.isKey(i) ? parts[i] : null;
        if (key != null && !(key instanceof String) && !isSimple(key.getClass())) {
          return true;
        }
      }
    }
    return false;
  }

  /** Fills {@code allocated}, or builds the container if that is null. */
  Object complete(
      Container container, @Nullable Object allocated, @Nullable Object[] parts, boolean shared) {
    if (allocated instanceof IdentityHashMap) {
      container.fill(allocated, parts);
      return allocated;
    } else if (shared) {
      keysOf(container, parts).forEach(this::countSteps);
    }
    Object instance = allocated;
    try {
      if (instance == null) {
        instance = container.build(parts);
      } else {
        container.fill(instance, parts);
      }
    } catch (RuntimeException incompleteKey) {
      if (!shared) {
        throw incompleteKey;
      } else if (instance == null) {
        throw beyondRepair(container);
      }
    }
    filled.add(new Filled(container, instance, Arrays.asList(parts)));
    return instance;
  }

  /** Is called once the whole value is there. */
  void repair() {
    for (Filled each : filled) {
      keysOf(each.container(), each.parts().toArray()).forEach(this::countSteps);
      if (each.container().canAllocate() && !findsItsKeys(each)) {
        (each.instance() instanceof Map<?, ?> map ? map.keySet() : (Collection<?>) each.instance())
            .clear();
        each.container().fill(each.instance(), each.parts().toArray());
      }
    }
    for (Filled each : filled) {
      if (!findsItsKeys(each)) {
        throw beyondRepair(each.container());
      }
    }
  }

  private static MismatchException beyondRepair(Container container) {
    return new MismatchException.Lossy(
        "a %s in it would not find its keys, whose hash or order depends on a cycle or a transient field"
            .formatted(container.name()));
  }

  private static boolean findsItsKeys(Filled filled) {
    Collection<?> keys =
        filled.instance() instanceof Map<?, ?> map
            ? map.keySet()
            : (Collection<?>) filled.instance();
    List<?> expected = keysOf(filled.container(), filled.parts().toArray()).toList();
    return keys.size() == expected.size() && keys.containsAll(expected);
  }

  /** Goes where the JDK's hash codes go. What other classes hash is their own secret. */
  private void countSteps(@Nullable Object part) {
    if (--stepsLeft < 0) {
      throw new Refusal(
          "Cache '%s' refuses an object whose sets or maps take far longer to hash than its size explains. Use simpler keys in them, or remove the entry."
              .formatted(cacheName));
    } else if (part == null || part instanceof String) {
      return;
    }
    ClassDescription description = ClassDescription.of(part.getClass());
    if (description.kind() == Kind.RECORD) {
      for (FieldDescription field : description.fields()) {
        countSteps(field.get(part));
      }
    } else if (description.kind() == Kind.CONTAINER && description.overridesEquals()) {
      for (Object inner : description.container().split(part)) {
        countSteps(inner);
      }
    }
  }

  private static Stream<@Nullable Object> keysOf(Container container, @Nullable Object[] parts) {
    return IntStream.range(0, parts.length).filter(container::isKey).mapToObj(i -> parts[i]);
  }

  private static boolean isSimple(Class<?> type) {
    Kind kind = ClassDescription.of(type).kind();
    return kind == Kind.VALUE || kind == Kind.ENUM;
  }
}
