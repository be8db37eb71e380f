package dev.mayfly;

import java.io.IOException;

/**
 * Turns a cache's values into bytes and back, for Redis and for snapshots. Many threads call one
 * codec at once.
 *
 * @param <V> the type of values
 */
public interface ValueCodec<V> {
  /** Returns bytes from which {@link #decode} makes an equal value. */
  byte[] encode(V value) throws IOException;

  /** Returns the value, in a new object unless it is immutable. */
  V decode(byte[] bytes) throws IOException;
}
