package dev.mayfly.internal.classes;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sees one level into an object, even one closed to reflection, by starting to serialize it. */
final class Peek extends ObjectOutputStream {
  private final List<Object> objects = new ArrayList<>();
  private final List<Class<?>> classes = new ArrayList<>();

  private Peek() throws IOException {
    super(OutputStream.nullOutputStream());
    enableReplaceObject(true);
  }

  /** Returns what one of the JDK's wrappers shows, after that object's own {@code writeReplace}. */
  static Object backingOf(Object wrapper) {
    return into(wrapper).objects.get(1);
  }

  /** Returns the enum of an empty {@code EnumMap} or {@code EnumSet}. */
  static Class<?> enumOf(Object container) {
    return into(container).classes.stream().filter(Class::isEnum).findFirst().orElseThrow();
  }

  private static Peek into(Object value) {
    try (var peek = new Peek()) {
      peek.writeObject(value);
      return peek;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  protected void writeClassDescriptor(ObjectStreamClass descriptor) {
    classes.add(descriptor.forClass());
  }

  @Override
  protected @Nullable Object replaceObject(Object object) {
    objects.add(object);
    return objects.size() == 1 ? object : null;
  }
}
