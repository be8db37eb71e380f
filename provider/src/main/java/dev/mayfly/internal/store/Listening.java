package dev.mayfly.internal.store;

import org.jspecify.annotations.Nullable;

/** Marks the threads that are running a listener, for which writers may be waiting. */
public final class Listening {
  private static final ThreadLocal<@Nullable Object> ORIGIN = new ThreadLocal<>();

  private Listening() {}

  /** Returns what stands for the cache of this thread's outermost running listener, if any. */
  public static @Nullable Object origin() {
    return ORIGIN.get();
  }

  public static void setOrigin(@Nullable Object origin) {
    ORIGIN.set(origin);
  }
}
