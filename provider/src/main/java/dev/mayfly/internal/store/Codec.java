package dev.mayfly.internal.store;

/**
 * Turns values into the form that a store keeps, and back. Each method may run users' serialization
 * hooks, and throws a {@code CacheException} that names the cache for what it cannot handle.
 */
public interface Codec<K, V> {
  /** Returns the stored form, which later changes to {@code value} do not reach. */
  Object encode(V value);

  /**
   * Like {@link #encode}, but a codec that can do so keeps the value itself where it cannot make a
   * faithful copy.
   */
  default Object encodeOrShare(V value) {
    return encode(value);
  }

  /** Returns a value that the caller may keep and change. */
  V decode(Object stored);

  /** Returns an equal key that shares no mutable state with {@code key}. */
  K copyKey(K key);
}
