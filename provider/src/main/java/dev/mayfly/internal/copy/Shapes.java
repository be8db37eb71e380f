package dev.mayfly.internal.copy;

import dev.mayfly.internal.copy.Shape.Composite;
import dev.mayfly.internal.copy.Shape.Replaced;
import dev.mayfly.internal.copy.Shape.Whole;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds and remembers the shape of each class that one cache meets. */
final class Shapes {
  /*
   * Deriving a shape is slow, and Hibernate opens hundreds of caches for the same few classes. So
   * caches with one loader pool the shapes of the classes that this loader can see, and therefore
   * keeps alive anyway. Only the caches hold a pool strongly.
   *
   * A ClassValue would be shorter, but its entry on a JDK class pins the loader of Mayfly itself,
   * which in a web archive is the application's. ClassLoaderTest covers each direction.
   */

  /** Guarded by the class's monitor. */
  private static final Map<ClassLoader, WeakReference<Map<Class<?>, Shape>>> POOLS =
      new WeakHashMap<>();

  private final ClassLoader loader;
  private final Map<Class<?>, Shape> pool;
  private final Map<Class<?>, Shape> ofInstances = new ConcurrentHashMap<>();

  /** Few caches need it. A race between its creators loses only an answer. */
  private volatile @Nullable Map<Class<?>, Shape> ofClassObjects;

  Shapes(ClassLoader loader) {
    this.loader = loader;
    pool = poolOf(loader);
  }

  private static synchronized Map<Class<?>, Shape> poolOf(ClassLoader loader) {
    WeakReference<Map<Class<?>, Shape>> known = POOLS.get(loader);
    Map<Class<?>, Shape> pool = known == null ? null : known.get();
    if (pool == null) {
      pool = new ConcurrentHashMap<>();
      POOLS.put(loader, new WeakReference<>(pool));
    }
    return pool;
  }

  Shape of(@Nullable Object value) {
    if (value == null
        || value instanceof String
        || value instanceof Long
        || value instanceof Integer) {
      return Whole.SHARED;
    } else if (value instanceof Class<?> type) {
      Map<Class<?>, Shape> memory = ofClassObjects;
      if (memory == null) {
        ofClassObjects = memory = new ConcurrentHashMap<>();
      }
      return remembered(memory, type, this::ofClassObject);
    }
    Shape shape = ofInstances.get(value.getClass());
    return shape != null ? shape : remembered(ofInstances, value.getClass(), this::ofInstance);
  }

  /** Where the manager's loader has another class of the same name, only serialization converts. */
  private Shape ofInstance(Class<?> type) {
    Class<?> namesake = namesakeOf(type);
    if (namesake == null) {
      return derive(type);
    }
    return namesake == type ? remembered(pool, type, Shapes::derive) : Whole.SERIALIZED;
  }

  private Shape ofClassObject(Class<?> type) {
    Class<?> namesake = namesakeOf(type);
    return namesake == null || namesake == type ? Whole.SHARED : Whole.SERIALIZED;
  }

  private static Shape derive(Class<?> type) {
    Shape known = JdkShapes.of(type);
    if (known != null) {
      return known;
    } else if (Enum.class.isAssignableFrom(type)) {
      return Whole.SHARED;
    } else if (type.isArray()) {
      return arrayOf(type.getComponentType());
    } else if (Views.covers(type)) {
      return new Replaced(Views::snapshot, Whole.SERIALIZED);
    }
    return ObjectShapes.of(type);
  }

  private static Shape arrayOf(Class<?> element) {
    return new Composite(
        array -> Arrays.copyOf((Object[]) array, ((Object[]) array).length, Object[].class),
        tape -> tape.into((Object[]) Array.newInstance(element, tape.remaining())),
        false,
        null);
  }

  private @Nullable Class<?> namesakeOf(Class<?> type) {
    try {
      return Class.forName(type.getName(), false, loader);
    } catch (ClassNotFoundException e) {
      return null;
    }
  }

  /** Not {@code computeIfAbsent}, which would hold a monitor around the user's class loader. */
  static <T> T remembered(Map<Class<?>, T> memory, Class<?> type, Function<Class<?>, T> source) {
    T answer = memory.get(type);
    if (answer == null) {
      answer = source.apply(type);
      memory.put(type, answer);
    }
    return answer;
  }
}
