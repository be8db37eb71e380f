package dev.mayfly.internal.copy;

import dev.mayfly.internal.classes.ClassDescription;
import dev.mayfly.internal.classes.FieldDescription;
import dev.mayfly.internal.classes.Kind;
import dev.mayfly.internal.copy.Uncopyable.Reason;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Walks one value of any shape, and has a {@link TapeWriter} write the steps that rebuild it. */
final class GraphRecorder {
  /*
   * This is Tarjan's algorithm for strongly connected components. It yields each component after
   * all that the component refers to, which is the order to build them in. The walk's stack is the
   * chain of parents, on the heap, so that depth is no limit.
   */

  /** Hooks can make up objects without end. Java serialization runs out of stack far sooner. */
  private static final int MAX_HOOK_DEPTH = 10_000;

  private final Shapes shapes;
  private final Plan plan;
  private final TapeWriter writer;

  /** For each object met: its vertex, or what to share in its place. */
  private final IdentityHashMap<Object, @Nullable Object> met = new IdentityHashMap<>();

  /** Vertices that have been walked, but whose component is not complete. */
  private final List<Vertex> unsettled = new ArrayList<>();

  private int vertices;

  GraphRecorder(Shapes shapes, Plan plan, TapeWriter writer) {
    this.shapes = shapes;
    this.plan = plan;
    this.writer = writer;
  }

  /** Returns the vertex of {@code root}, or else what to share in its place. */
  @Nullable Object record(Object root) throws Uncopyable {
    Object result = meet(null, root);
    Vertex current = result instanceof Vertex first ? first : null;
    while (current != null) {
      if (current.walked < current.parts.length) {
        int known = vertices;
        result = meet(current, current.parts[current.walked]);
        if (vertices > known) {
          current = (Vertex) result;
          continue;
        }
      } else {
        result = leave(current);
        current = current.parent;
      }
      if (current != null) {
        accept(current, result);
      }
    }
    return result;
  }

  private static void accept(Vertex holder, @Nullable Object part) {
    if (part instanceof Vertex vertex && vertex.onStack) {
      holder.lowLink = Math.min(holder.lowLink, vertex.lowLink);
      holder.onCycle = true;
    }
    // A field's own value is in the prototype, and any other needs a template.
    boolean exchanged = !(part instanceof Vertex) && part != holder.parts[holder.walked];
    holder.parts[holder.walked++] = exchanged ? TapeWriter.constant(part) : part;
  }

  private @Nullable Object meet(@Nullable Vertex holder, @Nullable Object original)
      throws Uncopyable {
    if (original == null || Shapes.isScalar(original)) {
      return original;
    }
    FieldDescription field = holder == null ? null : holder.fieldAt(holder.walked);
    if (holder != null && field != null && field.isTransient()) {
      if (holder.dropsTransients || plan.clears(field)) {
        return null;
      } else if (plan.shares(field)) {
        return original;
      }
    }
    Shape shape = shapeOf(original);
    if (shape.isShared(original)) {
      return original;
    }
    Object earlier = met.get(original);
    if (earlier != null || met.containsKey(original)) {
      return earlier;
    }
    if (shape.description.isImmutableCollection()
        && TreeRecorder.record(original, shape, shapes) == original) {
      met.put(original, original);
      return original;
    }
    var vertex = new Vertex(holder, original, original, shape);
    try {
      Object result = substitute(vertex);
      met.put(original, result);
      return result;
    } catch (RuntimeException | StackOverflowError e) {
      throw Uncopyable.threw(vertex, e);
    }
  }

  /** Follows {@code writeReplace} as the JDK does, until the class stays the same. */
  private @Nullable Object substitute(Vertex first) throws Uncopyable {
    Vertex vertex = first;
    Class<?> previous = null;
    for (int round = 0; round < MAX_HOOK_DEPTH; round++) {
      Object value = vertex.value;
      Object next = value.getClass() == previous ? value : standInFor(vertex);
      if (next == value) {
        met.put(value, vertex);
        return enter(vertex);
      } else if (next == null || shapeOf(next).isShared(next)) {
        return next;
      } else if (met.containsKey(next)) {
        return met.get(next);
      }
      previous = value.getClass();
      vertex = new Vertex(first.parent, first.original, next, shapeOf(next));
    }
    throw new Uncopyable(first, Reason.TOO_DEEP);
  }

