package dev.mayfly.internal.binary;

import dev.mayfly.internal.classes.ClassDescription;
import dev.mayfly.internal.classes.FieldDescription;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The state of reading one value. The {@link TypeReader}s call back into it for their parts. */
final class Decoder {
  /** In the table, what {@code readResolve} turned into null. Null itself is "not built yet". */
  private static final Object NULL = new Object();

  /** In the table, what lay in a discarded field and may be incomplete. */
  private static final Object LOST = new Object();

  final ByteReader in;
  final BinaryCodec codec;

  private final List<TypeReader> declared;
  private final int size;
  private @Nullable Object[] objects = new Object[16];
  private int count;
  private int depth;

  /** Each part takes a byte, so nested containers cannot all claim the bytes that are left. */
  private int partsLeft;

  private boolean sharesObjects;
  private boolean filterIsReady;
  private @Nullable HashedKeys keys;
  private @Nullable BitSet foreign;

  /** How many fields that this JVM's classes lack are being read, within each other. */
  private int discarding;

  private boolean missedSomething;

  Decoder(BinaryCodec codec, List<TypeReader> declared, ByteReader in) {
    this.codec = codec;
    this.declared = declared;
    this.in = in;
    size = in.remaining();
    partsLeft = size;
  }

  @Nullable Object readValue() throws Throwable {
    Object value = read();
    for (int links = in.readCount(); links > 0; links--) {
      link((int) in.readUnsigned(), in.readString(), in.readString(), numbered(in.readUnsigned()));
    }
    if (keys != null && sharesObjects) {
      keys.repair();
    }
    return value;
  }

  @Nullable Object read() throws Throwable {
    int code = (int) in.readUnsigned();
    if (code == Wire.STRING) {
      return add(in.readString());
    } else if (code == Wire.NULL) {
      return null;
    } else if (code == Wire.REFERENCE) {
      return readReference();
    }
    TypeReader reader =
        code >= Wire.FIRST_DESCRIPTOR
            ? declared.get(code - Wire.FIRST_DESCRIPTOR)
            : codec.readers.builtIn(code);
    return reader.read(this);
  }

  /** Reads the one part of something that has no number of its own. */
  @Nullable Object readPart() throws Throwable {
    codec.requireDepth(depth++);
    Object part = read();
    depth--;
    return part;
  }

  /** Numbers an object that has no parts. */
  Object add(Object object) {
    int number = nextNumber();
    objects[number] = object;
    return object;
  }

  /** Returns the number of the object whose parts come next. {@link #end} must follow. */
  int begin() {
    codec.requireDepth(++depth);
    return nextNumber();
  }

  /** Lets the object's own parts refer to it. */
  void exists(int number, Object object) {
    objects[number] = object;
  }

  @Nullable Object end(int number, @Nullable Object object) {
    objects[number] = object == null ? NULL : object;
    depth--;
    return object;
  }

  /**
   * Like {@link #end}, for what a hook returned: it may be the application's, and is never changed.
   */
  @Nullable Object endForeign(int number, @Nullable Object object) {
    if (foreign == null) {
      foreign = new BitSet();
    }
    foreign.set(number);
    return end(number, object);
  }

  int readPartCount() {
    int parts = in.readCount();
    partsLeft -= parts;
    if (partsLeft < 0) {
      throw MismatchException.damaged();
    }
    return parts;
  }

  /** Returns the keeper of this value's sets and maps whose keys run users' code. */
  HashedKeys keys() {
    if (keys == null) {
      keys = new HashedKeys(codec.cacheName, size);
    }
    return keys;
  }

  /** Whether some object has been reached twice, without which there is no cycle. */
  boolean sharesObjects() {
    return sharesObjects;
  }

  /** Must precede reading Java's serial form. All such parts of a value share one allowance. */
  void prepareFilter() {
    if (!filterIsReady) {
      codec.admission.expect(size);
      filterIsReady = true;
    }
  }

  /** Reads a field that this JVM's class lacks. Its own classes may be gone too. */
  void discard(Slot slot) throws Throwable {
    int first = count;
    boolean missedBefore = missedSomething;
    discarding++;
    slot.readBoxed(this);
    discarding--;
    if (missedSomething && !missedBefore) {
      for (int i = first; i < count; i++) {
        objects[i] = objects[i] instanceof String ? objects[i] : LOST;
      }
      missedSomething = false;
    }
  }

  /** Gives up on the value, or only on the field if that is being discarded. */
  @Nullable Object miss(MismatchException reason) {
    if (discarding == 0) {
      throw reason;
    }
    missedSomething = true;
    return null;
  }

  /**
   * Whether the parts that were just read may have gaps, so that nothing is to be built of them.
   */
  boolean hasGaps() {
    return missedSomething;
  }

  private @Nullable Object readReference() {
    Object object = numbered(in.readUnsigned());
    if (object instanceof String) {
      return object;
    } else if (object == LOST) {
      return miss(new MismatchException("it shares a part with a field that is gone", null));
    }
    sharesObjects = true;
    return object == NULL ? null : object;
  }

  private Object numbered(long number) {
    Object object = objects[Math.toIntExact(number)];
    if (object == null) {
      throw MismatchException.damaged();
    }
    return object;
  }

  private void link(int number, String owner, String name, Object target) {
    Object holder = numbered(number);
    sharesObjects = true;
    ClassDescription description = ClassDescription.of(holder.getClass());
    for (FieldDescription field : description.fields()) {
      if (field.name().equals(name) && field.declaringClass().getName().equals(owner)) {
        if (target == LOST || field.isTransient() || (foreign != null && foreign.get(number))) {
          throw MismatchException.damaged();
        }
        field.set(holder, target == NULL ? null : target);
      }
    }
  }

  private int nextNumber() {
    if (count == objects.length) {
      objects = Arrays.copyOf(objects, (count < 4_096 ? 4 : 2) * count);
    }
    return count++;
  }
}
