package dev.mayfly.redis.store;

import dev.mayfly.redis.format.Layout;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** The buckets that need a look. Any thread adds, and one drains. */
final class Buckets {
  private final AtomicLong bits = new AtomicLong();

  void add(int bucket) {
    bits.accumulateAndGet(1L << bucket, (old, bit) -> old | bit);
  }

  void addAll() {
    bits.set(-1);
  }

  boolean isEmpty() {
    return bits.get() == 0;
  }

  List<Integer> drain() {
    long drained = bits.getAndSet(0);
    return drained == 0
        ? List.of()
        : IntStream.range(0, Layout.BUCKETS).filter(b -> (drained >>> b & 1) != 0).boxed().toList();
  }
}
