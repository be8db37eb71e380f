package dev.mayfly.internal.cache;

import dev.mayfly.internal.store.Codec;
import javax.cache.Cache;
import javax.cache.event.CacheEntryEvent;
import javax.cache.event.EventType;
import org.jspecify.annotations.Nullable;

/**
 * One change. It copies the key and values out of the store each time they are asked for, and so on
 * a listener's thread and for that listener alone.
 */
@SuppressWarnings("serial") // Serializable only because every EventObject is.
final class Event<K, V> extends CacheEntryEvent<K, V> {
  private final transient Codec<K, V> codec;
  private final transient K key;
  private final transient @Nullable Object oldValue;
  private final transient @Nullable Object value;

  Event(
      Cache<K, V> cache,
      EventType type,
      Codec<K, V> codec,
      K key,
      @Nullable Object oldValue,
      @Nullable Object value) {
    super(cache, type);
    this.codec = codec;
    this.key = key;
    this.oldValue = oldValue;
    this.value = value;
  }

  @Override
  public K getKey() {
    return codec.copyKey(key);
  }

  /** For a removal or an expiry, JCache defines this as the old value. */
  @Override
  public @Nullable V getValue() {
    return value == null ? getOldValue() : codec.decode(value);
  }

  @Override
  public @Nullable V getOldValue() {
    return oldValue == null ? null : codec.decode(oldValue);
  }

  @Override
  public boolean isOldValueAvailable() {
    return oldValue != null;
  }

  @Override
  public <T> T unwrap(Class<T> type) {
    return Arguments.unwrap(this, type);
  }
}
