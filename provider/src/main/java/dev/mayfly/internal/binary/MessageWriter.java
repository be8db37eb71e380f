package dev.mayfly.internal.binary;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** Makes messages whose values are known to be readable. A type is declared in only one of them. */
final class MessageWriter {
  private final BinaryCodec codec;
  private final ByteWriter out;
  private final Declarations declarations = new Declarations();

  /** The readers of the first so many declarations, as far as reading back has needed them. */
  private final List<TypeReader> readers = new ArrayList<>();

  /** How many types the finished messages have declared. */
  private int sent;

  MessageWriter(BinaryCodec codec) {
    this.codec = codec;
    out = new ByteWriter(192, codec.admission);
  }

  /**
   * Adds a value, which shares nothing with the others. If this throws, {@link #abandon} must
   * follow.
   */
  void add(@Nullable Object value) {
    int start = out.size();
    int declared = declarations.size();
    boolean written = false;
    try {
      boolean needsReadBack = new Encoder(codec, declarations, out).writeValue(value);
      written = true;
      if (needsReadBack) {
        readBack(value, start, declared);
      }
    } catch (Throwable e) {
      BinaryCodec.rethrowIfFatal(e);
      rewind(start, declared);
      boolean hopeless =
          e instanceof UnencodableException part
              ? !part.worthSerializing
              : e instanceof MismatchException.Lossy || (e instanceof Refusal && !written);
      if (hopeless || !serializeWhole(requireNonNull(value), start)) {
        throw cannotWrite(requireNonNull(value), e, written);
      }
    }
  }

  byte[] finish() {
    List<byte[]> descriptors = new ArrayList<>();
    for (Declared type : declarations.after(sent)) {
      descriptors.add(type.descriptor);
    }
    byte[] message = Wire.message(descriptors, out);
    sent = declarations.size();
    out.rewindTo(0);
    return message;
  }

  /** Forgets the values that were added since the last message, and their types. */
  void abandon() {
    rewind(0, sent);
  }

  private void rewind(int position, int declared) {
    out.rewindTo(position);
    declarations.forgetAfter(declared);
    readers.subList(Math.min(declared, readers.size()), readers.size()).clear();
  }

  private void readBack(@Nullable Object value, int start, int declaredBefore) throws Throwable {
    for (Declared type : declarations.after(readers.size())) {
      readers.add(codec.readers.of(type.descriptor));
    }
    var in = new ByteReader(out.array(), start, out.size());
    if (new Decoder(codec, readers, in).readValue() == null && value != null) {
      throw new MismatchException("it reads as null", null);
    }
    declarations.after(declaredBefore).forEach(type -> type.proven = true);
  }

  /**
   * The last resort, for the few values that only real serialization can rebuild, such as a cycle
   * between two classes that write their own forms.
   */
  private boolean serializeWhole(Object value, int start) {
    try {
      out.writeByte(Wire.SERIALIZED);
      out.writeBytes(codec.serializer.toBytes(value));
      out.writeUnsigned(0);
      readBack(value, start, declarations.size());
      return true;
    } catch (Throwable e) {
      BinaryCodec.rethrowIfFatal(e);
      return false;
    }
  }

  private CacheException cannotWrite(Object value, Throwable failure, boolean written) {
    Refusal.rethrowFrom(failure);
    String opening =
        "Cache '%s' cannot store a %s".formatted(codec.cacheName, value.getClass().getTypeName());
    if (failure instanceof UnencodableException) {
      return new CacheException(
          "%s: %s. Make that field transient, or cache only the data."
              .formatted(opening, failure.getMessage()));
    } else if (failure instanceof StackOverflowError) {
      return new CacheException(
          opening
              + ": it is nested too deeply for this thread's stack. Keep long chains in a list.");
    } else if (!written) {
      return new CacheException(
          "%s: writing it threw %s. Mend its serial form."
              .formatted(opening, failure.getClass().getName()),
          failure);
    }
    MismatchException reason = MismatchException.of(failure);
    return new CacheException(
        "%s, since it cannot be read back: %s. Mend its classes, or give the manager a class loader that finds them."
            .formatted(opening, reason.getMessage()),
        reason.getCause());
  }
}
