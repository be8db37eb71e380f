package dev.mayfly.internal.heap;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A hash table of nodes that readers search without a lock, and that grows and shrinks one small
 * {@link Segment} at a time, so that no call pays for the size of the whole.
 *
 * <p>The whole table is ordered by hash: a directory maps the first bits to a segment, the next
 * bits choose a bucket, and chains are sorted. Resizing therefore never moves a node, which matters
 * because a node is also its key's claim. Growing cuts chains in two, and shrinking joins
 * neighbours. A join misleads no reader, who stops at the first greater hash. A cut can hide a
 * node, so it comes after the old segment is retired, and a reader who misses in a retired segment
 * looks again. The order also makes a hash a cursor that survives any resizing.
 *
 * <p>No lock is held around {@code equals} or {@code hashCode}, and removal calls neither.
 * LinearizabilityTest covers calls during resizing, and KeyFaultTest keys that throw or block.
 */
final class Table<K> implements Iterable<Node<K>> {
  /** The number of hashes, and so the end of a cursor. */
  static final long HASHES = 1L << Integer.SIZE;

  private static final VarHandle SLOT = MethodHandles.arrayElementVarHandle(Segment[].class);
  private static final int MIN_BUCKETS = 2;
  private static final int SEGMENT_BUCKETS = 2048;

  /** Past this depth segments grow instead of splitting, which bounds the directory. */
  private static final int MAX_DEPTH = 16;

  private final int segmentBuckets;

  /** Changed under {@code directoryLock}, by a thread that holds the lock of the old segment. */
  private volatile Segment<K>[] directory = newDirectory(1);

  private final SpinLock directoryLock = new SpinLock();

  Table() {
    this(SEGMENT_BUCKETS);
  }

  /** Makes a table whose segments split once they have {@code segmentBuckets} buckets. */
  Table(int segmentBuckets) {
    this.segmentBuckets = segmentBuckets;
    SLOT.setRelease(directory, 0, new Segment<K>(0, MIN_BUCKETS));
  }

  @SuppressWarnings("unchecked") // Arrays cannot be generic.
  private static <K> Segment<K>[] newDirectory(int length) {
    return (Segment<K>[]) new Segment<?>[length];
  }

  /** Fibonacci hashing: it moves every bit to the top, and spaces consecutive keys evenly. */
  static int hash(Object key) {
    return key.hashCode() * 0x9E3779B9;
  }

  private static int slot(int hash, int slots) {
    return (int) ((Integer.toUnsignedLong(hash) * slots) >>> Integer.SIZE);
  }

  Segment<K> segmentFor(int hash) {
    Segment<K>[] segments = directory;
    Segment<K> segment = segments[slot(hash, segments.length)];
    VarHandle.acquireFence();
    return segment;
  }

  /** Locks and returns the segment that covers {@code hash}. */
  Segment<K> lock(int hash) {
    while (true) {
      Segment<K> segment = segmentFor(hash);
      segment.lock();
      if (!segment.retired) {
        return segment;
      }
      segment.unlock();
    }
  }

  @Nullable Node<K> find(K key, int hash) {
    // Most hits are first in their chain, and are faster outside the loops.
    Node<K> first = segmentFor(hash).head(hash);
    return first != null && first.hash == hash && first.holds(key) ? first : search(key, hash);
  }

  private @Nullable Node<K> search(K key, int hash) {
    while (true) {
      Segment<K> segment = segmentFor(hash);
      for (Node<K> node = segment.head(hash); node != null; node = node.next()) {
        if (node.hash == hash) {
          if (node.holds(key)) {
            return node;
          }
          Node<K> member = node instanceof Crowd<K> crowd ? crowd.find(key) : null;
          if (member != null) {
            return member;
          }
        } else if (node.hash > hash) {
          break;
        }
      }
      if (!segment.retired) {
        return null;
      }
    }
  }

  /**
   * Adds a node unless the table has one for {@code key}.
   *
   * <p>New nodes go in front of those with the same hash. So if that run starts with the same node
   * as before {@code equals} was tried on it, with no lock held, nothing has joined it since.
   */
  boolean link(K key, Node<K> node) {
    int hash = node.hash;
    Node<K> searched = null;
    while (true) {
      Crowd<K> crowd = null;
      Segment<K> segment = lock(hash);
      try {
        if (needsMoreBuckets(segment)) {
          grow(segment, hash);
          continue;
        }
        Node<K> previous = segment.before(hash);
        Node<K> first = segment.after(previous, hash);
        if (first != null && first.hash == hash && first != searched) {
          searched = first;
        } else if (runNeedsCrowd(first, hash)) {
          crowd = first instanceof Crowd<K> existing ? existing : new Crowd<>(hash);
          if (crowd != first) {
            segment.insertAfter(previous, crowd);
          }
          crowd.population++;
        } else {
          segment.lowerBound(hash, node.earliestDeadline());
          segment.insertAfter(previous, node);
          return true;
        }
      } finally {
        segment.unlock();
      }
      if (crowd != null) {
        return join(crowd, node);
      }
      if (find(key, hash) != null) {
        return false;
      }
    }
  }

  private static boolean runNeedsCrowd(@Nullable Node<?> first, int hash) {
    int length = 0;
    for (Node<?> node = first; node != null && node.hash == hash; node = node.next()) {
      if (node instanceof Crowd || ++length == Crowd.THRESHOLD) {
        return true;
      }
    }
    return false;
  }

