package dev.mayfly.internal.copy;

import org.jspecify.annotations.Nullable;

/** Copies a plain object or a record from a private prototype, which holds its shared parts. */
final class ObjectTemplate extends Template {
  private final FieldCopier copier;
  final Object prototype;
  private final @Nullable Template @Nullable [] children;

  ObjectTemplate(FieldCopier copier, Object original, @Nullable Template @Nullable [] children) {
    this.copier = copier;
    this.children = children;
    prototype = copier.prototypeOf(original, children);
  }

  @Override
  Object create(@Nullable Object[] slots) {
    return copier.create(prototype, children, slots);
  }

  /** Returns a template that sets the fields of an object that {@code target} gives. */
  Template filling(Template target) {
    return new Template() {
      @Override
      @Nullable Object create(@Nullable Object[] slots) {
        copier.fill(target.create(slots), prototype, children, slots);
        return null;
      }
    };
  }
}
