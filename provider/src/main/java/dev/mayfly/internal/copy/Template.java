package dev.mayfly.internal.copy;

import static java.util.Objects.requireNonNull;

import dev.mayfly.internal.classes.ClassDescription;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of something that can change: it makes a new copy on each read. A template never
 * changes, and no user sees what it holds, except the immutable objects that all copies share.
 *
 * <p>A template has a <em>child</em> for each part that must itself be copied. In an array of
 * children, null marks a shared part, and a null array means that all parts are shared.
 */
abstract class Template {
  /** The slots of a value that is a tree, and so needs no {@link Tape}. */
  static final @Nullable Object[] NO_SLOTS = {};

  /** Stands for a part that is left out. */
  static final Template NOTHING =
      new Template() {
        @Override
        @Nullable Object create(@Nullable Object[] slots) {
          return null;
        }
      };

  /** Returns a new copy. The slots hold what the earlier steps of a {@link Tape} made. */
  abstract @Nullable Object create(@Nullable Object[] slots);

  /** Runs {@code readObject} and {@code readResolve} on what another template makes. */
  static final class Finish extends Template {
    private final ClassDescription description;
    private final Template fields;

    Finish(ClassDescription description, Template fields) {
      this.description = description;
      this.fields = fields;
    }

    @Override
    @Nullable Object create(@Nullable Object[] slots) {
      return description.finish(requireNonNull(fields.create(slots)));
    }
  }

  /** A date, an array of primitives or the like, which has no parts. */
  static final class Clone extends Template {
    private final ClassDescription description;
    private final Object prototype;

    Clone(ClassDescription description, Object original) {
      this.description = description;
      prototype = description.cloneOf(original);
    }

    @Override
    Object create(@Nullable Object[] slots) {
      return description.cloneOf(prototype);
    }
  }
}
