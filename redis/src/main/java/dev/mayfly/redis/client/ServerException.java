package dev.mayfly.redis.client;

import dev.mayfly.internal.store.StoreFailure;
import org.jspecify.annotations.Nullable;

/** Ends a call that a server did not serve, and says what became of its write. */
public final class ServerException extends StoreFailure {
  private static final long serialVersionUID = 1L;

  /** Who or what can end the trouble. */
  enum Kind {
    OUTAGE,
    FULL,
    REFUSAL
  }

  private final Kind kind;
  private final String problem;
  private final String advice;

  /** Makes one that is neither an outage nor a full server. */
  public ServerException(
      String problem, Outcome outcome, String advice, @Nullable Throwable cause) {
    this(Kind.REFUSAL, problem, outcome, advice, cause);
  }

  ServerException(
      Kind kind, String problem, Outcome outcome, String advice, @Nullable Throwable cause) {
    super(problem + " " + describe(outcome) + " " + advice, outcome, cause);
    this.problem = problem;
    this.advice = advice;
    this.kind = kind;
  }

  /** Makes one for trouble that passes by itself. */
  public static ServerException outage(String problem, Outcome outcome, String advice) {
    return new ServerException(Kind.OUTAGE, problem, outcome, advice, null);
  }

  /**
   * Whether the trouble may pass by itself: a time-out, no connection, an open breaker, or a server
   * that is loading, busy or failing over. A wrong password, ACL or certificate is no outage.
   */
  @Override
  public boolean isOutage() {
    return kind == Kind.OUTAGE;
  }

  @Override
  public boolean isFull() {
    return kind == Kind.FULL;
  }

  private static String describe(Outcome outcome) {
    return switch (outcome) {
      case NOT_WRITTEN -> "Nothing was written.";
      case UNKNOWN -> "The write may have happened.";
      case WRITTEN -> "The write happened, but this JVM's listeners have yet to hear of it.";
    };
  }

  @Override
  public ServerException with(Outcome outcome) {
    return new ServerException(kind, problem, outcome, advice, getCause());
  }
}
