package dev.mayfly.internal.store;

import dev.mayfly.CacheFullException;
import dev.mayfly.StoreUnavailableException;
import org.jspecify.annotations.Nullable;

/** A failure of a remote store, with what the cache needs in order to answer for a whole call. */
public abstract class StoreFailure extends StoreUnavailableException {
  private static final long serialVersionUID = 1L;

  protected StoreFailure(String message, Outcome outcome, @Nullable Throwable cause) {
    super(message, outcome, cause);
  }

  /** Returns what to throw for a step's failure, when other steps of the call may have written. */
  public static RuntimeException partlyDone(RuntimeException failure) {
    return failure instanceof StoreFailure e ? e.with(Outcome.UNKNOWN) : failure;
  }

  /** Whether a store of any kind refused a write for lack of room. */
  public static boolean meansFull(RuntimeException failure) {
    return failure instanceof CacheFullException
        || (failure instanceof StoreFailure e && e.isFull());
  }

  /** Whether the trouble may pass by itself, unlike a wrong password or a full server. */
  public abstract boolean isOutage();

  /** Whether the server refused for lack of memory. */
  public abstract boolean isFull();

  /** Returns the same failure for a call whose earlier steps have an outcome of their own. */
  public abstract StoreFailure with(Outcome outcome);
}