  private boolean join(Crowd<K> crowd, Node<K> node) {
    boolean joined = false;
    try {
      joined = crowd.add(node);
    } finally {
      if (joined) {
        lowerBound(node.hash, node.earliestDeadline());
      } else {
        unlink(node);
      }
    }
    return joined;
  }

  /** Takes a node out of its chain, or out of its crowd's count. */
  void unlink(Node<K> node) {
    int hash = node.hash;
    Segment<K> segment = lock(hash);
    try {
      if (!segment.remove(node)
          && segment.after(segment.before(hash), hash) instanceof Crowd<K> crowd
          && --crowd.population == 0) {
        segment.remove(crowd);
      }
      shrinkIfSparse(segment, hash);
    } finally {
      segment.unlock();
    }
  }

  /**
   * Does {@link Segment#removeIf} on the segment that starts at {@code cursor}, and returns its
   * span. The taker runs under the segment's lock.
   */
  long removeIf(int cursor, Predicate<Node<K>> taker, List<Node<K>> rest) {
    Segment<K> segment = lock(cursor);
    try {
      segment.removeIf(taker, rest);
      shrinkIfSparse(segment, cursor);
      return segment.span();
    } finally {
      segment.unlock();
    }
  }

  private void shrinkIfSparse(Segment<K> segment, int hash) {
    if (segment.count() < segment.bucketCount() / 16) {
      int buckets = Math.max(MIN_BUCKETS, 4 * Integer.highestOneBit(segment.count()));
      replace(segment, hash, segment.depth, buckets);
    }
  }

  void lowerBound(int hash, long deadline) {
    Segment<K> segment = lock(hash);
    try {
      segment.lowerBound(hash, deadline);
    } finally {
      segment.unlock();
    }
  }

  private static boolean needsMoreBuckets(Segment<?> segment) {
    int buckets = segment.bucketCount();
    return segment.count() > buckets - (buckets >> 2) && buckets < segment.span();
  }

  private void grow(Segment<K> segment, int hash) {
    int buckets = segment.bucketCount();
    if (buckets >= segmentBuckets && segment.depth < MAX_DEPTH) {
      replace(segment, hash, segment.depth + 1, buckets);
    } else {
      replace(segment, hash, segment.depth, buckets * 2);
    }
  }

  /** Replaces a locked segment with one of the same depth, or with two that are one deeper. */
  private void replace(Segment<K> old, int hash, int depth, int buckets) {
    // All allocation comes first, so that running out of memory leaves the table as it was.
    List<Node<K>> links = old.links();
    Segment<K> low = new Segment<>(depth, buckets);
    Segment<K> high = depth == old.depth ? low : new Segment<>(depth, buckets);
    deepenDirectory(depth);

    int highBit = (int) (old.span() >>> 1);
    for (Node<K> link : links) {
      ((link.hash & highBit) == 0 ? low : high).adopt(link);
    }
    relink(links, low, /* join= */ true);
    low.lock();
    if (high != low) {
      high.lock();
    }
    publish(old, hash, low, high);
    old.retired = true;
    relink(links, low, /* join= */ false);
    low.unlock();
    if (high != low) {
      high.unlock();
    }
  }

  /** Joins the neighbours that share a bucket of the new shape, or cuts apart those that do not. */
  private static <K> void relink(List<Node<K>> links, Segment<K> shape, boolean join) {
    for (int i = 1; i < links.size(); i++) {
      Node<K> link = links.get(i - 1);
      Node<K> following = links.get(i);
      Node<K> next = join ? following : null;
      if (shape.sameBucket(link.hash, following.hash) == join && link.next() != next) {
        link.setNext(next);
      }
    }
  }

  private void deepenDirectory(int depth) {
    directoryLock.lock();
    try {
      Segment<K>[] old = directory;
      if (old.length < 1 << depth) {
        Segment<K>[] doubled = newDirectory(old.length * 2);
        for (int i = 0; i < doubled.length; i++) {
          doubled[i] = old[i / 2];
        }
        directory = doubled;
      }
    } finally {
      directoryLock.unlock();
    }
  }

  private void publish(Segment<K> old, int hash, Segment<K> low, Segment<K> high) {
    directoryLock.lock();
    try {
      Segment<K>[] segments = directory;
      int slots = segments.length >> old.depth;
      int first = slot(hash, segments.length) & -slots;
      for (int i = 0; i < slots; i++) {
        SLOT.setRelease(segments, first + i, i < slots / 2 ? low : high);
      }
    } finally {
      directoryLock.unlock();
    }
  }

  /** Visits each node that stays throughout exactly once, and perhaps some that are gone. */
  @Override
  public Iterator<Node<K>> iterator() {
    return new Iterator<>() {
      private final List<Node<K>> batch = new ArrayList<>();
      private int position;
      private long cursor;

      @Override
      public boolean hasNext() {
        while (position == batch.size() && cursor < HASHES) {
          batch.clear();
          position = 0;
          cursor += copySegment((int) cursor, batch);
        }
        return position < batch.size();
      }

      @Override
      public Node<K> next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return batch.get(position++);
      }
    };
  }

  /**
   * Adds the nodes of the segment that starts at {@code cursor}, and returns its span. Segments
   * never merge, so the cursor plus the span is again the start of one.
   */
  long copySegment(int cursor, List<Node<K>> nodes) {
    Segment<K> segment = lock(cursor);
    try {
      segment.forEachEntry(nodes::add);
      return segment.span();
    } finally {
      segment.unlock();
    }
  }
}
