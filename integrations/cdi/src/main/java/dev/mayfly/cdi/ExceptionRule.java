package dev.mayfly.cdi;

import java.util.Arrays;

/** Which of a method's exceptions lead to a change of the cache. */
interface ExceptionRule {
  boolean matches(Throwable thrown);

  /** Matches the listed types, or every type if none is listed, less the excluded ones. */
  static ExceptionRule allByDefault(Class<?>[] listed, Class<?>[] excluded) {
    return thrown -> (listed.length == 0 || isAny(thrown, listed)) && !isAny(thrown, excluded);
  }

  /** Like {@link #allByDefault}, but matches nothing when both lists are empty. */
  static ExceptionRule noneByDefault(Class<?>[] listed, Class<?>[] excluded) {
    return listed.length + excluded.length == 0 ? thrown -> false : allByDefault(listed, excluded);
  }

  /** Makes the change if {@code thrown} matches. A change that fails never hides {@code thrown}. */
  default void apply(Throwable thrown, Runnable change) {
    if (matches(thrown)) {
      try {
        change.run();
      } catch (RuntimeException failure) {
        if (failure != thrown) {
          thrown.addSuppressed(failure);
        }
      }
    }
  }

  private static boolean isAny(Throwable thrown, Class<?>[] types) {
    return Arrays.stream(types).anyMatch(type -> type.isInstance(thrown));
  }
}
