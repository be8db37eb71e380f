package dev.mayfly.internal.cache;

import dev.mayfly.Lifetime;
import dev.mayfly.internal.store.Claim;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import javax.cache.processor.EntryProcessor;
import javax.cache.processor.EntryProcessorException;
import javax.cache.processor.EntryProcessorResult;
import org.jspecify.annotations.Nullable;

/** Runs entry processors: each on a {@link ProcessedEntry}, under its key's claim. */
final class Processors<K, V> {
  private final CacheContext<K, V> context;
  private final Writes<K, V> writes;

  Processors(CacheContext<K, V> context, Writes<K, V> writes) {
    this.context = context;
    this.writes = writes;
  }

  <T> @Nullable T invoke(K key, EntryProcessor<K, V, T> processor, Object[] args) {
    long start = context.statistics().start();
    try (Claim<K> claim = context.claims().one(key)) {
      context.statistics().read(start, claim.value() != null);
      ProcessedEntry<K, V> entry = new ProcessedEntry<>(context, claim);
      T result;
      try {
        result = processor.process(entry, args);
      } catch (Exception e) {
        throw processorFailure(e);
      }
      entry.commit(writes, start);
      return result;
    }
  }

  /** Collects each key's result or failure, so that one key's failure stops no other. */
  <T> Map<K, EntryProcessorResult<T>> forEach(List<K> keys, Function<K, @Nullable T> invocation) {
    Map<K, EntryProcessorResult<T>> results = new HashMap<>(keys.size() + keys.size() / 3 + 1);
    for (K key : keys) {
      try {
        T result = invocation.apply(key);
        if (result != null) {
          results.put(key, () -> result);
        }
      } catch (Exception e) {
        EntryProcessorException failure = processorFailure(e);
        results.put(
            key,
            () -> {
              throw failure;
            });
      }
    }
    return results;
  }

  /** Wraps once only, because Spring unwraps once. */
  private EntryProcessorException processorFailure(Exception e) {
    return e instanceof EntryProcessorException own
        ? own
        : new EntryProcessorException(
            "Processing an entry of cache '%s' failed with %s."
                .formatted(context.name(), e.getClass().getName()),
            e);
  }

  long increment(K key, long delta, Lifetime ifCreated) {
    long start = context.statistics().start();
    try (Claim<K> claim = context.claims().one(key)) {
      ProcessedEntry<K, V> entry = new ProcessedEntry<>(context, claim);
      long sum = entry.increment(delta, ifCreated);
      context.statistics().read(start, claim.value() != null);
      entry.commit(writes, start);
      return sum;
    }
  }
}
