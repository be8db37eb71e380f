package dev.mayfly.internal.copy;

import java.util.ArrayList;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A shortcut for an {@code ArrayList} of immutable objects. */
final class SharedListTemplate extends Template {
  /** A list, not an array: from another {@code ArrayList}, the constructor copies only once. */
  private final ArrayList<@Nullable Object> prototype;

  SharedListTemplate(@Nullable Object[] elements) {
    prototype = new ArrayList<>(Arrays.asList(elements));
  }

  @Override
  Object create(@Nullable Object[] slots) {
    return new ArrayList<>(prototype);
  }
}
