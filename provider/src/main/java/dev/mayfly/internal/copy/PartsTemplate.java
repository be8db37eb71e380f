package dev.mayfly.internal.copy;

import dev.mayfly.internal.classes.Metadata;
import org.jspecify.annotations.Nullable;

/** Builds an object from an array of its parts: a container, an array, a serial form. */
final class PartsTemplate extends Template {
  interface Builder {
    /** Neither changes nor keeps the array. */
    @Nullable Object build(@Nullable Object[] parts);
  }

  /** One that serves all the instances of a class. */
  interface ClassBuilder extends Builder, Metadata {}

  private final Builder builder;
  private final @Nullable Object[] shared;
  private final @Nullable Template @Nullable [] children;

  /** Takes over {@code parts}, and forgets those of them that have a child. */
  PartsTemplate(
      Builder builder, @Nullable Object[] parts, @Nullable Template @Nullable [] children) {
    this.builder = builder;
    this.children = children;
    for (int i = 0; children != null && i < children.length; i++) {
      if (children[i] != null) {
        parts[i] = null;
      }
    }
    shared = parts;
  }

  @Override
  @Nullable Object create(@Nullable Object[] slots) {
    return builder.build(parts(slots));
  }

  @Nullable Object[] parts(@Nullable Object[] slots) {
    if (children == null) {
      return shared;
    }
    @Nullable Object[] parts = new Object[shared.length];
    for (int i = 0; i < parts.length; i++) {
      Template child = children[i];
      parts[i] = child == null ? shared[i] : child.create(slots);
    }
    return parts;
  }
}
