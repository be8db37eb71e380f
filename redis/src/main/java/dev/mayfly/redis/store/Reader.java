package dev.mayfly.redis.store;

import dev.mayfly.redis.format.Stored;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Serves the reads that leave deadlines alone. */
interface Reader {
  @Nullable Stored get(String name);

  @Nullable Stored[] getAll(List<String> names);

  /** Says that an entry has changed, or may have. */
  default void forget(String name) {}

  default void forgetAll() {}

  default void close() {}
}
