package dev.mayfly.internal.copy;

import static java.util.Objects.requireNonNull;

import dev.mayfly.internal.classes.ClassDescription;
import dev.mayfly.internal.classes.Kind;
import dev.mayfly.internal.copy.Uncopyable.Reason;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The first playing of a tape, so that what cannot be read back fails its put and not every get.
 *
 * @param unequal the classes with hooks, and with open fields to use instead, of which a copy did
 *     not equal its original
 */
record Trial(Object stored, Set<ClassDescription> unequal) {
  static Trial of(TapeWriter writer, Vertex root) throws Uncopyable {
    Template[] steps = writer.steps.toArray(Template[]::new);
    @Nullable Object[] slots = new Object[steps.length];
    Set<ClassDescription> unequal = new HashSet<>();
    Vertex vertex = root;
    try {
      for (int i = 0; i < steps.length; i++) {
        vertex = writer.vertices.get(i);
        slots[i] = steps[i].create(slots);
      }
      for (int i = 0; i < steps.length; i++) {
        vertex = writer.vertices.get(i);
        if (requireNonNull(vertex.slot).step == i) {
          check(vertex, slots[i], unequal);
        }
      }
    } catch (RuntimeException | StackOverflowError e) {
      throw Uncopyable.threw(vertex, e);
    }
    if (requireNonNull(root.slot).create(slots) == null) {
      throw new Uncopyable(root, Reason.LOSES_DATA);
    }
    return new Trial(new Tape(steps, root.slot), unequal);
  }

  private static void check(Vertex vertex, @Nullable Object copy, Set<ClassDescription> unequal)
      throws Uncopyable {
    Object original = vertex.original;
    ClassDescription description =
        original == vertex.value
            ? vertex.shape.description
            : ClassDescription.of(original.getClass());
    if (description.isUnloaded(original)) {
      return; // Any question would load it.
    }
    // Only a cycle can mislead one of the JDK's tables, but another class's is copied as it lies.
    boolean atRisk = vertex.onCycle || (vertex.kind == Kind.PLAIN && vertex.hasCopiedPart());
    if (atRisk && !findsItsKeys(copy, original) && findsItsKeys(original, original)) {
      throw new Uncopyable(vertex, Reason.LOSES_KEYS);
    }
    boolean hooked = description.hasWriteReplace() || description.kind() == Kind.SERIAL_FORM;
    if (hooked
        && description.isOpen()
        && !description.isLazy()
        && description.overridesEquals()
        && !areEqual(original, copy)) {
      unequal.add(description);
    }
  }

  private static boolean findsItsKeys(@Nullable Object container, Object original) {
    try {
      Collection<?> keys = keysOf(container);
      if (keys.size() != keysOf(original).size()) {
        return false;
      }
      for (Object key : keys) {
        if (!(container instanceof Map<?, ?> map ? map.containsKey(key) : keys.contains(key))) {
          return false;
        }
      }
      return true;
    } catch (RuntimeException e) {
      return false;
    }
  }

  private static Collection<?> keysOf(@Nullable Object container) {
    if (container instanceof Map<?, ?> map) {
      return map.keySet();
    }
    return container instanceof Set<?> set ? set : Set.of();
  }

  /** An {@code equals} that fails has not said yes. */
  static boolean areEqual(Object original, @Nullable Object copy) {
    try {
      return original.equals(copy);
    } catch (RuntimeException | StackOverflowError e) {
      return false;
    }
  }
}
