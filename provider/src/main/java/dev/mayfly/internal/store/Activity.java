package dev.mayfly.internal.store;

import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** What the current thread is in the middle of, that other threads may be waiting for. */
public final class Activity {
  static final int NEWEST_HOLD = 0;
  private static final int LISTENING_TO = 1;

  // An Object[] rather than a class of ours, so that an idle pool thread pins no class loader.
  private static final ThreadLocal<@Nullable Object[]> SLOTS =
      ThreadLocal.withInitial(() -> new Object[2]);

  private Activity() {}

  /**
   * Returns the slots, which stay the same while the thread holds anything. Otherwise it now and
   * then replaces them, to keep them young and in this thread's own memory. Storing into old ones
   * pays the collector's barrier, and perhaps shares a cache line with another thread's.
   */
  static @Nullable Object[] slotsToWrite() {
    @Nullable Object[] slots = SLOTS.get();
    if (slots[NEWEST_HOLD] == null && (ThreadLocalRandom.current().nextInt() & 255) == 0) {
      slots = slots.clone();
      SLOTS.set(slots);
    }
    return slots;
  }

  static @Nullable Hold newestHold() {
    return (Hold) SLOTS.get()[NEWEST_HOLD];
  }

  /** Whether the thread has a {@link Hold}, on any store. */
  public static boolean holdsAnything() {
    return newestHold() != null;
  }

  /** Whether it neither holds anything nor runs a listener, and so may wait for listeners. */
  public static boolean isIdle() {
    @Nullable Object[] slots = SLOTS.get();
    return slots[NEWEST_HOLD] == null && slots[LISTENING_TO] == null;
  }

  /** Returns what stands for the cache of its outermost running listener, if any. */
  public static @Nullable Object listeningTo() {
    return SLOTS.get()[LISTENING_TO];
  }

  /** Marks a listener's start. Returns true if it is the outermost, which must be ended. */
  public static boolean startListening(Object origin) {
    @Nullable Object[] slots = slotsToWrite();
    if (slots[LISTENING_TO] != null) {
      return false;
    }
    slots[LISTENING_TO] = origin;
    return true;
  }

  public static void endListening() {
    SLOTS.get()[LISTENING_TO] = null;
  }
}
