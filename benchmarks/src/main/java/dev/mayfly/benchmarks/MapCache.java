package dev.mayfly.benchmarks;

import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentMap;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.configuration.Configuration;
import javax.cache.integration.CompletionListener;
import javax.cache.processor.EntryProcessor;
import javax.cache.processor.EntryProcessorResult;
import javax.cache.processor.MutableEntry;
import org.jspecify.annotations.Nullable;

/**
 * A map behind the {@link Cache} interface, with none of a cache's duties. With a clock it also
 * reads the time once for each call or iterated entry, the least that exact expiry takes.
 */
final class MapCache implements Cache<Object, Object> {
  private final ConcurrentMap<Object, Object> map;
  private final boolean readsClock;

  MapCache(ConcurrentMap<Object, Object> map, boolean readsClock) {
    this.map = map;
    this.readsClock = readsClock;
  }

  private ConcurrentMap<Object, Object> map() {
    readClock();
    return map;
  }

  private void readClock() {
    if (readsClock && System.currentTimeMillis() == Long.MAX_VALUE) {
      map.clear();
    }
  }

  @Override
  public @Nullable Object get(Object key) {
    return map().get(key);
  }

  @Override
  public Map<Object, Object> getAll(Set<?> keys) {
    readClock();
    var found = new HashMap<Object, Object>(2 * keys.size());
    for (Object key : keys) {
      Object value = map.get(key);
      if (value != null) {
        found.put(key, value);
      }
    }
    return found;
  }

  @Override
  public boolean containsKey(Object key) {
    return map().containsKey(key);
  }

  @Override
  public void put(Object key, Object value) {
    map().put(key, value);
  }

  @Override
  public @Nullable Object getAndPut(Object key, Object value) {
    return map().put(key, value);
  }

  @Override
  public void putAll(Map<?, ?> entries) {
    map().putAll(entries);
  }

  @Override
  public boolean putIfAbsent(Object key, Object value) {
    return map().putIfAbsent(key, value) == null;
  }

  @Override
  public boolean remove(Object key) {
    return map().remove(key) != null;
  }

  @Override
  public boolean remove(Object key, Object value) {
    return map().remove(key, value);
  }

  @Override
  public @Nullable Object getAndRemove(Object key) {
    return map().remove(key);
  }

  @Override
  public boolean replace(Object key, Object expected, Object value) {
    return map().replace(key, expected, value);
  }

  @Override
  public boolean replace(Object key, Object value) {
    return map().replace(key, value) != null;
  }

  @Override
  public @Nullable Object getAndReplace(Object key, Object value) {
    return map().replace(key, value);
  }

  @Override
  public void removeAll(Set<?> keys) {
    keys.forEach(map()::remove);
  }

  @Override
  public void removeAll() {
    clear();
  }

  @Override
  public void clear() {
    map().clear();
  }

  @Override
  public <T> @Nullable T invoke(
      Object key, EntryProcessor<Object, Object, T> processor, Object... arguments) {
    readClock();
    return process(key, processor, arguments);
  }

  @Override
  public <T> Map<Object, EntryProcessorResult<T>> invokeAll(
      Set<?> keys, EntryProcessor<Object, Object, T> processor, Object... arguments) {
    readClock();
    var results = new HashMap<Object, EntryProcessorResult<T>>(2 * keys.size());
    for (Object key : keys) {
      T result = process(key, processor, arguments);
      results.put(key, () -> result);
    }
    return results;
  }

  private <T> @Nullable T process(
      Object key, EntryProcessor<Object, Object, T> processor, Object[] arguments) {
    var entry = new MapEntry<T>(key, null);
    map.compute(
        key,
        (unused, value) -> {
          entry.value = value;
          entry.result = processor.process(entry, arguments);
          return entry.value;
        });
    return entry.result;
  }

  @Override
  public Iterator<Entry<Object, Object>> iterator() {
    Iterator<Map.Entry<Object, Object>> entries = map.entrySet().iterator();
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return entries.hasNext();
      }

      @Override
      public Entry<Object, Object> next() {
        readClock();
        Map.Entry<Object, Object> entry = entries.next();
        return new MapEntry<Void>(entry.getKey(), entry.getValue());
      }
    };
  }

  @Override
  public void close() {}

  @Override
  public boolean isClosed() {
    return false;
  }

  @Override
  public String getName() {
    return "map";
  }

  @Override
  public <T> T unwrap(Class<T> type) {
    return type.cast(map);
  }

  @Override
  public void loadAll(Set<?> keys, boolean replace, CompletionListener listener) {
    throw new UnsupportedOperationException("A map has no loader");
  }

  @Override
  public <C extends Configuration<Object, Object>> C getConfiguration(Class<C> type) {
    throw new UnsupportedOperationException("A map has no configuration");
  }

  @Override
  public CacheManager getCacheManager() {
    throw new UnsupportedOperationException("A map has no manager");
  }

  @Override
  public void registerCacheEntryListener(CacheEntryListenerConfiguration<Object, Object> listener) {
    throw new UnsupportedOperationException("A map has no listeners");
  }

  @Override
  public void deregisterCacheEntryListener(
      CacheEntryListenerConfiguration<Object, Object> listener) {
    throw new UnsupportedOperationException("A map has no listeners");
  }

  private static final class MapEntry<R> implements MutableEntry<Object, Object> {
    private final Object key;
    private @Nullable Object value;
    private @Nullable R result;

    MapEntry(Object key, @Nullable Object value) {
      this.key = key;
      this.value = value;
    }

    @Override
    public Object getKey() {
      return key;
    }

    @Override
    public @Nullable Object getValue() {
      return value;
    }

    @Override
    public boolean exists() {
      return value != null;
    }

    @Override
    public void remove() {
      value = null;
    }

    @Override
    public void setValue(Object value) {
      this.value = value;
    }

    @Override
    public <T> T unwrap(Class<T> type) {
      return type.cast(this);
    }
  }
}
