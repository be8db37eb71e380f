package dev.mayfly.redis.client;

import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** Ends a call that a server did not serve, and says what became of its write. */
public final class ServerException extends CacheException {
  private static final long serialVersionUID = 1L;

  /** What the caller can know about the write. */
  public enum Outcome {
    NOT_WRITTEN("Nothing was written."),
    UNKNOWN("The write may have happened."),
    WRITTEN("The write happened, but this JVM's listeners have yet to hear of it.");

    private final String sentence;

    Outcome(String sentence) {
      this.sentence = sentence;
    }
  }

  private final String problem;
  private final Outcome outcome;
  private final String advice;
  private final boolean full;

  public ServerException(
      String problem, Outcome outcome, String advice, @Nullable Throwable cause) {
    this(problem, outcome, advice, cause, /* full= */ false);
  }

  ServerException(
      String problem, Outcome outcome, String advice, @Nullable Throwable cause, boolean full) {
    super(problem + " " + outcome.sentence + " " + advice, cause);
    this.problem = problem;
    this.outcome = outcome;
    this.advice = advice;
    this.full = full;
  }

  /** Whether the server refused for lack of memory. */
  public boolean isFull() {
    return full;
  }

  public Outcome outcome() {
    return outcome;
  }

  /** Returns the same failure for a call whose earlier steps have an outcome of their own. */
  public ServerException with(Outcome outcome) {
    return new ServerException(problem, outcome, advice, getCause(), full);
  }
}
