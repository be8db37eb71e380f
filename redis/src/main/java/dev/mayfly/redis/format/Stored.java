package dev.mayfly.redis.format;

/** The stored form of a Redis cache's value. */
public interface Stored {
  /** Returns a value that the caller may keep and change. */
  Object value();
}
