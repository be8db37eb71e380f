package dev.mayfly.internal.copy;

import dev.mayfly.internal.classes.ClassDescription;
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
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The Java serialization of one object alone. The objects that it writes become parts, which are
 * copied like any others: they need not be Serializable, and the rest of the graph may share them.
 */
final class SerialForm {
  private final byte[] bytes;

  /** The bytes name each class by its place here, which is most of the cost of reading saved. */
  private final Class<?>[] classes;

  /** How many placeholders precede the object. */
  private final int preamble;

  private record Placeholder(int part) implements Serializable {}

  private SerialForm(byte[] bytes, Class<?>[] classes, int preamble) {
    this.preamble = preamble;
    this.bytes = bytes;
    this.classes = classes;
  }

  /** Adds to {@code parts} what {@code value} writes, each after its own {@code writeReplace}. */
  static SerialForm of(Object value, List<Object> parts) {
    int before = parts.size();
    SerialForm form = write(List.of(), value, parts);
    if (parts.stream().noneMatch(part -> ClassDescription.of(part.getClass()).isLossyForm())) {
      return form;
    }
    // The stream shows an object only after its writeReplace. But it replaces each object once, so
    // those that are written first, one by one, can be told apart and taken as they are.
    parts.subList(before, parts.size()).clear();
    return write(withLossyHooks(value), value, parts);
  }

  private static SerialForm write(List<Object> preamble, Object value, List<Object> parts) {
    var bytes = new ByteArrayOutputStream();
    try (var out = new Output(bytes, parts)) {
      for (Object part : preamble) {
        out.writeObject(part);
        parts.set(parts.size() - 1, part);
      }
      out.atRoot = true;
      out.writeObject(value);
      out.flush();
      return new SerialForm(
          bytes.toByteArray(), out.classes.toArray(Class<?>[]::new), preamble.size());
    } catch (IOException e) {
      throw Handles.unchecked(e);
    }
  }

  /** Searches the fields of {@code holder}, and the collections, maps and arrays below it. */
  private static List<Object> withLossyHooks(Object holder) {
    List<Object> found = new ArrayList<>();
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    List<@Nullable Object> queue = new ArrayList<>(List.of(holder));
    ClassDescription.of(holder.getClass()).fields().forEach(field -> queue.add(field.get(holder)));
    for (int i = 0; i < queue.size(); i++) {
      Object next = queue.get(i);
      if (next == null || !seen.add(next)) {
        continue;
      }
      ClassDescription description = ClassDescription.of(next.getClass());
      if (description.hasLossyHooks()) {
        found.add(next);
      } else if (next instanceof Object[] array) {
        Collections.addAll(queue, array);
      } else if ((next instanceof Collection || next instanceof Map) && !description.isLazy()) {
        Collections.addAll(queue, ClassDescription.contentsOf(next));
      }
    }
    return found;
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
        for (int i = 0; i < form.preamble; i++) {
          in.readObject();
        }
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
    boolean atRoot;

    Output(OutputStream out, List<Object> parts) throws IOException {
      super(out);
      this.parts = parts;
      enableReplaceObject(true);
    }

    @Override
    protected Object replaceObject(Object object) {
      if (atRoot) {
        atRoot = false;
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
