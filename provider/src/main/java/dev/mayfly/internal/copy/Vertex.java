package dev.mayfly.internal.copy;

import dev.mayfly.internal.classes.FieldDescription;
import dev.mayfly.internal.classes.Kind;
import dev.mayfly.internal.copy.Tape.Slot;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An object of the graph that a {@link GraphRecorder} walks. */
final class Vertex {
  /** The vertex through which the walk came here, and this one's place among its parts. */
  final @Nullable Vertex parent;

  final int position;

  /** What the graph refers to, and what is copied in its place, as after {@code writeReplace}. */
  final Object original;

  final Object value;
  final Shape shape;

  /** How the value is copied, which is not its class's kind if its hooks proved to lose data. */
  Kind kind;

  boolean runsReadHooks;

  /** Those of the value's fields from which its first parts come. */
  List<FieldDescription> fields = List.of();

  /** Each of the first {@link #walked} is a vertex, or an object to share. */
  @Nullable Object[] parts = {};

  int walked;
  @Nullable SerialForm serialForm;

  /** Whether the copy starts with its transient fields cleared, as a deserialized object does. */
  boolean dropsTransients;

  /** How many of the vertices from the root to this one had their parts made up by a hook. */
  int hookDepth;

  // For Tarjan's algorithm.
  int index;
  int lowLink;
  boolean onStack;
  boolean onCycle;

  /** Where the copy is, from the step that allocates or builds it. */
  @Nullable Slot slot;

  Vertex(@Nullable Vertex parent, Object original, Object value, Shape shape) {
    this.parent = parent;
    this.original = original;
    this.value = value;
    this.shape = shape;
    position = parent == null ? 0 : parent.walked;
    kind = shape.kind;
  }

  /** Returns the field from which the part at {@code position} comes, if any. */
  @Nullable FieldDescription fieldAt(int position) {
    return position < fields.size() ? fields.get(position) : null;
  }

  /** Whether every part is shared, or has a copy that a step can refer to. */
  boolean partsExist(int count) {
    for (int i = 0; i < count; i++) {
      if (parts[i] instanceof Vertex part && part.slot == null) {
        return false;
      }
    }
    return true;
  }

  boolean hasCopiedPart() {
    for (Object part : parts) {
      if (part instanceof Vertex) {
        return true;
      }
    }
    return false;
  }

  /** Returns the children of this vertex's template. A part that has no copy yet is left out. */
  @Nullable Template @Nullable [] children() {
    @Nullable Template[] children = null;
    for (int i = 0; i < parts.length; i++) {
      Template child =
          parts[i] instanceof Vertex part
              ? (part.slot == null ? Template.NOTHING : part.slot)
              : (parts[i] instanceof Template given ? given : null);
      if (child != null) {
        if (children == null) {
          children = new Template[parts.length];
        }
        children[i] = child;
      }
    }
    return children;
  }

  FieldPath path() {
    List<Vertex> chain = new ArrayList<>();
    for (Vertex vertex = this; vertex != null; vertex = vertex.parent) {
      chain.add(vertex);
    }
    FieldPath path = FieldPath.root(chain.get(chain.size() - 1).original);
    for (int i = chain.size() - 2; i >= 0; i--) {
      Vertex vertex = chain.get(i);
      path = new FieldPath(path, chain.get(i + 1).labelOf(vertex), vertex.original);
    }
    return path;
  }

  private String labelOf(Vertex part) {
    FieldDescription field = fieldAt(part.position);
    return field != null
        ? "." + field.name()
        : FieldPath.label(shape.description, value, part.position, part.original);
  }
}
