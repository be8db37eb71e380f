package dev.mayfly.internal.binary;

import dev.mayfly.internal.classes.ClassDescription;
import dev.mayfly.internal.classes.Handles;
import dev.mayfly.internal.classes.Kind;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One object that writes its own serial form. Java serialization runs its hooks, but each object
 * that they write is handed back to this codec. So the parts need not be Serializable, and stay
 * shared with the rest of the value.
 *
 * <pre>
 * shell = *(true item) false count bytes
 * </pre>
 */
final class Shell {
  private Shell() {}

  /** Stands for an item in the serialized bytes. Its name and form are stored. */
  private record Part(int index) implements Serializable {}

  static void write(Encoder encoder, Object value) throws Throwable {
    encoder.out.writeByte(Wire.SHELL);
    encoder.requireReadBack();
    encoder.writeParts(value, false, Shell::writeParts);
  }

  private static void writeParts(Encoder encoder, Object value) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var out = new Output(bytes, encoder)) {
      out.writeObject(value);
    }
    encoder.out.writeBoolean(false);
    encoder.out.writeBytes(bytes.toByteArray());
  }

  static @Nullable Object read(Decoder decoder) throws Throwable {
    int number = decoder.begin();
    List<@Nullable Object> parts = new ArrayList<>();
    while (decoder.in.readBoolean()) {
      parts.add(decoder.read());
    }
    byte[] bytes = decoder.in.readBytes();
    if (decoder.hasGaps()) {
      return decoder.end(number, null);
    }
    decoder.prepareFilter();
    try (var in = new Input(bytes, parts, decoder.codec)) {
      return decoder.endForeign(number, in.readObject());
    } catch (IOException | ClassNotFoundException e) {
      Refusal.rethrowFrom(e);
      return decoder.end(number, decoder.miss(MismatchException.of(e)));
    }
  }

  /**
   * The JDK's values are shorter there, and its private helpers often refer back to their owner.
   */
  private static boolean staysInStream(Class<?> type) {
    if (type.isArray()) {
      return type.getComponentType() == StackTraceElement.class;
    }
    ClassDescription description = ClassDescription.of(type);
    return type.getName().startsWith("java.")
        && description.isSerializable()
        && (description.kind() == Kind.VALUE
            || (description.kind() == Kind.SERIAL_FORM && !Modifier.isPublic(type.getModifiers())));
  }

  private static final class Output extends ObjectOutputStream {
    private final Encoder encoder;
    private boolean begun;
    private int parts;

    Output(OutputStream out, Encoder encoder) throws IOException {
      super(out);
      this.encoder = encoder;
      enableReplaceObject(true);
    }

    @Override
    protected @Nullable Object replaceObject(@Nullable Object object) {
      if (!begun || object == null || staysInStream(object.getClass())) {
        begun = true;
        return object;
      }
      try {
        encoder.out.writeBoolean(true);
        encoder.write(object);
      } catch (Throwable e) {
        throw Handles.unchecked(e);
      }
      return new Part(parts++);
    }
  }

  private static final class Input extends ObjectInputStream {
    private final List<@Nullable Object> parts;
    private final ClassLoader loader;

    Input(byte[] bytes, List<@Nullable Object> parts, BinaryCodec codec) throws IOException {
      super(new ByteArrayInputStream(bytes));
      this.parts = parts;
      loader = codec.loader;
      enableResolveObject(true);
      ObjectInputFilter merged = ObjectInputFilter.merge(codec.admission, getObjectInputFilter());
      setObjectInputFilter(
          info ->
              info.serialClass() == Part.class
                  ? ObjectInputFilter.Status.ALLOWED
                  : merged.checkInput(info));
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass description)
        throws IOException, ClassNotFoundException {
      try {
        return description.getName().equals(Part.class.getName())
            ? Part.class
            : Class.forName(description.getName(), false, loader);
      } catch (ClassNotFoundException e) {
        return super.resolveClass(description); // Finds primitive types.
      }
    }

    @Override
    protected @Nullable Object resolveObject(Object object) {
      return object instanceof Part part ? parts.get(part.index()) : object;
    }
  }
}
