package dev.mayfly.internal.binary;

import static java.util.Objects.requireNonNull;

import dev.mayfly.internal.classes.ClassDescription;
import dev.mayfly.internal.classes.FieldDescription;
import dev.mayfly.internal.classes.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The state of writing one value. The {@link TypeWriter}s call back into it for their parts. */
final class Encoder {
  final ByteWriter out;

  private final BinaryCodec codec;
  private final Declarations declarations;
  private final Numbering numbering = new Numbering();
  private final List<Link> links = new ArrayList<>();

  /**
   * The numbers of the objects that are being written, outermost first. One that a reader can make
   * only after its parts, such as a record, is there as its complement.
   */
  private int[] open = new int[8];

  private int depth;
  private @Nullable Object innermost;
  private boolean needsReadBack;

  private record Link(int holder, FieldDescription field, int target) {}

  Encoder(BinaryCodec codec, Declarations declarations, ByteWriter out) {
    this.codec = codec;
    this.declarations = declarations;
    this.out = out;
  }

  /** Returns whether only reading the value back can show that it is readable. */
  boolean writeValue(@Nullable Object value) throws Throwable {
    write(value);
    out.writeUnsigned(links.size());
    for (Link link : links) {
      out.writeUnsigned(link.holder());
      out.writeString(link.field().declaringClass().getName());
      out.writeString(link.field().name());
      out.writeUnsigned(link.target());
    }
    return needsReadBack;
  }

  void write(@Nullable Object part) throws Throwable {
    if (part == null) {
      out.writeByte(Wire.NULL);
    } else if (part instanceof String text) {
      writeString(text);
    } else {
      codec.writers.of(part.getClass()).write(this, part);
    }
  }

  void writeString(String text) {
    int number = numbering.meetString(text);
    if (number == Numbering.NEW) {
      out.writeByte(Wire.STRING);
      out.writeString(text);
    } else {
      out.writeByte(Wire.REFERENCE);
      out.writeUnsigned(number);
    }
  }

  void writeCode(Declared type) {
    out.writeUnsigned(declarations.codeOf(type));
    needsReadBack |= !type.proven;
  }

  /** Says that reading this value runs code that may fail on it. */
  void requireReadBack() {
    needsReadBack = true;
  }

  /** Gives the object a number, or returns false after writing a reference to the one it has. */
  boolean isNew(Object object) {
    int number = numbering.meet(object);
    if (number != Numbering.NEW) {
      writeReference(object, number);
    }
    return number == Numbering.NEW;
  }

  /** Numbers an object that is written a second time, as a constant's contents are. */
  void numberAgain() {
    numbering.skip();
  }

  /**
   * Writes the parts of the object that was numbered last.
   *
   * @param exists whether a reader has the object while it reads the parts
   */
  void writeParts(Object object, boolean exists, TypeWriter parts) throws Throwable {
    codec.requireDepth(depth + 1);
    if (depth == open.length) {
      open = Arrays.copyOf(open, 2 * depth);
    }
    open[depth++] = exists ? numbering.last() : ~numbering.last();
    Object outer = innermost;
    innermost = object;
    try {
      parts.write(this, object);
    } catch (UnencodableException e) {
      e.within(object);
      throw e;
    }
    innermost = outer;
    depth--;
  }

  /** Says that a reader has the innermost object from here on. */
  void nowExists() {
    open[depth - 1] = ~open[depth - 1];
  }

  private void writeReference(Object target, int number) {
    for (int i = 0; i < depth; i++) {
      if (open[i] == ~number) {
        linkLater(target, number);
        return;
      }
    }
    out.writeByte(Wire.REFERENCE);
    out.writeUnsigned(number);
  }

  /**
   * Leaves null where a cycle returns to what is not built yet, for the reader to set at the end.
   */
  @SuppressWarnings("ReferenceEquality")
  private void linkLater(Object target, int number) {
    Object holder = requireNonNull(innermost);
    ClassDescription description = ClassDescription.of(holder.getClass());
    if (description.kind() != Kind.PLAIN || description.hasReadHooks() || open[depth - 1] < 0) {
      throw new UnencodableException(
          target,
          "is in a cycle that returns to it before it can be built",
          survivesSerialization(target));
    }
    for (FieldDescription field : description.fields()) {
      if (!field.isTransient() && field.get(holder) == target) {
        links.add(new Link(open[depth - 1], field, number));
      }
    }
    out.writeByte(Wire.NULL);
    needsReadBack = true;
  }

  /** Where a cycle returns to these, serialization leaves null or their serial proxy. */
  private static boolean survivesSerialization(Object target) {
    Class<?> type = target.getClass();
    return !type.isRecord()
        && !type.getName().startsWith("java.util.ImmutableCollections")
        && !ClassDescription.of(type).hasWriteReplace();
  }
}
