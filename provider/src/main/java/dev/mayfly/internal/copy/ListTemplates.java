package dev.mayfly.internal.copy;

import java.util.ArrayList;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Shortcuts for the two commonest large values: an {@code ArrayList} of immutable objects, and one
 * of objects of a single class.
 */
final class ListTemplates {
  private ListTemplates() {}

  /** Returns null if no shortcut fits. */
  static @Nullable Template of(
      @Nullable Object[] elements, @Nullable Template @Nullable [] children) {
    if (children == null) {
      return new Shared(elements);
    }
    if (!(children[0] instanceof ObjectTemplate first)) {
      return null;
    }
    var prototypes = new Object[children.length];
    @Nullable Template @Nullable [] @Nullable [] grandchildren = null;
    for (int i = 0; i < children.length; i++) {
      if (!(children[i] instanceof ObjectTemplate element) || element.copier != first.copier) {
        return null;
      }
      prototypes[i] = element.prototype;
      if (element.children != null) {
        if (grandchildren == null) {
          grandchildren = new Template[children.length][];
        }
        grandchildren[i] = element.children;
      }
    }
    return new Uniform(first.copier, prototypes, grandchildren);
  }

  private static final class Shared extends Template {
    /** A list, not an array: from another {@code ArrayList}, the constructor copies only once. */
    private final ArrayList<@Nullable Object> prototype;

    Shared(@Nullable Object[] elements) {
      prototype = new ArrayList<>(Arrays.asList(elements));
    }

    @Override
    Object create(@Nullable Object[] slots) {
      return new ArrayList<>(prototype);
    }
  }

  private static final class Uniform extends Template {
    private final FieldCopier copier;
    private final Object[] prototypes;
    private final @Nullable Template @Nullable [] @Nullable [] children;

    Uniform(
        FieldCopier copier,
        Object[] prototypes,
        @Nullable Template @Nullable [] @Nullable [] children) {
      this.copier = copier;
      this.prototypes = prototypes;
      this.children = children;
    }

    @Override
    Object create(@Nullable Object[] slots) {
      return copier.createAll(prototypes, children, slots);
    }
  }
}
