package dev.mayfly.internal.store;

import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** For work that must go on after a failure, and report it afterwards. */
public final class Throwables {
  private Throwables() {}

  /** Runs the step on every item, and returns the first failure. */
  public static <T> @Nullable Throwable firstOf(List<? extends T> items, Consumer<T> step) {
    Throwable first = null;
    for (T item : items) {
      try {
        step.accept(item);
      } catch (Throwable e) {
        first = first == null ? e : first;
      }
    }
    return first;
  }

  /** Throws the failure as it is, checked or not, if there is one. */
  @SuppressWarnings("unchecked") // It came through the same unchecked calls.
  public static <E extends Throwable> void rethrow(@Nullable Throwable failure) throws E {
    if (failure != null) {
      throw (E) failure;
    }
  }

  /** Returns what a stage has failed with, without the wrapper that later stages see. */
  public static Throwable causeOf(Throwable failure) {
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : null;
    return cause != null ? cause : failure;
  }
}
