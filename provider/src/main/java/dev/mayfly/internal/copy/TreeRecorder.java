package dev.mayfly.internal.copy;

import dev.mayfly.internal.classes.ClassDescription;
import dev.mayfly.internal.classes.Kind;
import java.util.ArrayList;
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
  private static final int MAX_DEPTH = 24;

  /** Immutable objects may be met many times over, so there has to be another end to the walk. */
  private static final int MAX_PARTS = 1 << 20;

  private final Shapes shapes;
  private final IdentityFilter seen;
  private int depth;
  private int partsMet;
  private boolean gaveUp;

  /** Whether a read will call a hook, a record's constructor or a key's {@code hashCode}. */
  private boolean runsUserCode;

  private TreeRecorder(Shapes shapes) {
    this.shapes = shapes;
    seen = new IdentityFilter(shapes.recentTreeSize());
  }

  /** Returns the stored form of a value with that shape, or null if it is no simple tree. */
  static @Nullable Object record(Object value, Shape shape, Shapes shapes) {
    var recorder = new TreeRecorder(shapes);
    try {
      Template template = recorder.record(value, shape);
      shapes.noteTreeSize(recorder.seen.size());
      if (recorder.gaveUp) {
        return null;
      } else if (template == null) {
        return value;
      }
      return recorder.runsUserCode && template.create(Template.NO_SLOTS) == null ? null : template;
    } catch (RuntimeException | StackOverflowError e) {
      return null; // The other route meets the same failure, and knows where it is.
    }
  }

  /** Returns null for a value that is shared, and anything at all once it has given up. */
  @Nullable Template record(@Nullable Object value) {
    if (value == null || Shapes.isScalar(value)) {
      return null;
    }
    Shape shape = shapes.of(value);
    return shape.shared ? null : record(value, shape);
  }

  private @Nullable Template record(Object value, Shape shape) {
    if (shape.isShared(value)) {
      return null;
    }
    boolean sharedIfContentsAre = shape.description.isImmutableCollection() && !shape.foreign;
    gaveUp |=
        !(shape.simple || sharedIfContentsAre) || depth == MAX_DEPTH || partsMet++ > MAX_PARTS;
    if (gaveUp) {
      return null;
    }
    depth++;
    Template template =
        sharedIfContentsAre
            ? requireSharedContents(value)
            : switch (shape.kind) {
              case PLAIN, RECORD -> recordFields(value, shape);
              case ARRAY, CONTAINER -> recordParts(value, shape);
              default -> new Template.Clone(shape.description, value);
            };
    depth--;
    if (template != null) {
      copied(value);
    }
    return template;
  }

  /** Notes that a value has a template. A tree has none twice. */
  void copied(Object value) {
    gaveUp = gaveUp || !seen.add(value);
  }

  private @Nullable Template requireSharedContents(Object collection) {
    @Nullable Object[] contents = ClassDescription.contentsOf(collection);
    partsMet += contents.length;
    for (int i = 0; i < contents.length && !gaveUp; i++) {
      if (record(contents[i]) != null) {
        gaveUp = true;
      }
    }
    return null;
  }

  private @Nullable Template recordFields(Object value, Shape shape) {
    FieldCopier copier = shape.fieldCopier();
    @Nullable Template[] children = copier.recordParts(value, this);
    if (gaveUp || (children == null && shape.hasFixedParts)) {
      return null;
    }
    runsUserCode |= shape.kind == Kind.RECORD || shape.hasReadHooks;
    var template = new ObjectTemplate(copier, value, children);
    return shape.hasReadHooks ? new Template.Finish(shape.description, template) : template;
  }

  private @Nullable Template recordParts(Object value, Shape shape) {
    @Nullable Object[] parts = shape.split(value);
    partsMet += parts.length;
    Shape element = commonShape(parts);
    if (element != null && element.shared) {
      return shape.hasFixedParts ? null : shape.template(parts, null);
    } else if (element != null && shape.type == ArrayList.class && element.isSimpleObject()) {
      runsUserCode |= element.kind == Kind.RECORD;
      return element.fieldCopier().recordAll(parts, this);
    }
    @Nullable Template[] children = null;
    for (int i = 0; i < parts.length && !gaveUp; i++) {
      Template child = record(parts[i]);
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

  /** Returns the shape of the parts, if there are some and all have the same. */
  private @Nullable Shape commonShape(@Nullable Object[] parts) {
    Object first = parts.length == 0 ? null : parts[0];
    if (first == null || first instanceof Class) {
      return null;
    }
    Class<?> type = first.getClass();
    for (Object part : parts) {
      if (part == null || part.getClass() != type) {
        return null;
      }
    }
    return shapes.of(first);
  }
}
