package dev.mayfly.internal.binary;

import javax.cache.CacheException;

/** Refuses bytes that the settings or a stated limit forbid, however well formed they are. */
public final class Refusal extends CacheException {
  private static final long serialVersionUID = 1L;

  public Refusal(String message) {
    super(message);
  }

  /** Throws the refusal that a library has wrapped in {@code failure}, if there is one. */
  public static void rethrowFrom(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof Refusal refusal) {
        throw refusal;
      }
    }
  }
}
