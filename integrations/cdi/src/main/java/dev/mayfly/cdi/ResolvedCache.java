package dev.mayfly.cdi;

import dev.mayfly.Lifetime;
import dev.mayfly.internal.cache.Call;
import dev.mayfly.internal.cache.MethodCache;
import java.util.List;
import javax.cache.Cache;
import org.jspecify.annotations.Nullable;

/** The cache that a resolver gave for one call, with what the annotations ask of it. */
interface ResolvedCache<V> {
  static <V> ResolvedCache<V> of(Cache<Object, V> cache) {
    MethodCache<Object, V> own = MethodCache.of(cache);
    return own != null ? new Own<>(own) : new Foreign<>(cache);
  }

  @Nullable V get(Object key);

  /** Looks the key up for a method that is about to be called. */
  Call<V> begin(Object key);

  /** Ends a call from {@link #begin} with the method's result. */
  void complete(Call<V> call, Object key, V result);

  void put(Object key, V value);

  void remove(Object key);

  void removeAll();

  /** JCache cannot hold null, and keeping the old value would be stale. */
  default void putOrRemove(Object key, @Nullable V value) {
    if (value == null) {
      remove(key);
    } else {
      put(key, value);
    }
  }

  /** One of Mayfly's, which makes the promises of {@link MethodCache}. */
  record Own<V>(MethodCache<Object, V> cache) implements ResolvedCache<V> {
    @Override
    public @Nullable V get(Object key) {
      return cache.get(key);
    }

    @Override
    public Call<V> begin(Object key) {
      return cache.begin(key, /* shared= */ false);
    }

    @Override
    public void complete(Call<V> call, Object key, V result) {
      call.complete(result, Lifetime.DEFAULT, List.of());
    }

    @Override
    public void put(Object key, V value) {
      cache.put(key, value, Lifetime.DEFAULT, List.of());
    }

    @Override
    public void remove(Object key) {
      cache.evict(key);
    }

    @Override
    public void removeAll() {
      cache.clear();
    }
  }

  /** Another provider's, which gets the plain calls that JCache specifies. */
  record Foreign<V>(Cache<Object, V> cache) implements ResolvedCache<V> {
    @Override
    public @Nullable V get(Object key) {
      return cache.get(key);
    }

    @Override
    public Call<V> begin(Object key) {
      V value = get(key);
      return value == null ? Call.uncached() : Call.answered(value);
    }

    @Override
    public void complete(Call<V> call, Object key, V result) {
      put(key, result);
    }

    @Override
    public void put(Object key, V value) {
      cache.put(key, value);
    }

    @Override
    public void remove(Object key) {
      cache.remove(key);
    }

    @Override
    public void removeAll() {
      cache.removeAll();
    }
  }
}
