package dev.mayfly.internal.binary;

import dev.mayfly.internal.copy.Serializer;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import javax.cache.CacheException;

/**
 * Turns one cache's keys and values into compact bytes, and back. Thread-safe. {@link EntryWriter}
 * and {@link EntryReader} do the same for many entries in one file.
 */
public final class BinaryCodec {
  /*
   * Each class's description is compiled once into a TypeWriter, and each descriptor that arrives
   * into a TypeReader. An Encoder or a Decoder holds the state of one value; Wire has the format.
   *
   * A write promises that its bytes can be read. Setting fields and adding to lists cannot fail, so
   * a value is read back only if it holds a class for the first time, or if reading it runs the
   * application's code: a hook, or the hash code of a key. A record's constructor is trusted to
   * accept what it has accepted before.
   */

  final String cacheName;
  final ClassLoader loader;
  final Admission admission;
  final Serializer serializer;
  final TypeWriters writers = new TypeWriters(this);
  final TypeReaders readers = new TypeReaders(this);

  private final int maxDepth;

  public BinaryCodec(String cacheName, ClassLoader loader, Admission admission) {
    this.cacheName = cacheName;
    this.loader = loader;
    this.admission = admission;
    maxDepth = admission.maxDepth();
    serializer = new Serializer(cacheName, loader, admission);
  }

  /**
   * Returns bytes that {@link #decode} will accept.
   *
   * @throws Refusal if the value is not admitted
   * @throws CacheException with the path to a part that cannot be written
   */
  public byte[] encode(Object value) {
    var message = new MessageWriter(this);
    message.add(value);
    return message.finish();
  }

  /**
   * Returns a new object for the bytes from {@code start} to the end.
   *
   * @throws Refusal if they are not admitted
   * @throws CacheException if they are damaged, or do not fit this JVM's classes
   */
  public Object decode(byte[] bytes, int start) {
    try {
      ByteReader in = Wire.open(bytes, start);
      List<TypeReader> declared = new ArrayList<>();
      readDescriptors(in, declared);
      Object value = new Decoder(this, declared, in).readValue();
      if (value == null || in.remaining() > 0) {
        throw MismatchException.damaged();
      }
      return value;
    } catch (Throwable e) {
      throw cannotRead(e);
    }
  }

  void readDescriptors(ByteReader in, List<TypeReader> declared) {
    for (int left = in.readCount(); left > 0; left--) {
      declared.add(readers.of(in.readBytes()));
    }
  }

  /** The JDK's abstract leaves and its primitives' arrays can do no harm, and need no allowing. */
  void requireAllowed(Leaf<?> leaf) {
    if (!Modifier.isAbstract(leaf.type().getModifiers())) {
      admission.require(leaf.type());
    }
  }

  void requireDepth(int depth) {
    if (depth > maxDepth) {
      throw new Refusal(
          "Cache '%s' refuses an object that is nested more than %d levels deep. Keep long chains in a list."
              .formatted(cacheName, maxDepth));
    }
  }

  CacheException cannotRead(Throwable failure) {
    rethrowIfFatal(failure);
    Refusal.rethrowFrom(failure);
    MismatchException reason = MismatchException.of(failure);
    return new CacheException(
        "Cache '%s' cannot read a stored value: %s. Overwrite or remove the entry."
            .formatted(cacheName, reason.getMessage()),
        reason.getCause());
  }

  /** Any other error may come from the bytes: the JDK answers some with an InternalError. */
  static void rethrowIfFatal(Throwable failure) {
    if (failure instanceof OutOfMemoryError error) {
      throw error;
    }
  }
}
