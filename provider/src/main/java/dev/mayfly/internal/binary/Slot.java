package dev.mayfly.internal.binary;

import static java.lang.invoke.MethodType.methodType;

import dev.mayfly.internal.classes.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a field or an array's element holds, and how that is written. The order is stored. */
@SuppressWarnings("ImmutableEnumChecker") // Method handles are immutable.
enum Slot {
  REFERENCE(Object.class, "", Object.class),
  BOOLEAN(boolean.class, "Boolean", boolean.class),
  BYTE(byte.class, "Signed", long.class),
  CHAR(char.class, "Unsigned", long.class),
  SHORT(short.class, "Signed", long.class),
  INT(int.class, "Signed", long.class),
  LONG(long.class, "Signed", long.class),
  FLOAT(float.class, "Float", float.class),
  DOUBLE(double.class, "Double", double.class);

  final Class<?> type;

  /** Has the type {@code (Encoder, type) void}. */
  final MethodHandle writer;

  /** Has the type {@code (Decoder) type}. */
  final MethodHandle reader;

  private final MethodHandle boxingReader;

  /** A primitive goes through the methods {@code write<Form>} and {@code read<Form>}. */
  Slot(Class<?> type, String form, Class<?> carrier) {
    this.type = type;
    try {
      MethodHandles.Lookup lookup = MethodHandles.lookup();
      Class<?> target = type.isPrimitive() ? ByteWriter.class : Encoder.class;
      Class<?> source = type.isPrimitive() ? ByteReader.class : Decoder.class;
      MethodHandle write =
          lookup.findVirtual(target, "write" + form, methodType(void.class, carrier));
      MethodHandle read = lookup.findVirtual(source, "read" + form, methodType(carrier));
      if (type.isPrimitive()) {
        write =
            MethodHandles.filterArguments(
                write, 0, lookup.findGetter(Encoder.class, "out", target));
        read =
            MethodHandles.filterArguments(read, 0, lookup.findGetter(Decoder.class, "in", source));
      }
      writer = write.asType(methodType(void.class, Encoder.class, type));
      reader = MethodHandles.explicitCastArguments(read, methodType(type, Decoder.class));
      boxingReader = reader.asType(methodType(Object.class, Decoder.class));
    } catch (ReflectiveOperationException e) {
      throw Handles.unchecked(e);
    }
  }

  static Slot of(Class<?> type) {
    return Stream.of(values()).filter(slot -> slot.type == type).findFirst().orElse(REFERENCE);
  }

  @Nullable Object readBoxed(Decoder decoder) throws Throwable {
    return (Object) boxingReader.invokeExact(decoder);
  }
}
