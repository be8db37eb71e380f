package dev.mayfly.internal.copy;

import static java.util.Objects.requireNonNull;

import dev.mayfly.internal.classes.FieldDescription;
import dev.mayfly.internal.classes.Kind;
import dev.mayfly.internal.copy.PartsTemplate.ClassBuilder;
import dev.mayfly.internal.copy.Tape.Slot;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the steps of one {@link Tape}, and remembers which vertex each is for. */
final class TapeWriter {
  private static final ClassBuilder FIRST_PART = parts -> parts[0];
  private static final ClassBuilder CLEAR = TapeWriter::clear;

  final List<Template> steps = new ArrayList<>();
  final List<Vertex> vertices = new ArrayList<>();

  /** Whether each set and map on a cycle is filled once more, when all else is complete. */
  final boolean refillsKeys;

  TapeWriter(boolean refillsKeys) {
    this.refillsKeys = refillsKeys;
  }

  /** Returns a template that always gives {@code shared}. */
  static Template constant(@Nullable Object shared) {
    return shared == null
        ? Template.NOTHING
        : new PartsTemplate(FIRST_PART, new Object[] {shared}, null);
  }

  /** Builds a vertex whose parts all exist. */
  void build(Vertex vertex) throws Uncopyable {
    try {
      vertex.slot = write(vertex, templateOf(vertex));
    } catch (RuntimeException e) {
      throw Uncopyable.threw(vertex, e);
    }
    if (vertex.runsReadHooks && vertex.kind != Kind.SERIAL_FORM) {
      vertex.slot = finish(vertex);
    }
  }

  /** Makes the empty copy of a plain object, an array or a container. */
  void allocate(Vertex vertex) {
    Shape shape = vertex.shape;
    vertex.slot =
        write(
            vertex,
            vertex.kind == Kind.PLAIN
                ? new Allocation(shape.fieldCopier())
                : partsOf(vertex, (ClassBuilder) shape::allocate));
  }

  /** Fills an allocated copy. A plain object may be filled again as more of its parts exist. */
  void fill(Vertex vertex) {
    Slot target = requireNonNull(vertex.slot);
    Shape shape = vertex.shape;
    if (vertex.kind == Kind.PLAIN) {
      write(vertex, objectTemplate(vertex).filling(target));
    } else {
      write(vertex, new Filling(shape, target, partsOf(vertex, shape.builder)));
    }
  }

  void refill(Vertex vertex) {
    write(
        vertex,
        new PartsTemplate(CLEAR, new Object[1], new Template[] {requireNonNull(vertex.slot)}));
    fill(vertex);
  }

  /** Runs the read hooks of a complete copy, and returns the slot of their result. */
  Slot finish(Vertex vertex) {
    return write(
        vertex, new Template.Finish(vertex.shape.description, requireNonNull(vertex.slot)));
  }

  private Slot write(Vertex vertex, Template step) {
    steps.add(step);
    vertices.add(vertex);
    return Slot.of(steps.size() - 1);
  }

  private static Template templateOf(Vertex vertex) {
    return switch (vertex.kind) {
      case PLAIN, RECORD -> objectTemplate(vertex);
      case ARRAY, CONTAINER -> vertex.shape.template(vertex.parts.clone(), vertex.children());
      case SERIAL_FORM ->
          partsOf(
              vertex,
              requireNonNull(vertex.serialForm).builder(vertex.fields, !vertex.dropsTransients));
      default -> new Template.Clone(vertex.shape.description, vertex.value);
    };
  }

  private static ObjectTemplate objectTemplate(Vertex vertex) {
    var template = new ObjectTemplate(vertex.shape.fieldCopier(), vertex.value, vertex.children());
    if (vertex.dropsTransients) {
      for (FieldDescription field : vertex.shape.description.fields()) {
        if (field.isTransient()) {
          field.set(template.prototype, field.defaultValue());
        }
      }
    }
    return template;
  }

  private static PartsTemplate partsOf(Vertex vertex, PartsTemplate.Builder builder) {
    return new PartsTemplate(builder, vertex.parts.clone(), vertex.children());
  }

  private static @Nullable Object clear(@Nullable Object[] container) {
    if (container[0] instanceof Map<?, ?> map) {
      map.clear();
    } else if (container[0] instanceof Collection<?> set) {
      set.clear();
    }
    return null;
  }

  private static final class Filling extends Template {
    private final Shape shape;
    private final Slot target;
    private final PartsTemplate contents;

    Filling(Shape shape, Slot target, PartsTemplate contents) {
      this.shape = shape;
      this.target = target;
      this.contents = contents;
    }

    @Override
    Object create(@Nullable Object[] slots) {
      return shape.fill(requireNonNull(target.create(slots)), contents.parts(slots));
    }
  }

  private static final class Allocation extends Template {
    private final FieldCopier copier;

    Allocation(FieldCopier copier) {
      this.copier = copier;
    }

    @Override
    Object create(@Nullable Object[] slots) {
      return copier.allocate();
    }
  }
}
