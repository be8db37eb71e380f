package dev.mayfly.concurrency;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import javax.cache.Cache;
import javax.cache.integration.CacheLoader;
import javax.cache.integration.CacheWriter;

/** A loader and writer that runs a test's code for each key. */
final class Backend implements CacheLoader<String, Long>, CacheWriter<String, Long>, AutoCloseable {
  static final Long LOADED = 100L;

  final AtomicInteger loads = new AtomicInteger();
  volatile Long value = LOADED;
  volatile Consumer<String> onLoad = key -> {};
  volatile Consumer<String> onWrite = key -> {};
  volatile boolean closed;

  /** Returns a hook that acts on one key only. */
  static Consumer<String> at(String key, Runnable action) {
    return actual -> {
      if (actual.equals(key)) {
        action.run();
      }
    };
  }

  @Override
  public Long load(String key) {
    loads.incrementAndGet();
    Long read = value;
    onLoad.accept(key);
    return read;
  }

  @Override
  public Map<String, Long> loadAll(Iterable<? extends String> keys) {
    Map<String, Long> values = new HashMap<>();
    keys.forEach(key -> values.put(key, load(key)));
    return values;
  }

  @Override
  public void write(Cache.Entry<? extends String, ? extends Long> entry) {
    onWrite.accept(entry.getKey());
  }

  @Override
  public void writeAll(Collection<Cache.Entry<? extends String, ? extends Long>> entries) {
    entries.forEach(this::write);
  }

  @Override
  public void delete(Object key) {
    onWrite.accept((String) key);
  }

  @Override
  public void deleteAll(Collection<?> keys) {
    keys.forEach(this::delete);
  }

  @Override
  public void close() {
    closed = true;
  }
}
