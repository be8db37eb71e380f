package dev.mayfly.internal.copy;

import dev.mayfly.internal.classes.Kind;
import org.jspecify.annotations.Nullable;

/**
 * Records the usual value, a tree of simple objects, as a tree of templates. It gives up on
 * anything else, which is left to a {@link GraphRecorder}.
 */
final class TreeRecorder {
  /*
   * Giving up is always safe, so the checks for a tree can be cheap and may err on that side.
   * RandomGraphTest sends values down both routes.
   */

  /** Recording and reading recurse, and must fit on the stack of any thread. */
  private static final int MAX_DEPTH = 48;

  /** Immutable objects may be met many times over, so there has to be another end to the walk. */
  private static final int MAX_PARTS = 1 << 20;

  private final Shapes shapes;
  private final IdentityFilter seen = new IdentityFilter();
  private int depth;
  private int partsMet;
  private boolean gaveUp;
  private boolean runsUserCode;

  TreeRecorder(Shapes shapes) {
    this.shapes = shapes;
  }

  boolean gaveUp() {
    return gaveUp;
  }

  /** Whether a read will call a record's constructor or a key's {@code hashCode}. */
  boolean runsUserCode() {
    return runsUserCode;
  }

  /** Returns null for a value that is shared, and anything at all once it has given up. */
  @Nullable Template record(@Nullable Object value) {
    if (value == null || Shapes.isScalar(value)) {
      return null;
    }
    Shape shape = shapes.of(value);
    return shape.shared ? null : record(value, shape);
  }

  @Nullable Template record(Object value, Shape shape) {
    if (shape.isShared(value)) {
      return null;
    }
    gaveUp |= !shape.simple || depth == MAX_DEPTH || partsMet++ > MAX_PARTS;
    if (gaveUp) {
      return null;
    }
    depth++;
    Template template =
        switch (shape.kind) {
          case PLAIN, RECORD -> recordFields(value, shape);
          case ARRAY, CONTAINER -> recordParts(value, shape);
          default -> new Template.Clone(shape.description, value);
        };
    depth--;
    if (template != null && !seen.add(value)) {
      gaveUp = true;
    }
    return template;
  }

  private @Nullable Template recordFields(Object value, Shape shape) {
    FieldCopier copier = shape.fieldCopier();
    @Nullable Template[] children = copier.recordParts(value, this);
    if (gaveUp || (children == null && shape.hasFixedParts)) {
      return null;
    }
    runsUserCode |= shape.kind == Kind.RECORD;
    return new ObjectTemplate(copier, value, children);
  }

  private @Nullable Template recordParts(Object value, Shape shape) {
    @Nullable Object[] parts = shape.split(value);
    partsMet += parts.length;
    @Nullable Template[] children = null;
    // Neighbours mostly have one class, which is then looked up once.
    Shape last = shape;
    for (int i = 0; i < parts.length && !gaveUp; i++) {
      Object part = parts[i];
      if (part == null || Shapes.isScalar(part)) {
        continue;
      } else if (part.getClass() != last.description.type() || part instanceof Class) {
        last = shapes.of(part);
      }
      Template child = last.shared ? null : record(part, last);
      if (child != null) {
        if (children == null) {
          children = new Template[parts.length];
        }
        children[i] = child;
        runsUserCode |= shape.keyed && shape.description.container().isKey(i);
      }
    }
    return gaveUp || (children == null && shape.hasFixedParts)
        ? null
        : shape.template(parts, children);
  }
}
