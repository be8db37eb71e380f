package dev.mayfly;

import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** Ends a call that Redis did not serve, and says what became of the call's write. */
public class StoreUnavailableException extends CacheException {
  private static final long serialVersionUID = 1L;

  /** What the caller can know about the write. */
  public enum Outcome {
    /** The store is unchanged. A {@code CacheWriter} may have run all the same. */
    NOT_WRITTEN,
    /** The reply was lost, or a bulk call failed part of the way. */
    UNKNOWN,
    /** The write happened, but this JVM's listeners have yet to hear of it. */
    WRITTEN
  }

  private final Outcome outcome;

  /** Creates an exception whose message names the cache, the cause and the way out. */
  public StoreUnavailableException(String message, Outcome outcome, @Nullable Throwable cause) {
    super(message, cause);
    this.outcome = outcome;
  }

  /** Returns whether the write happened. For a read it is {@link Outcome#NOT_WRITTEN}. */
  public final Outcome outcome() {
    return outcome;
  }
}
