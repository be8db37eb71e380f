package dev.mayfly.internal.binary;

import org.jspecify.annotations.Nullable;

/** The bytes are damaged, or do not fit this JVM's classes. Its message shows no contents. */
sealed class MismatchException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  MismatchException(String reason, @Nullable Throwable cause) {
    super(reason, cause, false, false);
  }

  /** One that Java serialization would have too, without noticing. */
  static final class Lossy extends MismatchException {
    private static final long serialVersionUID = 1L;

    Lossy(String reason) {
      super(reason, null);
    }
  }

  static MismatchException damaged() {
    return new MismatchException("its bytes are damaged", null);
  }

  /** Leaves out the messages of other exceptions, which may quote a value. */
  static MismatchException of(Throwable failure) {
    if (failure instanceof MismatchException mismatch) {
      return mismatch;
    } else if (failure instanceof StackOverflowError) {
      return new MismatchException("it is nested too deeply for this thread's stack", null);
    } else if (failure instanceof ClassNotFoundException) {
      return new MismatchException(
          "the manager's class loader cannot find " + failure.getMessage(), null);
    }
    return new MismatchException("building it threw " + failure.getClass().getName(), failure);
  }
}
