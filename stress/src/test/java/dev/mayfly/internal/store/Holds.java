package dev.mayfly.internal.store;

/** The current thread's list of claims and tickets. */
public final class Holds {
  private Holds() {}

  /** Lincheck abandons some interleavings halfway, and then uses the same threads again. */
  public static void forget() {
    Activity.slotsToWrite()[Activity.NEWEST_HOLD] = null;
  }
}
