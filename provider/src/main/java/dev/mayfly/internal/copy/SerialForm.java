package dev.mayfly.internal.copy;

import dev.mayfly.internal.classes.FieldDescription;
import dev.mayfly.internal.classes.Handles;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The Java serialization of one object alone. The objects that it writes become parts, which are
 * copied like any others: they need not be Serializable, and the rest of the graph may share them.
 */
final class SerialForm {
  private final byte[] bytes;

  /** The bytes name each class by its place here, which is most of the cost of reading saved. */
  private final Class<?>[] classes;

  private record Placeholder(int part) implements Serializable {}

  private SerialForm(byte[] bytes, Class<?>[] classes) {
    this.bytes = bytes;
    this.classes = classes;
  }

  /** Adds to {@code parts} what {@code value} writes, each after its own {@code writeReplace}. */
  static SerialForm of(Object value, List<Object> parts) {
    var bytes = new ByteArrayOutputStream();
    try (var out = new Output(bytes, parts)) {
      out.writeObject(value);
      out.flush();
      return new SerialForm(bytes.toByteArray(), out.classes.toArray(Class<?>[]::new));
    } catch (IOException e) {
      throw Handles.unchecked(e);
    }
  }

  /**
   * Returns what reads this form. Its parts are first the values of {@code fields}, which
   * serialization leaves out, and then those that were written.
   */
  PartsTemplate.Builder builder(List<FieldDescription> fields, boolean setsFields) {
    return new Reader(this, fields, setsFields);
  }

  private record Reader(SerialForm form, List<FieldDescription> fields, boolean setsFields)
      implements PartsTemplate.Builder {
    @Override
    public @Nullable Object build(@Nullable Object[] parts) {
      try (var in = form.new Input(parts, fields.size())) {
        Object copy = in.readObject();
        for (int i = 0; setsFields && i < fields.size(); i++) {
          fields.get(i).set(copy, parts[i]);
        }
        return copy;
      } catch (IOException | ClassNotFoundException e) {
        throw Handles.unchecked(e);
      }
    }
  }

  private static final class Output extends ObjectOutputStream {
    final List<Class<?>> classes = new ArrayList<>();
    private final List<Object> parts;
    private boolean pastRoot;

    Output(OutputStream out, List<Object> parts) throws IOException {
      super(out);
      this.parts = parts;
      enableReplaceObject(true);
    }

    @Override
    protected Object replaceObject(Object object) {
      if (!pastRoot) {
        pastRoot = true;
        return object;
      }
      parts.add(object);
      return new Placeholder(parts.size() - 1);
    }

    @Override
    protected void writeClassDescriptor(ObjectStreamClass descriptor) throws IOException {
      writeInt(classes.size());
      classes.add(descriptor.forClass());
    }
  }

  private final class Input extends ObjectInputStream {
    private final @Nullable Object[] parts;
    private final int firstWritten;

    Input(@Nullable Object[] parts, int firstWritten) throws IOException {
      super(new ByteArrayInputStream(bytes));
      this.parts = parts;
      this.firstWritten = firstWritten;
      enableResolveObject(true);
    }

    @Override
    protected @Nullable Object resolveObject(Object object) {
      return object instanceof Placeholder placeholder
          ? parts[firstWritten + placeholder.part()]
          : object;
    }

    @Override
    protected ObjectStreamClass readClassDescriptor() throws IOException {
      return ObjectStreamClass.lookupAny(classes[readInt()]);
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass descriptor) {
      return descriptor.forClass();
    }
  }
}
