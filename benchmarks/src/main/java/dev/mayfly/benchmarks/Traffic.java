package dev.mayfly.benchmarks;

import java.util.SplittableRandom;
import java.util.function.IntSupplier;
import org.apache.commons.math3.distribution.ZipfDistribution;
import org.apache.commons.math3.random.Well512a;

/** Which keys are asked for, when the cache was filled with those numbered below its size. */
enum Traffic {
  ZIPF,
  UNIFORM,
  /** Zipf over keys that are not in the cache. */
  ABSENT,
  /** Zipf over 32 times more keys than the bound allows. */
  OVERFLOWING;

  /** Returns a thread's key numbers, which are the same for every contender. */
  int[] sequence(int entries, int thread) {
    int keys = this == OVERFLOWING ? 32 * entries : entries;
    IntSupplier next;
    if (this == UNIFORM) {
      var random = new SplittableRandom(thread);
      next = () -> random.nextInt(keys);
    } else {
      var ranks = new ZipfDistribution(new Well512a(thread), keys, 0.99);
      int first = this == ABSENT ? entries : 0;
      next = () -> first + ranks.sample() - 1;
    }
    int[] sequence = new int[Math.min(2 * Integer.highestOneBit(keys), 1 << 20)];
    for (int i = 0; i < sequence.length; i++) {
      sequence[i] = next.getAsInt();
    }
    return sequence;
  }
}
