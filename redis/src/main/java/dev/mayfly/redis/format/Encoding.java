package dev.mayfly.redis.format;

import dev.mayfly.internal.binary.Refusal;

/**
 * One way to write the value of a record, which names it by a letter. Thread-safe.
 *
 * <p>Both methods throw a {@link Refusal} for what the settings forbid, and another {@code
 * CacheException} for what does not suit the codec or this JVM's classes.
 */
interface Encoding {
  char letter();

  /** Returns bytes that {@link #decode} will accept, so that a write fails and not later reads. */
  byte[] encode(Object value);

  /** Reads the bytes from {@code start} to the end. */
  Object decode(byte[] record, int start);
}
