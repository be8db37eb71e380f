package dev.mayfly.internal.heap;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The half of {@link Table} that finds a hash's segment. A hash's first bits choose its bucket, and
 * those that follow are its <em>position</em> here. The other way round, a reader would have to
 * load the segment's depth before it could choose the bucket, which makes a hit a tenth slower.
 */
abstract class Directory<K> {
  /** The number of positions, and so the end of a cursor. */
  static final long POSITIONS = 1L << Integer.SIZE;

  private static final VarHandle SLOT = MethodHandles.arrayElementVarHandle(Object[].class);

  /** How many bits choose among the buckets of a full-sized segment. */
  final int bucketBits;

  private final SpinLock lock = new SpinLock();

  // Changed together under lock, by a thread that also holds the lock of the old segment.
  private volatile Segment<K>[] segments;

  /** The buckets of each of those segments, which is all that readers need. */
  private volatile @Nullable Node<K>[][] pages;

  // What follows from the number of pages, ready so that a reader need not wait for that number.
  private volatile int mask;
  private int shift;

  @SuppressWarnings("unchecked") // Arrays cannot be generic.
  Directory(int segmentBuckets, Segment<K> first) {
    bucketBits = Integer.numberOfTrailingZeros(segmentBuckets);
    segments = (Segment<K>[]) new Segment<?>[] {first};
    pages = (Node<K>[][]) new Node<?>[][] {first.buckets};
  }

  final int position(int hash) {
    return hash << bucketBits;
  }

  /** Maps a number onto the slots by its first bits. */
  static int slot(int bits, int slots) {
    return (int) ((Integer.toUnsignedLong(bits) * slots) >>> Integer.SIZE);
  }

  final Segment<K> segmentAt(int position) {
    Segment<K>[] all = segments;
    Segment<K> segment = all[slot(position, all.length)];
    VarHandle.acquireFence();
    return segment;
  }

  final @Nullable Node<K>[] pageFor(int hash) {
    @Nullable Node<K>[][] all = pages;
    @Nullable Node<K>[] page = all[slot(position(hash), all.length)];
    VarHandle.acquireFence();
    return page;
  }

  /** Like {@link #pageFor} and sooner, but it may give another page while the directory deepens. */
  final @Nullable Node<K>[] likelyPageFor(int hash) {
    // The mask before the pages, which are written in the other order and so are long enough.
    int slot = (hash >>> shift) & mask;
    @Nullable Node<K>[] page = pages[slot];
    VarHandle.acquireFence();
    return page;
  }

  /** Makes room for segments of this depth. */
  final void deepen(int depth) {
    lock.lock();
    try {
      if (segments.length < 1 << depth) {
        Segment<K>[] deeper = doubled(segments);
        pages = doubled(pages);
        segments = deeper;
        shift = Integer.SIZE - bucketBits - depth;
        mask = deeper.length - 1;
      }
    } finally {
      lock.unlock();
    }
  }

  private static <T> T[] doubled(T[] slots) {
    T[] doubled = Arrays.copyOf(slots, slots.length * 2);
    for (int i = 0; i < doubled.length; i++) {
      doubled[i] = slots[i / 2];
    }
    return doubled;
  }

  /** Puts a locked segment's successors, which may be one, in its place. */
  final void publish(Segment<K> old, int position, Segment<K> low, Segment<K> high) {
    lock.lock();
    try {
      int slots = segments.length >> old.depth;
      int first = slot(position, segments.length) & -slots;
      for (int i = 0; i < slots; i++) {
        Segment<K> successor = i < slots / 2 ? low : high;
        SLOT.setRelease(pages, first + i, successor.buckets);
        SLOT.setRelease(segments, first + i, successor);
      }
    } finally {
      lock.unlock();
    }
  }
}
