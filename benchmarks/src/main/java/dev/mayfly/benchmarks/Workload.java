package dev.mayfly.benchmarks;

import org.jspecify.annotations.Nullable;

/** What a throughput row does, in the same way on every contender. */
interface Workload {
  /** Builds and fills whatever the calls need. */
  Fixture open(Contender contender);

  default boolean needsRedis() {
    return this instanceof CacheWorkload cache
        && (cache.features().contains(Feature.REDIS)
            || cache.features().contains(Feature.BROADCAST));
  }

  /** A workload that is ready to be called. */
  interface Fixture {
    /** Returns what one thread repeats. */
    Call callFor(int thread);

    /** Restores the entries, for a call that removes them all. */
    default void refill() {}
  }

  /** The measured code. */
  interface Call {
    /**
     * Makes a thread's call number {@code step}.
     *
     * @return null or {@code false} if it did not do what its row says, as when a hit misses
     */
    @Nullable Object run(int step);

    /** Returns whether a result of {@link #run} means that the row measured something else. */
    @SuppressWarnings({"ReferenceEquality", "BoxedPrimitiveEquality"}) // Must not touch the result.
    static boolean failed(@Nullable Object result) {
      return result == null || result == Boolean.FALSE;
    }
  }
}
