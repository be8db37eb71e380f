package dev.mayfly.redis.store;

import dev.mayfly.internal.store.Reply;
import dev.mayfly.redis.format.Stored;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Serves the reads that leave deadlines alone. */
interface Reader {
  Reply<@Nullable Object[]> getAll(List<String> names);

  /** Returns the value if this JVM has a copy that it may serve. */
  default @Nullable Stored copyOf(String name) {
    return null;
  }

  /** Says that an entry has changed, or may have. */
  default void forget(String name) {}

  default void forgetAll() {}

  default void close() {}
}
