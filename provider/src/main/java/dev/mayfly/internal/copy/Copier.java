package dev.mayfly.internal.copy;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.mayfly.internal.copy.Uncopyable.Reason;
import dev.mayfly.internal.store.Codec;
import java.lang.System.Logger.Level;
import java.util.HashSet;
import java.util.Set;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** The codec of a cache that stores by value. */
public final class Copier<K, V> implements Codec<K, V> {
  /*
   * Values are read far more often than written, so encode does the thinking. It stores the value
   * itself if nothing in it can change, and otherwise a Template, from the first route that works:
   *
   *   TreeRecorder  a tree of simple objects, at about the speed of a copy written by hand
   *   Plan          any graph of data: shared references, cycles, serialization hooks
   *   Serializer    what is Serializable without being data, such as a proxy
   *
   * A template that runs users' code is read once before it is returned, so that a value that cannot
   * be read back fails its put and not every later get. RandomGraphTest holds copies to originals.
   */

  private final String cacheName;
  private final ClassLoader managerLoader;

  // Made on first use, which keeps an idle cache small. A race between creators loses only answers
  // that can be found again, and each class is safely published by its final fields.
  private @Nullable Shapes shapes;
  private @Nullable Serializer serializer;

  /** The classes of the values that have been kept by reference. */
  @GuardedBy("this")
  private @Nullable Set<String> logged;

  /** Classes in a copy are those of {@code managerLoader}, wherever it has one of that name. */
  public Copier(String cacheName, ClassLoader managerLoader) {
    this.cacheName = cacheName;
    this.managerLoader = managerLoader;
  }

  @Override
  public Object encode(V value) {
    try {
      return record(value, /* lenient= */ false);
    } catch (Uncopyable obstacle) {
      return serialize(value, obstacle);
    }
  }

  @Override
  public Object encodeOrShare(V value) {
    try {
      return record(value, /* lenient= */ true);
    } catch (Uncopyable obstacle) {
      if (isFirstShared(value.getClass())) {
        System.getLogger("dev.mayfly")
            .log(Level.WARNING, new Failures(cacheName).keptByReference(value, obstacle));
      }
      return value;
    }
  }

  @Override
  @SuppressWarnings("unchecked") // Only a V makes a stored form.
  public V decode(Object stored) {
    return (V) (stored instanceof Template template ? read(template) : stored);
  }

  /** Returns {@code key} itself if it is immutable, or if no copy would find the same entry. */
  @Override
  @SuppressWarnings("unchecked") // A copy has the type of its original.
  public K copyKey(K key) {
    if (Shapes.isScalar(key)) {
      return key;
    }
    Shape shape = shapes().of(key);
    if (shape.shared || !shape.description.overridesEquals()) {
      return key;
    }
    try {
      Object stored = record(key, /* lenient= */ true);
      Object copy = stored instanceof Template template ? read(template) : key;
      return copy != key && isSameKey(key, copy) ? (K) copy : key;
    } catch (Uncopyable | RuntimeException | StackOverflowError e) {
      return key;
    }
  }

  private static boolean isSameKey(Object key, Object copy) {
    return key.equals(copy) && copy.equals(key) && key.hashCode() == copy.hashCode();
  }

  private Object record(Object value, boolean lenient) throws Uncopyable {
    if (Shapes.isScalar(value)) {
      return value;
    }
    Shapes known = shapes();
    Shape shape = known.of(value);
    if (shape.shared) {
      return value;
    }
    Object stored = TreeRecorder.record(value, shape, known);
    return stored != null ? stored : new Plan(known, lenient).record(value);
  }

  private Template serialize(Object value, Uncopyable obstacle) {
    Serializer known = serializer;
    if (known == null) {
      serializer = known = new Serializer(cacheName, managerLoader, null);
    }
    try {
      byte[] bytes = known.toBytes(value);
      known.readBack(bytes, value);
      return new Serialized(known, bytes);
    } catch (CacheException e) {
      throw obstacle.reason == Reason.FOREIGN_CLASS
          ? e
          : new Failures(cacheName).cannotCopy(obstacle);
    }
  }

  private Object read(Template template) {
    try {
      return requireNonNull(template.create(Template.NO_SLOTS), "readResolve returned null");
    } catch (RuntimeException | StackOverflowError e) {
      throw template instanceof Serialized && e instanceof CacheException worded
          ? worded
          : new Failures(cacheName).cannotRead(Failures.unwrap(e));
    }
  }

  /** By name, which keeps no class loader alive. */
  private synchronized boolean isFirstShared(Class<?> type) {
    if (logged == null) {
      logged = new HashSet<>();
    }
    return logged.add(type.getName());
  }

  private Shapes shapes() {
    Shapes known = shapes;
    if (known == null) {
      shapes = known = new Shapes(managerLoader);
    }
    return known;
  }

  private static final class Serialized extends Template {
    private final Serializer serializer;
    private final byte[] bytes;

    Serialized(Serializer serializer, byte[] bytes) {
      this.serializer = serializer;
      this.bytes = bytes;
    }

    @Override
    Object create(@Nullable Object[] slots) {
      return serializer.fromBytes(bytes);
    }
  }
}
