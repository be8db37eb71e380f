package dev.mayfly.benchmarks;

import dev.mayfly.MayflyCache;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.cache.Cache;
import org.jspecify.annotations.Nullable;

/** One thread's calls on a cache, with every argument made beforehand. */
final class Caller implements Workload.Call {
  static final int BATCH_SIZE = 100;
  private static final int BATCHES = 64;

  final Cache<Object, Object> cache;
  private final Operation.Body body;
  private final Object[] keys;
  private final Object[] values;
  private final List<Map<Object, Object>> batches = new ArrayList<>();

  /** The length of each array is a power of two. */
  Caller(Cache<Object, Object> cache, Operation operation, Object[] keys, Object[] values) {
    this.cache = cache;
    this.body = operation.body;
    this.keys = keys;
    this.values = values;
    if (Arrays.stream(keys).distinct().limit(BATCH_SIZE).count() < BATCH_SIZE) {
      throw new IllegalArgumentException("A batch needs " + BATCH_SIZE + " different keys");
    }
    for (int step = 0; batches.size() < BATCHES; ) {
      var batch = new HashMap<Object, Object>();
      for (; batch.size() < BATCH_SIZE; step++) {
        batch.put(key(step), value(step));
      }
      batches.add(batch);
    }
  }

  @Override
  public @Nullable Object run(int step) {
    return body.run(this, step);
  }

  MayflyCache<Object, Object> mayfly() {
    return (MayflyCache<Object, Object>) cache;
  }

  Object key(int step) {
    return keys[step & (keys.length - 1)];
  }

  Object value(int step) {
    return values[step & (values.length - 1)];
  }

  /** Returns the value that the cache was filled with. */
  Object firstValue() {
    return values[0];
  }

  Map<Object, Object> entries(int step) {
    return batches.get(step & (BATCHES - 1));
  }

  Set<Object> keys(int step) {
    return entries(step).keySet();
  }
}
