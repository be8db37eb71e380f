package dev.mayfly.internal.copy;

import dev.mayfly.internal.copy.Shape.Cloned;
import dev.mayfly.internal.copy.Shape.Composite;
import dev.mayfly.internal.copy.Shape.Halves;
import dev.mayfly.internal.copy.Shape.Replaced;
import dev.mayfly.internal.copy.Shape.Whole;
import dev.mayfly.internal.copy.Tape.Result;
import dev.mayfly.internal.copy.Tape.Step;
import java.util.Arrays;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** Writes the {@link Tape} of one value. */
final class Recorder {
  /*
   * The walk is depth first, in serialization's order, and writes an object's step after those of
   * its parts. Its stack is a chain of Visits on the heap, so that depth is no limit.
   */

  private static final Object[] NO_PARTS = {};

  private final Shapes shapes;
  private final IdentityHashMap<Object, Visit> visits = new IdentityHashMap<>(8);
  private @Nullable IdentityHashMap<Object, @Nullable Object> replacements;
  private @Nullable Object[] cells = new Object[32];
  private int size = 1;
  private int steps;

  Recorder(Shapes shapes) {
    this.shapes = shapes;
  }

  /** Returns the value's tape, or an immutable object, or null if only serialization will do. */
  @Nullable Object record(Object value) throws Throwable {
    Object[] root = {value};
    Visit visit = new Visit(null, root, null, root);
    while (visit != null) {
      if (visit.done < visit.parts.length) {
        visit = enterNextPart(visit);
      } else if (visit.parent != null && visit.shape != null) {
        visit.result = finish(visit, visit.shape);
        visit = visit.parent.accept(visit.result);
      } else {
        cells[0] = steps;
        return root[0] instanceof Result ? Arrays.copyOf(cells, size) : root[0];
      }
    }
    return null;
  }

  /** Returns the visit to go on with, or null if the part is beyond a tape. */
  private @Nullable Visit enterNextPart(Visit visit) throws Throwable {
    Object part = visit.parts[visit.done];
    Shape shape = shapes.of(part);
    if (part != null && shape instanceof Replaced) {
      part = replacement(part);
      shape = shapes.of(part);
      shape = shape instanceof Replaced replaced ? replaced.own() : shape;
    }
    if (part == null || shape == Whole.SHARED) {
      return visit.accept(part);
    }
    Visit earlier = visits.get(part);
    if (earlier != null) {
      return earlier.result != null || allocateEarly(earlier) ? visit.accept(earlier.result) : null;
    } else if (shape instanceof Composite composite) {
      var inner = new Visit(visit, part, composite, composite.splitter().split(part));
      visits.put(part, inner);
      return inner;
    } else if (shape instanceof Cloned cloned) {
      var leaf = new Visit(visit, part, null, NO_PARTS);
      leaf.result = write(cloned.step(), new Object[] {cloned.cloner().apply(part)});
      visits.put(part, leaf);
      return visit.accept(leaf.result);
    }
    return null;
  }

  /** Follows {@code writeReplace} as the JDK does: once per object, until the class stays. */
  private @Nullable Object replacement(Object original) throws Throwable {
    if (replacements == null) {
      replacements = new IdentityHashMap<>(4);
    } else if (replacements.containsKey(original)) {
      return replacements.get(original);
    }
    Object current = original;
    Class<?> previous = null;
    while (current != null
        && current.getClass() != previous
        && shapes.of(current) instanceof Replaced replaced) {
      previous = current.getClass();
      current = replaced.replacer().replace(current);
    }
    replacements.put(original, current);
    return current;
  }

  /** Closes a cycle: an object is needed by one of its own parts, so it is allocated first. */
  private boolean allocateEarly(Visit visit) {
    Halves halves = visit.shape == null ? null : visit.shape.halves();
    if (halves != null) {
      visit.result = write(halves.allocate(), NO_PARTS);
    }
    return halves != null;
  }

  private Object finish(Visit visit, Composite shape) {
    if (visit.result != null && shape.halves() != null) {
      return write(shape.halves().fill(), prepend(visit.result, visit.parts));
    }
    return shape.immutable() && visit.allShared ? visit.value : write(shape.step(), visit.parts);
  }

  static @Nullable Object[] prepend(@Nullable Object first, @Nullable Object[] rest) {
    var parts = new Object[1 + rest.length];
    parts[0] = first;
    System.arraycopy(rest, 0, parts, 1, rest.length);
    return parts;
  }

  private Result write(Step step, @Nullable Object[] parts) {
    int end = size + 2 + parts.length;
    if (end > cells.length) {
      cells = Arrays.copyOf(cells, Math.max(end, 2 * cells.length));
    }
    cells[size] = step;
    cells[size + 1] = parts.length;
    System.arraycopy(parts, 0, cells, size + 2, parts.length);
    size = end;
    return Result.of(steps++);
  }

  /** An object of the graph. Its first {@code done} parts have become what the tape will hold. */
  private static final class Visit {
    final @Nullable Visit parent;
    final Object value;
    final @Nullable Composite shape;
    final @Nullable Object[] parts;
    int done;
    boolean allShared = true;

    /** What stands for the object on the tape, once that is known. */
    @Nullable Object result;

    Visit(
        @Nullable Visit parent, Object value, @Nullable Composite shape, @Nullable Object[] parts) {
      this.parent = parent;
      this.value = value;
      this.shape = shape;
      this.parts = parts;
    }

    Visit accept(@Nullable Object cell) {
      if (parts[done] != cell) {
        parts[done] = cell;
        allShared = false;
      }
      done++;
      return this;
    }
  }
}
