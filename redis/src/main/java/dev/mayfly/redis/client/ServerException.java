package dev.mayfly.redis.client;

import dev.mayfly.StoreUnavailableException;
import org.jspecify.annotations.Nullable;

/** Ends a call that a server did not serve, and says what became of its write. */
public final class ServerException extends StoreUnavailableException {
  private static final long serialVersionUID = 1L;

  private final String problem;
  private final String advice;
  private final boolean full;

  public ServerException(
      String problem, Outcome outcome, String advice, @Nullable Throwable cause) {
    this(problem, outcome, advice, cause, /* full= */ false);
  }

  ServerException(
      String problem, Outcome outcome, String advice, @Nullable Throwable cause, boolean full) {
    super(problem + " " + describe(outcome) + " " + advice, outcome, cause);
    this.problem = problem;
    this.advice = advice;
    this.full = full;
  }

  /** Whether the server refused for lack of memory. */
  public boolean isFull() {
    return full;
  }

  private static String describe(Outcome outcome) {
    return switch (outcome) {
      case NOT_WRITTEN -> "Nothing was written.";
      case UNKNOWN -> "The write may have happened.";
      case WRITTEN -> "The write happened, but this JVM's listeners have yet to hear of it.";
    };
  }

  /** Returns the same failure for a call whose earlier steps have an outcome of their own. */
  public ServerException with(Outcome outcome) {
    return new ServerException(problem, outcome, advice, getCause(), full);
  }
}
