package dev.mayfly.internal.heap;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A hash table of nodes that readers search without a lock, and that grows and shrinks one small
 * {@link Segment} at a time, so that no call pays for the size of the whole. This is extendible
 * hashing (Fagin et al., 1979), with chains in place of pages of fixed size.
 *
 * <p>Chains are sorted by hash, so resizing never moves a node, which matters because a node is
 * also its key's claim. Growing and splitting cut chains in two, and shrinking joins neighbours. A
 * join misleads no reader. A cut can hide a node, so it comes after the new segments are published,
 * and a reader who misses in a replaced segment looks again. A position in the {@link Directory} is
 * a cursor that survives any resizing.
 *
 * <p>No lock is held around {@code equals} or {@code hashCode}, and removal calls neither.
 * LinearizabilityTest covers calls during resizing, and KeyFaultTest keys that throw or block.
 */
final class Table<K> extends Directory<K> implements Iterable<Node<K>> {
  private static final int MIN_BUCKETS = 2;

  /** Segments split no further, which bounds the directory. It is enough for 100,000,000 keys. */
  private static final int MAX_DEPTH = 16;

  Table() {
    this(Segment.FULL_SIZE);
  }

  /** Makes a table whose segments split once they have {@code segmentBuckets} buckets. */
  Table(int segmentBuckets) {
    super(segmentBuckets, new Segment<>(0, MIN_BUCKETS));
  }

  /** Fibonacci hashing: it moves every bit to the top, and spaces consecutive keys evenly. */
  static int hash(Object key) {
    return key.hashCode() * 0x9E3779B9;
  }

  /** Locks and returns the segment that covers {@code position}. */
  Segment<K> lockAt(int position) {
    while (true) {
      Segment<K> segment = segmentAt(position);
      segment.lock();
      if (!segment.retired) {
        return segment;
      }
      segment.unlock();
    }
  }

  private Segment<K> lock(int hash) {
    return lockAt(position(hash));
  }

  /** Settles the usual cases with no call inside its loop, and leaves the others to a search. */
  @Nullable Node<K> find(K key, int hash) {
    @Nullable Node<K>[] page = likelyPageFor(hash);
    for (Node<K> node = Segment.head(page, hash); node != null; node = node.next()) {
      if (node.hash == hash) {
        return node.holds(key) ? node : search(key, hash, node);
      }
    }
    return page == pageFor(hash) ? null : search(key, hash, null);
  }

  private @Nullable Node<K> search(K key, int hash, @Nullable Node<K> tried) {
    while (true) {
      @Nullable Node<K>[] page = pageFor(hash);
      for (Node<K> node = Segment.head(page, hash); node != null; node = node.next()) {
        if (node.hash == hash) {
          Node<K> member = node instanceof CollisionBin<K> bin ? bin.find(key) : null;
          if (member != null) {
            return member;
          } else if (node != tried && node.holds(key)) {
            return node;
          }
        }
      }
      if (page == pageFor(hash)) {
        return null;
      }
    }
  }

  /**
   * Adds a node and returns null, unless the table has one for {@code key}, which it returns. A
   * caller goes on with that node: with a wrong {@code equals}, searching again could miss for
   * ever.
   *
   * <p>New nodes go in front of those with the same hash. So if that run starts with the same node
   * as before {@code equals} was tried on it, with no lock held, nothing has joined it since.
   */
  @Nullable Node<K> linkIfAbsent(K key, Node<K> node) {
    int hash = node.hash;
    Node<K> searched = null;
    while (true) {
      CollisionBin<K> bin = null;
      Segment<K> segment = lock(hash);
      try {
        if (needsMoreBuckets(segment)) {
          grow(segment, position(hash));
          continue;
        }
        Node<K> previous = segment.before(hash);
        Node<K> first = segment.after(previous, hash);
        if (first != null && first.hash == hash && first != searched) {
          searched = first;
        } else if (runNeedsBin(first, hash)) {
          bin = first instanceof CollisionBin<K> existing ? existing : new CollisionBin<>(hash);
          if (bin != first) {
            segment.insertAfter(previous, bin);
          }
          bin.population++;
        } else {
          segment.lowerBound(hash, node.earliestDeadline());
          segment.insertAfter(previous, node);
          return null;
        }
      } finally {
        segment.unlock();
      }
      if (bin != null) {
        return join(bin, node);
      }
      Node<K> present = find(key, hash);
      if (present != null) {
        return present;
      }
    }
  }