  /** Returns the vertex's value, or what is copied in its place. */
  private @Nullable Object standInFor(Vertex vertex) throws Uncopyable {
    ClassDescription description = vertex.shape.description;
    if (vertex.shape.foreign) {
      throw new Uncopyable(vertex, Reason.FOREIGN_CLASS);
    } else if (plan.lenient && description.isUnloaded(vertex.value)) {
      throw new Uncopyable(vertex, Reason.NOT_LOADED);
    } else if (vertex.kind == Kind.NOT_DATA && !description.isLazy()) {
      throw new Uncopyable(vertex, Reason.NOT_DATA);
    } else if (description.isLossyForm()) {
      throw new Uncopyable(vertex, Reason.LOSES_DATA);
    } else if (vertex.kind == Kind.VIEW) {
      if (!(vertex.value instanceof List) && Plan.transientAbove(vertex) != null) {
        throw new Uncopyable(vertex, Reason.LIVE_VIEW);
      }
      return description.snapshotOf(vertex.value);
    }
    return plan.ignoresHooksOf(description) ? vertex.value : description.replace(vertex.value);
  }

  /** Takes the value apart. */
  private Vertex enter(Vertex vertex) throws Uncopyable {
    ClassDescription description = vertex.shape.description;
    if (plan.ignoresHooksOf(description)) {
      vertex.kind = description.type().isRecord() ? Kind.RECORD : Kind.PLAIN;
    } else {
      vertex.runsReadHooks = description.hasReadHooks() || vertex.kind == Kind.SERIAL_FORM;
    }
    switch (vertex.kind) {
      case MUTABLE_VALUE -> {}
      case ARRAY, CONTAINER -> vertex.parts = vertex.shape.split(vertex.value);
      case PLAIN, RECORD -> readFields(vertex, vertex.shape.partFields, List.of());
      case SERIAL_FORM -> {
        List<Object> written = new ArrayList<>();
        vertex.serialForm = SerialForm.of(vertex.value, written);
        readFields(vertex, description.unserializedFields(), written);
      }
      case VIEW -> throw new Uncopyable(vertex, Reason.LOSES_DATA);
      default -> throw new Uncopyable(vertex, Reason.NOT_DATA);
    }
    boolean madeUp = vertex.serialForm != null || vertex.value != vertex.original;
    vertex.hookDepth = (vertex.parent == null ? 0 : vertex.parent.hookDepth) + (madeUp ? 1 : 0);
    if (vertex.hookDepth > MAX_HOOK_DEPTH) {
      throw new Uncopyable(vertex, Reason.TOO_DEEP);
    }
    vertex.index = vertex.lowLink = vertices++;
    vertex.onStack = true;
    return vertex;
  }

  private void readFields(Vertex vertex, List<FieldDescription> fields, List<Object> more) {
    vertex.fields = fields;
    vertex.parts = new Object[fields.size() + more.size()];
    for (int i = 0; i < vertex.parts.length; i++) {
      vertex.parts[i] =
          i < fields.size() ? fields.get(i).get(vertex.value) : more.get(i - fields.size());
    }
    vertex.dropsTransients = plan.dropsTransientsOf(fields);
  }

  /** Returns the vertex, or its value if that proves to be immutable. */
  private Object leave(Vertex vertex) throws Uncopyable {
    if (!vertex.onCycle) {
      vertex.onStack = false;
      if (vertex.shape.hasFixedParts && vertex.children() == null) {
        met.put(vertex.original, vertex.value);
        met.put(vertex.value, vertex.value);
        return vertex.value;
      }
      writer.build(vertex);
      return vertex;
    }
    unsettled.add(vertex);
    if (vertex.lowLink == vertex.index) {
      int start = unsettled.size() - 1;
      while (start > 0 && unsettled.get(start - 1).index > vertex.index) {
        start--;
      }
      List<Vertex> component = unsettled.subList(start, unsettled.size());
      new CycleWriter(writer, component).write();
      component.forEach(member -> member.onStack = false);
      component.clear();
    }
    return vertex;
  }

  /** A lenient copy has no need to change classes, since a reference would not either. */
  private Shape shapeOf(Object value) {
    Shape shape = shapes.of(value);
    return shape.foreign && plan.lenient ? Shape.of(value.getClass()) : shape;
  }
}
