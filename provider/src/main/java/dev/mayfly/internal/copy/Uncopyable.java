package dev.mayfly.internal.copy;

import org.jspecify.annotations.Nullable;

/** Says which object of a graph stands in the way of a faithful copy. Never reaches a user. */
final class Uncopyable extends Exception {
  private static final long serialVersionUID = 1L;

  enum Reason {
    NOT_DATA,
    NOT_LOADED,
    FOREIGN_CLASS,
    LIVE_VIEW,
    LOSES_DATA,
    LOSES_KEYS,
    CYCLE,
    TOO_DEEP,
    THREW
  }

  final transient Vertex culprit;
  final Reason reason;

  Uncopyable(Vertex culprit, Reason reason) {
    this(culprit, reason, null);
  }

  private Uncopyable(Vertex culprit, Reason reason, @Nullable Throwable cause) {
    super(null, cause, /* enableSuppression= */ false, /* writableStackTrace= */ false);
    this.culprit = culprit;
    this.reason = reason;
  }

  /** For a failure of the culprit's own code: a hook, a constructor, {@code hashCode}. */
  static Uncopyable threw(Vertex culprit, Throwable thrown) {
    // Without the cause, whose thousand frames say nothing more.
    return thrown instanceof StackOverflowError
        ? new Uncopyable(culprit, Reason.TOO_DEEP)
        : new Uncopyable(culprit, Reason.THREW, Failures.unwrap(thrown));
  }
}
