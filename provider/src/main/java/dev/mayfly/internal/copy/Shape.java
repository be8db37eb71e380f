package dev.mayfly.internal.copy;

import dev.mayfly.internal.copy.Tape.Step;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** How the instances of one class are copied. */
sealed interface Shape {
  /** Objects that are not taken apart. */
  enum Whole implements Shape {
    /** Immutable, so the original serves as its copy. */
    SHARED,
    /** Beyond a tape, so the graph that holds it goes through real serialization. */
    SERIALIZED
  }

  /** Mutable, but refers to no other object that is. */
  record Cloned(UnaryOperator<Object> cloner, Step step) implements Shape {
    Cloned(UnaryOperator<Object> cloner) {
      this(cloner, tape -> cloner.apply(tape.next(Object.class)));
    }
  }

  /**
   * Taken apart by {@code splitter}, and built by {@code step} from copies of the parts.
   *
   * @param immutable whether an instance always has the same parts, and so is shared if they are
   * @param halves present if an instance can exist before its parts do, as a cycle requires
   */
  record Composite(Splitter splitter, Step step, boolean immutable, @Nullable Halves halves)
      implements Shape {}

  /**
   * Gives way to another object, as with {@code writeReplace}, or else has its {@code own} shape.
   */
  record Replaced(Replacer replacer, Shape own) implements Shape {}

  /** A step in two: {@code allocate} takes nothing, and {@code fill} its result, then the parts. */
  record Halves(Step allocate, Step fill) {}

  interface Splitter {
    /** Returns the parts in a new {@code Object[]}. */
    @Nullable Object[] split(Object value) throws Throwable;
  }

  interface Replacer {
    @Nullable Object replace(Object value) throws Throwable;
  }
}
