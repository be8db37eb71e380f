package dev.mayfly.internal.cache;

import dev.mayfly.Lifetime;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One call of a cached method, after its lookup in a {@link MethodCache}.
 *
 * <p>If it has a {@link #value}, that is the answer, and the method should be offered to {@link
 * #refreshInBackground}. Otherwise the method must run, and exactly one of {@link #complete},
 * {@link #discard}, {@link #abandon} and {@link #fail}, or of their asynchronous forms, must
 * follow: for a call that {@link MethodCache#begin} made, on the same thread. A result that a write
 * has overtaken is not stored.
 *
 * <p>The methods here are those of a call that has nothing to store.
 */
public interface Call<V> {
  /** Returns the cached value, or null if the method must run. */
  default @Nullable V value() {
    return null;
  }

  /** Whether it has a value that {@link #refreshInBackground} would refresh. */
  default boolean isDue() {
    return false;
  }

  /**
   * Perhaps has a worker run {@code method}, with a call that it must end. The task may end that
   * later, on another thread.
   */
  default void refreshInBackground(Consumer<Call<V>> method) {}

  /** Stores the method's result, and returns what its caller should get. */
  default V complete(V result, Lifetime lifetime, List<String> tags) {
    return result;
  }

  default CompletableFuture<V> completeAsync(V result, Lifetime lifetime, List<String> tags) {
    return CompletableFuture.completedFuture(result);
  }

  /** Stores nothing, and drops the entry if this was its refresh. Those who wait get the result. */
  default void discard(@Nullable V result) {}

  default CompletableFuture<?> discardAsync(@Nullable V result) {
    return CompletableFuture.completedFuture(null);
  }

  /** Says that the method has not run to its end, and leaves the entry as it is. It never waits. */
  default void abandon() {}

  /**
   * Says that the method threw. If this was a refresh, it returns the old value while that lives.
   */
  default @Nullable V fail(Throwable failure) {
    return null;
  }

  default CompletableFuture<@Nullable V> failAsync(Throwable failure) {
    return CompletableFuture.completedFuture(null);
  }

  static <V> Call<V> answered(V value) {
    return new Call<>() {
      @Override
      public V value() {
        return value;
      }
    };
  }

  static <V> Call<V> uncached() {
    return new Call<>() {};
  }
}
