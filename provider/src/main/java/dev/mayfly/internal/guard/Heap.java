package dev.mayfly.internal.guard;

/** What {@link HeapGuard} needs from the JVM. Sizes are in bytes. */
interface Heap {
  long max();

  /** Counts garbage too. */
  long used();

  /** Collects, and returns what was alive. It errs on the low side. */
  long measureLive();

  /** Runs {@code listener} after each collection, until the result is run. */
  Runnable watch(Runnable listener);
}
