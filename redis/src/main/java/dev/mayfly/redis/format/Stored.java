package dev.mayfly.redis.format;

import java.util.List;

/** The stored form of a Redis cache's value. */
public interface Stored {
  /** Returns a value that the caller may keep and change. */
  Object value();

  /**
   * Returns the Unix time in milliseconds at which the entry is due for refresh, or 0 for never.
   */
  long refreshAt();

  List<String> tags();
}
