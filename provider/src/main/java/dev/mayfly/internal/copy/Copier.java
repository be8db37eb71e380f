package dev.mayfly.internal.copy;

import dev.mayfly.internal.store.Codec;

/** The codec of a cache that stores by value. */
public final class Copier<K, V> implements Codec<K, V> {
  private final Serializer serializer;

  public Copier(String cacheName, ClassLoader managerLoader) {
    serializer = new Serializer(cacheName, managerLoader, null);
  }

  @Override
  public Object encode(V value) {
    return freeze(value);
  }

  @Override
  @SuppressWarnings("unchecked")
  public V decode(Object stored) {
    return (V) thaw(stored);
  }

  @Override
  @SuppressWarnings("unchecked")
  public K copyKey(K key) {
    return (K) thaw(freeze(key));
  }

  private Object freeze(Object value) {
    boolean immutable =
        value instanceof String || value instanceof Long || value instanceof Integer;
    return immutable ? value : serializer.toBytes(value);
  }

  private Object thaw(Object stored) {
    return stored instanceof byte[] bytes ? serializer.fromBytes(bytes) : stored;
  }
}
