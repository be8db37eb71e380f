package dev.mayfly.spring;

import dev.mayfly.Lifetime;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;

/** Where a value comes from: an annotated method, or code that calls a Spring cache itself. */
interface ResultSource {
  /** Gives no lifetime and no tags, and cannot be run again. */
  ResultSource NONE = new ResultSource() {};

  default Lifetime lifetimeOf(@Nullable Object result, Cache cache) {
    return Lifetime.DEFAULT;
  }

  default List<String> tagsOf(@Nullable Object result, Cache cache) {
    return List.of();
  }

  /** Whether a result that a refresh in the background has got must not be stored. */
  default boolean vetoes(@Nullable Object result, Cache cache) {
    return false;
  }

  /** Returns what gets a new result on another thread, after this call has returned. */
  default Supplier<CompletableFuture<@Nullable Object>> later() {
    throw new IllegalStateException("There is nothing to run");
  }
}