  private static boolean runNeedsBin(@Nullable Node<?> first, int hash) {
    int length = 0;
    for (Node<?> node = first; node != null && node.hash == hash; node = node.next()) {
      if (node instanceof CollisionBin || ++length == CollisionBin.THRESHOLD) {
        return true;
      }
    }
    return false;
  }

  private @Nullable Node<K> join(CollisionBin<K> bin, Node<K> node) {
    Node<K> member = null;
    try {
      member = bin.add(node);
    } finally {
      if (member == node) {
        lowerBound(node.hash, node.earliestDeadline());
      } else {
        unlink(node);
      }
    }
    return member == node ? null : member;
  }

  /** Takes a node out of its chain, or out of its bin's count. */
  void unlink(Node<K> node) {
    int hash = node.hash;
    Segment<K> segment = lock(hash);
    try {
      if (!segment.remove(node)
          && segment.after(segment.before(hash), hash) instanceof CollisionBin<K> bin
          && --bin.population == 0) {
        segment.remove(bin);
      }
      shrinkIfSparse(segment, position(hash));
    } finally {
      segment.unlock();
    }
  }

  /**
   * Does {@link Segment#removeIf} on the segment that starts at {@code cursor}, and returns its
   * span. The taker runs under the segment's lock.
   */
  long removeIf(int cursor, Predicate<Node<K>> taker, List<Node<K>> rest) {
    Segment<K> segment = lockAt(cursor);
    try {
      segment.removeIf(taker, rest);
      shrinkIfSparse(segment, cursor);
      return segment.span();
    } finally {
      segment.unlock();
    }
  }

  private void shrinkIfSparse(Segment<K> segment, int position) {
    if (segment.count() < segment.bucketCount() / 16) {
      int buckets = Math.max(MIN_BUCKETS, 4 * Integer.highestOneBit(segment.count()));
      replace(segment, position, segment.depth, buckets);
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

  private boolean needsMoreBuckets(Segment<?> segment) {
    int buckets = segment.bucketCount();
    return segment.count() > buckets - (buckets >> 2)
        && (buckets < 1 << bucketBits || segment.depth < MAX_DEPTH);
  }

  private void grow(Segment<K> segment, int position) {
    int buckets = segment.bucketCount();
    if (buckets < 1 << bucketBits) {
      replace(segment, position, segment.depth, buckets * 2);
    } else {
      replace(segment, position, segment.depth + 1, buckets);
    }
  }

  /** Replaces a locked segment with one of the same depth, or with two that are one deeper. */
  private void replace(Segment<K> old, int position, int depth, int buckets) {
    // All allocation comes first, so that running out of memory leaves the table as it was.
    List<Node<K>> links = old.links();
    Segment<K> low = new Segment<>(depth, buckets);
    Segment<K> high = depth == old.depth ? low : new Segment<>(depth, buckets);
    deepen(depth);

    int splitBit = high == low ? 0 : (int) (low.span() >>> bucketBits);
    for (Node<K> link : links) {
      ((link.hash & splitBit) == 0 ? low : high).adopt(link);
    }
    int chainBits = splitBit | Integer.MIN_VALUE >> (Integer.numberOfTrailingZeros(buckets) - 1);
    relink(links, chainBits, /* join= */ true);
    low.lock();
    if (high != low) {
      high.lock();
    }
    publish(old, position, low, high);
    old.retired = true;
    relink(links, chainBits, /* join= */ false);
    low.unlock();
    if (high != low) {
      high.unlock();
    }
  }

  /** Joins the neighbours whose hashes agree in {@code chainBits}, or cuts the others apart. */
  private static <K> void relink(List<Node<K>> links, int chainBits, boolean join) {
    for (int i = 1; i < links.size(); i++) {
      Node<K> link = links.get(i - 1);
      Node<K> following = links.get(i);
      Node<K> next = join ? following : null;
      boolean together = ((link.hash ^ following.hash) & chainBits) == 0;
      if (together == join && link.next() != next) {
        link.setNext(next);
      }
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
        while (position == batch.size() && cursor < POSITIONS) {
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
    Segment<K> segment = lockAt(cursor);
    try {
      segment.forEachEntry(nodes::add);
      return segment.span();
    } finally {
      segment.unlock();
    }
  }
}
