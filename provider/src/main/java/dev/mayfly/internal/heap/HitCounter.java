package dev.mayfly.internal.heap;

import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Also counts each node's hits, so that a snapshot can put the most used first. Eviction's bits
 * cannot tell: their time stands still while nothing is inserted, and only a bound keeps them.
 *
 * <p>It is a Morris counter, as in Redis's LFU: exact at first, and then ever less likely to move,
 * so that a popular node's cache line is seldom written.
 */
final class HitCounter extends Usage {
  static final int MAX_HITS = Byte.MAX_VALUE;
  private static final int EXACT_HITS = 16;
  private static final int STEPS_PER_DOUBLING = 4;

  private final @Nullable Usage forEviction;

  private HitCounter(@Nullable Usage forEviction) {
    this.forEviction = forEviction;
  }

  /** Returns the supertype, so that a JVM without snapshots never loads this class. */
  static Usage around(@Nullable Usage forEviction) {
    return new HitCounter(forEviction);
  }

  @Override
  void record(Node<?> node) {
    if (forEviction != null) {
      forEviction.record(node);
    }
    int hits = node.hits;
    if (hits < EXACT_HITS || (hits < MAX_HITS && winsDraw(hits))) {
      node.hits = (byte) (hits + 1);
    }
  }

  private static boolean winsDraw(int hits) {
    return Integer.numberOfTrailingZeros(ThreadLocalRandom.current().nextInt())
        > (hits - EXACT_HITS) / STEPS_PER_DOUBLING;
  }
}
