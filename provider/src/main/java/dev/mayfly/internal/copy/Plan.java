package dev.mayfly.internal.copy;

import dev.mayfly.internal.classes.ClassDescription;
import dev.mayfly.internal.classes.FieldDescription;
import dev.mayfly.internal.classes.Kind;
import dev.mayfly.internal.copy.Uncopyable.Reason;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Records one value that is no simple tree, and after each obstacle tries a way around it. */
final class Plan {
  /*
   * Each new attempt follows a decision about one more field or class, so there are few. Starting
   * over is far simpler than undoing half a walk, and most values need only one attempt.
   */

  /** Whether the caller would keep the value by reference, rather than have a lesser copy. */
  final boolean lenient;

  private final Shapes shapes;

  // What becomes of the transient fields that hold something that cannot be copied.
  private final Set<FieldDescription> cleared = new HashSet<>();
  private final Set<FieldDescription> shared = new HashSet<>();
  private final Set<FieldDescription> dropped = new HashSet<>();

  /** Classes whose hooks gave a copy that is unequal to its original. */
  private final Set<ClassDescription> distrusted = new HashSet<>();

  /** Classes whose hooks give no copy at all. */
  private final Set<ClassDescription> unhooked = new HashSet<>();

  private boolean refillsKeys;

  Plan(Shapes shapes, boolean lenient) {
    this.shapes = shapes;
    this.lenient = lenient;
  }

  /** Returns the stored form: a {@link Tape} that has been played once, or an object to share. */
  Object record(Object value) throws Uncopyable {
    Trial first = attempt(value);
    distrusted.addAll(first.unequal());
    try {
      while (!distrusted.isEmpty()) {
        // Hooks stay in charge unless the fields do better. Neither can if a part has no equals.
        Trial next = attempt(value);
        if (!distrusted.removeAll(next.unequal())) {
          return next.stored();
        }
      }
    } catch (Uncopyable e) {
      // The fields hold something that only the hooks can cope with.
    }
    return first.stored();
  }

  private Trial attempt(Object value) throws Uncopyable {
    while (true) {
      try {
        var writer = new TapeWriter(refillsKeys);
        Object root = new GraphRecorder(shapes, this, writer).record(value);
        if (root == null) {
          throw new Uncopyable(new Vertex(null, value, value, shapes.of(value)), Reason.LOSES_DATA);
        }
        return root instanceof Vertex vertex ? Trial.of(writer, vertex) : new Trial(root, Set.of());
      } catch (Uncopyable obstacle) {
        if (!avoid(obstacle)) {
          throw obstacle;
        }
      }
    }
  }

  /** Returns whether another attempt may do better. */
  private boolean avoid(Uncopyable obstacle) {
    if (obstacle.reason == Reason.LOSES_KEYS && !refillsKeys) {
      refillsKeys = true;
      return true;
    }
    if (obstacle.getCause() instanceof ClassCastException && unhookParts(obstacle.culprit)) {
      return true; // A writeReplace gave something that does not fit the field, as Gson's does.
    } else if (obstacle.reason == Reason.CYCLE && lenient && unhook(obstacle.culprit)) {
      return true;
    }
    Vertex part = transientAbove(obstacle.culprit);
    Vertex holder = part == null ? null : part.parent;
    FieldDescription field = part == null || holder == null ? null : holder.fieldAt(part.position);
    if (holder == null || field == null || obstacle.reason == Reason.FOREIGN_CLASS) {
      return false;
    } else if (obstacle.reason == Reason.LIVE_VIEW && !field.isFinal()) {
      return cleared.add(field); // A map's remembered keySet, which it makes again on demand.
    }
    // A readObject expects to find transient fields empty, and a view would show the original.
    boolean shares =
        lenient && !holder.shape.description.hasReadObject() && obstacle.reason != Reason.LIVE_VIEW;
    return (shares ? shared : dropped).add(field);
  }

  private boolean unhookParts(Vertex holder) {
    boolean any = false;
    for (Object part : holder.parts) {
      any |= part instanceof Vertex vertex && vertex.value != vertex.original && unhook(vertex);
    }
    return any;
  }

  private boolean unhook(Vertex vertex) {
    ClassDescription description = ClassDescription.of(vertex.original.getClass());
    return description.isOpen() && description.kind() != Kind.NOT_DATA && unhooked.add(description);
  }

  /** Returns the nearest of a vertex and its ancestors that a transient field holds. */
  static @Nullable Vertex transientAbove(Vertex vertex) {
    for (Vertex part = vertex; part.parent != null; part = part.parent) {
      FieldDescription field = part.parent.fieldAt(part.position);
      if (field != null && field.isTransient()) {
        return part;
      }
    }
    return null;
  }

  boolean clears(FieldDescription field) {
    return cleared.contains(field);
  }

  boolean shares(FieldDescription field) {
    return shared.contains(field);
  }

  /** All go together, since one may say that another is set. */
  boolean dropsTransientsOf(List<FieldDescription> fields) {
    return !dropped.isEmpty() && fields.stream().anyMatch(dropped::contains);
  }

  boolean ignoresHooksOf(ClassDescription description) {
    return distrusted.contains(description) || unhooked.contains(description);
  }
}
