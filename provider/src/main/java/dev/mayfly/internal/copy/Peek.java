package dev.mayfly.internal.copy;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sees one level into an object, even one closed to reflection, by starting to serialize it. */
final class Peek extends ObjectOutputStream {
  private final List<Object> seen = new ArrayList<>();

  private Peek() throws IOException {
    super(OutputStream.nullOutputStream());
    enableReplaceObject(true);
  }

  /** Returns the objects that serialization writes for {@code value}, without their own parts. */
  static List<Object> partsOf(Object value) {
    try (var peek = new Peek()) {
      peek.writeObject(value);
      return peek.seen.stream().skip(1).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  protected @Nullable Object replaceObject(Object object) {
    seen.add(object);
    return seen.size() == 1 ? object : null;
  }
}
