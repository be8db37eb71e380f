package dev.mayfly.internal.guard;

import java.lang.ref.WeakReference;
import java.util.function.LongSupplier;

/**
 * Picks the writes after which the {@link HeapGuard} looks at the heap: those whose thread sees
 * that it has moved by a hundredth. As in an allocation profiler, a write's chance grows with its
 * size, and a huge one is always picked. So is the first after a collection, which may have freed
 * just as much as the write took.
 *
 * <p>Asking the JVM takes a lock, so a thread first asks the clock whether a hundredth could have
 * been allocated yet. In a tight loop it skips even that for a few writes: no more than would fit
 * in the heap if each made and copied a tenth of it. One write in so many, chosen by chance, would
 * miss a burst of huge values. Threads share stripes without a lock, since a race only moves a
 * look.
 */
final class WriteSampler {
  private static final int STRIPES =
      Math.min(64, 4 * Integer.highestOneBit(Runtime.getRuntime().availableProcessors()));

  // A stripe's slots, and its length, which keeps stripes on cache lines of their own.
  private static final int CREDIT = 8;
  private static final int CREDIT_PER_READING = 9;
  private static final int POLLED_AT_NANOS = 10;
  private static final int USED_AT_PICK = 11;
  private static final int STRIPE_LENGTH = 16;

  /** The credit that a write of unknown size takes. One that is seen to be small takes 1. */
  private static final int UNKNOWN_SIZE = 32;

  private static final int SMALL_LENGTH = 1024;
  private static final int FASTEST_BYTES_PER_NANO = 20;

  private final Heap heap;
  private final LongSupplier nanoTime;
  private final long percent;
  private final long[] slots = new long[(STRIPES + 1) * STRIPE_LENGTH];

  /** Any collection clears it. */
  private volatile WeakReference<Object> canary = new WeakReference<>(new Object());

  WriteSampler(Heap heap, long percent, LongSupplier nanoTime) {
    this.heap = heap;
    this.percent = percent;
    this.nanoTime = nanoTime;
  }

  /** Returns zero, or for a picked write how far the heap has moved since this thread's last. */
  long pick(Object key, Object storedValue) {
    int stripe = ((int) Thread.currentThread().getId() & (STRIPES - 1)) * STRIPE_LENGTH;
    long credit =
        slots[stripe + CREDIT] - (isSmall(storedValue) && isSmall(key) ? 1 : UNKNOWN_SIZE);
    slots[stripe + CREDIT] = credit;
    return credit >= 0 ? 0 : poll(stripe);
  }

  private long poll(int stripe) {
    long now = nanoTime.getAsLong();
    if (Math.abs(now - slots[stripe + POLLED_AT_NANOS]) < percent / FASTEST_BYTES_PER_NANO) {
      slots[stripe + CREDIT] = slots[stripe + CREDIT_PER_READING];
      return 0;
    }
    long used = heap.used();
    long writesToSpare = Math.max(0, 75 * percent - used) / (20 * percent);
    slots[stripe + CREDIT] = 0;
    slots[stripe + CREDIT_PER_READING] = (writesToSpare + 1) * UNKNOWN_SIZE - 1;
    slots[stripe + POLLED_AT_NANOS] = now;
    long moved = used - slots[stripe + USED_AT_PICK];
    if (canary.refersTo(null)) {
      canary = new WeakReference<>(new Object());
    } else if (Math.abs(moved) < percent) {
      return 0;
    }
    slots[stripe + USED_AT_PICK] = used;
    return moved == 0 ? -1 : moved;
  }

  private static boolean isSmall(Object object) {
    return object instanceof String text
        ? text.length() <= SMALL_LENGTH
        : object instanceof byte[] bytes
            ? bytes.length <= SMALL_LENGTH
            : object instanceof Long || object instanceof Integer;
  }
}
