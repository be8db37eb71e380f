package dev.mayfly.internal.guard;

/** What {@link HeapGuard} needs from the JVM. Sizes are in bytes. */
interface Heap {
  long max();

  /** Counts garbage too. */
  long used();

  /**
   * Collects, and returns what was alive. A result below {@code enough} may still include garbage.
   */
  long measureLive(long enough);
}
