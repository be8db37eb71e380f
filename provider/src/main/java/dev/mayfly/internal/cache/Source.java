package dev.mayfly.internal.cache;

import dev.mayfly.internal.store.Claim;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.cache.Cache;
import javax.cache.configuration.CompleteConfiguration;
import javax.cache.integration.CacheLoader;
import javax.cache.integration.CacheLoaderException;
import javax.cache.integration.CacheWriter;
import javax.cache.integration.CacheWriterException;
import org.jspecify.annotations.Nullable;

/** The system behind a cache: its loader and writer, with their failures wrapped as JCache asks. */
final class Source<K, V> {
  private final String cacheName;
  private final Callbacks callbacks;
  private final boolean readThrough;
  private final @Nullable CacheLoader<K, V> loader;
  private final @Nullable CacheWriter<K, V> writer;

  @SuppressWarnings("unchecked") // A writer of supertypes only consumes K and V.
  Source(String cacheName, CompleteConfiguration<K, V> configuration, Callbacks callbacks) {
    this.cacheName = cacheName;
    this.callbacks = callbacks;
    var loaders = configuration.getCacheLoaderFactory();
    var writers = configuration.getCacheWriterFactory();
    loader = loaders == null ? null : callbacks.create(loaders, "loader");
    writer =
        writers == null || !configuration.isWriteThrough()
            ? null
            : (CacheWriter<K, V>) callbacks.create(writers, "writer");
    readThrough = loader != null && configuration.isReadThrough();
  }

  boolean hasLoader() {
    return loader != null;
  }

  boolean readsThrough() {
    return readThrough;
  }

  boolean writesThrough() {
    return writer != null;
  }

  @Nullable V load(K key) {
    return callLoader(loader -> loader.load(key));
  }

  Map<K, V> loadAll(List<K> keys) {
    Map<K, V> loaded = callLoader(loader -> loader.loadAll(keys));
    return loaded == null ? Map.of() : loaded;
  }

  void write(K key, V value) {
    if (writer != null) {
      callWriter(writer, writer -> writer.write(new WrittenEntry<>(key, value)));
    }
  }

  void delete(K key) {
    if (writer != null) {
      callWriter(writer, writer -> writer.delete(key));
    }
  }

  /** Writes the changes, and passes each that succeeded to {@code done}, even if others failed. */
  void writeAll(List<Change<K, V>> changes, Consumer<Change<K, V>> done) {
    Function<Change<K, V>, Cache.Entry<? extends K, ? extends V>> toEntry =
        change -> new WrittenEntry<>(change.claim().key(), change.value());
    callInBulk(changes, toEntry, CacheWriter::writeAll, done);
  }

  /** Likewise for deletions. */
  void deleteAll(List<Claim<K>> claims, Consumer<Claim<K>> done) {
    callInBulk(claims, Claim::key, CacheWriter::deleteAll, done);
  }

  /**
   * A bulk writer that throws leaves what it did not finish in the collection that it was given.
   */
  private <T, A> void callInBulk(
      List<T> items,
      Function<T, A> toArgument,
      BiConsumer<CacheWriter<K, V>, Collection<A>> call,
      Consumer<T> done) {
    if (writer == null || items.isEmpty()) {
      items.forEach(done);
      return;
    }
    List<A> arguments = items.stream().map(toArgument).toList();
    // A set, since writers remove what they have done one by one.
    Collection<A> unfinished = new LinkedHashSet<>(arguments);
    boolean failed = true;
    try {
      callWriter(writer, writer -> call.accept(writer, unfinished));
      failed = false;
    } finally {
      for (int i = 0; i < items.size(); i++) {
        if (!failed || !unfinished.contains(arguments.get(i))) {
          done.accept(items.get(i));
        }
      }
    }
  }

  private <T> @Nullable T callLoader(Function<CacheLoader<K, V>, @Nullable T> call) {
    enter();
    try {
      return call.apply(Objects.requireNonNull(loader));
    } catch (CacheLoaderException e) {
      throw e;
    } catch (Exception e) {
      throw new CacheLoaderException(failure("loader", e), e);
    } finally {
      callbacks.exit();
    }
  }

  private void callWriter(CacheWriter<K, V> writer, Consumer<CacheWriter<K, V>> call) {
    enter();
    try {
      call.accept(writer);
    } catch (CacheWriterException e) {
      throw e;
    } catch (Exception e) {
      throw new CacheWriterException(failure("writer", e), e);
    } finally {
      callbacks.exit();
    }
  }

  private void enter() {
    if (!callbacks.enter()) {
      throw CacheLifecycle.closed(cacheName);
    }
  }

  private String failure(String what, Exception cause) {
    return "The %s of cache '%s' threw %s.".formatted(what, cacheName, cause.getClass().getName());
  }

  /** Compared by identity, so that a bulk write hashes no value. */
  private static final class WrittenEntry<K, V> implements Cache.Entry<K, V> {
    private final K key;
    private final V value;

    WrittenEntry(K key, V value) {
      this.key = key;
      this.value = value;
    }

    @Override
    public K getKey() {
      return key;
    }

    @Override
    public V getValue() {
      return value;
    }

    @Override
    public <T> T unwrap(Class<T> type) {
      return Arguments.unwrap(this, type);
    }
  }
}
