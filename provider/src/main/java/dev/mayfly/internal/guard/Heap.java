package dev.mayfly.internal.guard;

/** What {@link HeapGuard} needs from the JVM. Sizes are in bytes. */
interface Heap {
  long max();

  /** Returns how much of {@link #max} long-lived objects can count on. */
  long usable();

  /** Counts garbage too. */
  long used();

  /**
   * Collects, and returns what was alive. A result below {@code enough} may still include garbage.
   */
  long measureLive(long enough);
}
