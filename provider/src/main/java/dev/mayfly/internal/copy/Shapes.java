package dev.mayfly.internal.copy;

import dev.mayfly.internal.classes.ClassDescription;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The shapes of the classes that one cache has met, as its manager's class loader sees them. */
final class Shapes {
  private static final Shape FOREIGN_CLASS_OBJECT =
      new Shape(ClassDescription.of(Class.class), /* foreign= */ true);

  private final @Nullable ClassLoader loader;
  private final Map<Class<?>, Shape> known = new ConcurrentHashMap<>();

  /** A direct-mapped cache in front of {@link #known}. A race loses only an answer. */
  private final @Nullable Shape[] recent = new Shape[32];

  /** A hint, so races do no harm. */
  private int recentTreeSize;

  Shapes(@Nullable ClassLoader loader) {
    this.loader = loader;
  }

  /** Settles the commonest parts without a look-up. */
  static boolean isScalar(Object value) {
    return value instanceof String || value instanceof Long || value instanceof Integer;
  }

  /** Roughly how many mutable objects the last value had. The next is likely to be similar. */
  int recentTreeSize() {
    return recentTreeSize;
  }

  /** Rounds, so that threads seldom write to what they all read. */
  void noteTreeSize(int objects) {
    int rounded = Integer.highestOneBit(objects);
    if (objects > IdentityFilter.FEW && rounded != recentTreeSize) {
      recentTreeSize = rounded;
    }
  }

  Shape of(Object value) {
    if (value instanceof Class<?> type && ofInstances(type).foreign) {
      return FOREIGN_CLASS_OBJECT;
    }
    return ofInstances(value.getClass());
  }

  private Shape ofInstances(Class<?> type) {
    int place = System.identityHashCode(type) & (recent.length - 1);
    Shape shape = recent[place];
    if (shape != null && shape.type == type) {
      return shape;
    }
    shape = known.get(type);
    if (shape == null) {
      recent[place] = shape = learn(type);
    }
    return shape;
  }

  /** Not {@code computeIfAbsent}, which would hold a monitor around the user's class loader. */
  private Shape learn(Class<?> type) {
    Shape shape = Shape.of(type);
    if (hasNamesake(type)) {
      shape = new Shape(shape.description, /* foreign= */ true);
    }
    known.put(type, shape);
    return shape;
  }

  private boolean hasNamesake(Class<?> type) {
    try {
      return Class.forName(type.getName(), false, loader) != type;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }
}
