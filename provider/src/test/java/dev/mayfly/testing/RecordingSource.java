package dev.mayfly.testing;

import static java.util.stream.Collectors.joining;

import dev.mayfly.MayflyConfiguration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import javax.cache.Cache;
import javax.cache.integration.CacheLoader;
import javax.cache.integration.CacheWriter;

/**
 * A loader and writer that keeps each call as a line, such as {@code load k}, {@code write k=1} or
 * {@code deleteAll a b}. A bulk call's keys are sorted.
 */
public class RecordingSource<K, V> implements CacheLoader<K, V>, CacheWriter<K, V> {
  private final BlockingQueue<String> calls = new LinkedBlockingQueue<>();
  private final Set<Object> refused = ConcurrentHashMap.newKeySet();
  private final Function<K, V> contents;

  /** Creates a source that loads what {@code contents} returns, or nothing if that is null. */
  public RecordingSource(Function<K, V> contents) {
    this.contents = contents;
  }

  /** Returns the configuration, reading and writing through this source. */
  public MayflyConfiguration<K, V> behind(MayflyConfiguration<K, V> configuration) {
    return configuration
        .withLoader(() -> this)
        .withReadThrough(true)
        .withWriter(() -> this)
        .withWriteThrough(true);
  }

  /** Makes calls on the key throw {@link IllegalStateException}. Bulk writes finish the rest. */
  public void refuse(K key) {
    refused.add(key);
  }

  /** Returns and forgets the calls so far. */
  public List<String> drain() {
    List<String> lines = new ArrayList<>();
    calls.drainTo(lines);
    return lines;
  }

  @Override
  public V load(K key) {
    calls.add("load " + key);
    failIf(refused.contains(key));
    return contents.apply(key);
  }

  @Override
  public Map<K, V> loadAll(Iterable<? extends K> keys) {
    addBulk("loadAll", StreamSupport.stream(keys.spliterator(), false));
    Map<K, V> loaded = new HashMap<>();
    for (K key : keys) {
      failIf(refused.contains(key));
      loaded.computeIfAbsent(key, contents);
    }
    return loaded;
  }

  @Override
  public void write(Cache.Entry<? extends K, ? extends V> entry) {
    calls.add("write " + describe(entry));
    failIf(refused.contains(entry.getKey()));
  }

  @Override
  public void writeAll(Collection<Cache.Entry<? extends K, ? extends V>> entries) {
    addBulk("writeAll", entries.stream().map(RecordingSource::describe));
    entries.removeIf(entry -> !refused.contains(entry.getKey()));
    failIf(!entries.isEmpty());
  }

  @Override
  public void delete(Object key) {
    calls.add("delete " + key);
    failIf(refused.contains(key));
  }

  @Override
  public void deleteAll(Collection<?> keys) {
    addBulk("deleteAll", keys.stream());
    keys.removeIf(key -> !refused.contains(key));
    failIf(!keys.isEmpty());
  }

  private void addBulk(String method, Stream<?> arguments) {
    calls.add(arguments.map(String::valueOf).sorted().collect(joining(" ", method + " ", "")));
  }

  private static String describe(Cache.Entry<?, ?> entry) {
    return entry.getKey() + "=" + entry.getValue();
  }

  private static void failIf(boolean refused) {
    if (refused) {
      throw new IllegalStateException("The source refuses this key.");
    }
  }
}
