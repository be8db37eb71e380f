package dev.mayfly.benchmarks;

import java.util.stream.LongStream;
import javax.cache.Cache;

/**
 * Gets or puts on Mayfly by value, beside their limit: the same call by reference, with a copy
 * written by hand.
 */
record Copying(Operation operation, Copied copied) implements Workload {
  private static final int ENTRIES = 64;

  @Override
  public Fixture open(Contender contender) {
    boolean byHand = contender == Contender.COPY_BY_HAND;
    Cache<Object, Object> cache =
        Caches.open(
            Contender.MAYFLY,
            byHand ? Setup.of(Setup.UNBOUNDED) : Setup.of(Setup.UNBOUNDED, Feature.BY_VALUE));
    Object[] keys = LongStream.range(0, ENTRIES).boxed().toArray();
    Object[] values = LongStream.range(0, ENTRIES).mapToObj(copied::of).toArray();
    for (int i = 0; i < ENTRIES; i++) {
      cache.put(keys[i], byHand ? copied.copyByHand(values[i]) : values[i]);
    }
    Call get =
        step -> {
          Object value = cache.get(keys[step & (ENTRIES - 1)]);
          return byHand ? copied.copyByHand(value) : value;
        };
    Call put =
        step -> {
          Object value = values[step & (ENTRIES - 1)];
          cache.put(keys[step & (ENTRIES - 1)], byHand ? copied.copyByHand(value) : value);
          return value;
        };
    return thread -> operation == Operation.GET ? get : put;
  }
}
