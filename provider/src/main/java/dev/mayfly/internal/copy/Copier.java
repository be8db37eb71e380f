package dev.mayfly.internal.copy;

import dev.mayfly.internal.store.Codec;
import org.jspecify.annotations.Nullable;

/** The codec of a cache that stores by value. */
public final class Copier<K, V> implements Codec<K, V> {
  /*
   * A copy equals what a round trip through Java serialization gives. Values are read far more
   * often than written, so encode does the thinking and leaves one of four stored forms:
   *
   *   the value itself  if nothing in it can change
   *   byte[]            for a byte[], cloned
   *   Object[]          a Tape: the steps that rebuild the value
   *   Serialized        real serialization, for any graph that a tape cannot reproduce exactly
   *
   * The last form keeps the others honest and small. Whatever is unusual, or goes wrong on the way
   * to a tape, is left to the JDK, which either copies the value or says why not.
   *
   * Each stored form is read once before it is returned, so that a value that cannot be read back
   * fails its put and not every later get. RandomGraphTest holds all this to the JDK's results.
   */

  private final String cacheName;
  private final ClassLoader managerLoader;

  // Made on first use, which keeps an idle cache small. A race between creators loses only answers
  // that can be found again, and each class is safely published by its final fields.
  private @Nullable Shapes shapes;
  private @Nullable Serializer serializer;

  /** Classes in a copy are those of {@code managerLoader}, wherever it has one of that name. */
  public Copier(String cacheName, ClassLoader managerLoader) {
    this.cacheName = cacheName;
    this.managerLoader = managerLoader;
  }

  @Override
  public Object encode(V value) {
    if (shapes().of(value) == Shape.Whole.SHARED) {
      return value;
    }
    return value instanceof byte[] bytes ? bytes.clone() : capture(value).stored();
  }

  @Override
  @SuppressWarnings("unchecked") // Only encode(V) makes stored forms.
  public V decode(Object stored) {
    if (stored instanceof Object[] tape) {
      return (V) play(tape);
    } else if (stored instanceof byte[] bytes) {
      return (V) bytes.clone();
    } else if (stored instanceof Serialized serialized) {
      return (V) serializer().fromBytes(serialized.bytes);
    }
    return (V) stored;
  }

  @Override
  @SuppressWarnings("unchecked") // A copy has the type of its original.
  public K copyKey(K key) {
    return shapes().of(key) == Shape.Whole.SHARED ? key : (K) capture(key).firstCopy();
  }

  private Capture capture(Object value) {
    try {
      Object stored = new Recorder(shapes()).record(value);
      if (stored != null) {
        return new Capture(stored, stored instanceof Object[] tape ? Tape.play(tape) : stored);
      }
    } catch (Throwable e) {
      Failures.rethrowIfFatal(e); // Anything else is for real serialization to judge.
    }
    byte[] bytes = serializer().toBytes(value);
    return new Capture(new Serialized(bytes), serializer().readBack(bytes, value));
  }

  private Object play(Object[] tape) {
    try {
      return Tape.play(tape);
    } catch (Throwable e) {
      Failures.rethrowIfFatal(e);
      throw new Failures(cacheName).cannotRead(e);
    }
  }

  private Shapes shapes() {
    Shapes known = shapes;
    if (known == null) {
      shapes = known = new Shapes(managerLoader);
    }
    return known;
  }

  private Serializer serializer() {
    Serializer known = serializer;
    if (known == null) {
      serializer = known = new Serializer(cacheName, managerLoader, null);
    }
    return known;
  }

  private record Capture(Object stored, Object firstCopy) {}

  private static final class Serialized {
    final byte[] bytes;

    Serialized(byte[] bytes) {
      this.bytes = bytes;
    }
  }
}
