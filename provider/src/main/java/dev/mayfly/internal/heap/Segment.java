package dev.mayfly.internal.heap;

import dev.mayfly.internal.time.Expiry;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The part of a {@link Table} whose positions share their first {@code depth} bits: buckets of
 * chains sorted by hash, and for each region of buckets a lower bound on its deadlines. Extending a
 * deadline leaves a bound true, so reads and most writes never touch one.
 *
 * <p>Readers call {@link #head} on its buckets freely. Everything else needs {@link #lock}.
 * LinearizabilityTest checks that no race leaves a bound too high.
 */
final class Segment<K> {
  /** The buckets of a segment that splits rather than grows. */
  static final int FULL_SIZE = 2048;

  private static final VarHandle BUCKET = MethodHandles.arrayElementVarHandle(Node[].class);
  private static final VarHandle CONTROL = MethodHandles.arrayElementVarHandle(int[].class);
  private static final int REGION_BITS = 4;

  final int depth;
  final @Nullable Node<K>[] buckets;
  private final long[] bounds;

  /**
   * The lock and the number of links, in the middle of an array that pads them. As fields, they
   * would share a cache line with the length of the buckets, which every reader needs.
   */
  private final int[] control;

  /** The least of the bounds. */
  volatile long earliest = Expiry.NO_DEADLINE;

  /** Set once the table holds this segment's successors. */
  boolean retired;

  @SuppressWarnings("unchecked") // Arrays cannot be generic.
  Segment(int depth, int bucketCount) {
    this.depth = depth;
    buckets = (Node<K>[]) new Node<?>[bucketCount];
    bounds = new long[Math.max(1, bucketCount >> REGION_BITS)];
    Arrays.fill(bounds, Expiry.NO_DEADLINE);
    control = new int[bucketCount < 256 ? 2 : 28];
  }

  void lock() {
    int word = control.length / 2;
    for (int round = 0;
        (int) CONTROL.getVolatile(control, word) != 0
            || !CONTROL.compareAndSet(control, word, 0, 1);
        round++) {
      SpinLock.pause(round);
    }
  }

  void unlock() {
    CONTROL.setRelease(control, control.length / 2, 0);
  }

  /** Returns the number of links in all chains. */
  int count() {
    return control[control.length / 2 - 1];
  }

  private void addToCount(int links) {
    control[control.length / 2 - 1] += links;
  }

  int bucketCount() {
    return buckets.length;
  }

  /** Returns how many positions the segment covers. */
  long span() {
    return Directory.POSITIONS >>> depth;
  }

  private int index(int hash) {
    return Directory.slot(hash, buckets.length);
  }

  static <K> @Nullable Node<K> head(@Nullable Node<K>[] buckets, int hash) {
    // The same bucket either way, but with a constant its load need not wait for the length's.
    Node<K> head =
        buckets.length == FULL_SIZE
            ? buckets[hash >>> Integer.numberOfLeadingZeros(FULL_SIZE - 1)]
            : buckets[Directory.slot(hash, buckets.length)];
    // A fence rather than getAcquire, whose result would need a checked cast.
    VarHandle.acquireFence();
    return head;
  }

  /** Returns the last link of the hash's chain with a smaller hash, if there is one. */
  @Nullable Node<K> before(int hash) {
    Node<K> previous = null;
    for (Node<K> node = head(buckets, hash); node != null && node.hash < hash; node = node.next()) {
      previous = node;
    }
    return previous;
  }

  /** Returns the link after {@code previous}, where null stands for the start of the chain. */
  @Nullable Node<K> after(@Nullable Node<K> previous, int hash) {
    return previous == null ? head(buckets, hash) : previous.next();
  }

  void insertAfter(@Nullable Node<K> previous, Node<K> node) {
    node.setNext(after(previous, node.hash));
    point(previous, node.hash, node);
    addToCount(1);
  }

  /** Unlinks a node, or returns false if it is not a link of its chain. */
  boolean remove(Node<K> node) {
    Node<K> previous = null;
    for (Node<K> link = head(buckets, node.hash); link != null; link = link.next()) {
      if (link == node) {
        point(previous, node.hash, node.next());
        addToCount(-1);
        return true;
      }
      previous = link;
    }
    return false;
  }

  /**
   * Offers each node to {@code taker}, unlinks those that it takes, and adds the rest to a list.
   */
  void removeIf(Predicate<Node<K>> taker, List<Node<K>> rest) {
    for (Node<K> head : buckets) {
      if (head == null) {
        continue;
      }
      Node<K> kept = null;
      for (Node<K> link = head; link != null; link = link.next()) {
        if (!(link instanceof CollisionBin) && taker.test(link)) {
          addToCount(-1);
        } else {
          point(kept, link.hash, link);
          kept = link;
          link.forEachEntry(rest::add);
        }
      }
      point(kept, head.hash, null);
    }
  }

  private void point(@Nullable Node<K> previous, int hash, @Nullable Node<K> target) {
    if (previous == null) {
      BUCKET.setRelease(buckets, index(hash), target);
    } else {
      previous.setNext(target);
    }
  }

  /** Takes over a link of the segment that this one replaces. Links must come in hash order. */
  void adopt(Node<K> link) {
    int index = index(link.hash);
    if (buckets[index] == null) {
      buckets[index] = link;
    }
    addToCount(1);
    lowerBound(link.hash, link.earliestDeadline());
  }

  /** Returns every link, in hash order. */
  List<Node<K>> links() {
    List<Node<K>> links = new ArrayList<>(count());
    for (int i = 0; links.size() < count(); i++) {
      for (Node<K> link = buckets[i]; link != null; link = link.next()) {
        links.add(link);
      }
    }
    return links;
  }

  void forEachEntry(Consumer<Node<K>> action) {
    for (int region = 0; region < bounds.length; region++) {
      forEachEntry(region, action);
    }
  }

  private void forEachEntry(int region, Consumer<Node<K>> action) {
    int end = Math.min(buckets.length, (region + 1) << REGION_BITS);
    for (int i = region << REGION_BITS; i < end; i++) {
      for (Node<K> link = buckets[i]; link != null; link = link.next()) {
        link.forEachEntry(action);
      }
    }
  }

  void lowerBound(int hash, long deadline) {
    int region = index(hash) >> REGION_BITS;
    if (deadline < bounds[region]) {
      bounds[region] = deadline;
      if (deadline < earliest) {
        earliest = deadline;
      }
    }
  }

  /**
   * Adds the dead nodes of due regions to {@code dead}, and raises those regions' bounds to fit the
   * living. The caller must lower a bound again for any node that it cannot reclaim.
   */
  void collectDead(long now, List<Node<K>> dead) {
    Consumer<Node<K>> sort =
        node -> {
          long deadline = NodeState.deadline(node.state());
          if (deadline <= now) {
            dead.add(node);
          } else {
            int region = index(node.hash) >> REGION_BITS;
            bounds[region] = Math.min(bounds[region], deadline);
          }
        };
    long least = Expiry.NO_DEADLINE;
    for (int region = 0; region < bounds.length; region++) {
      if (bounds[region] <= now) {
        bounds[region] = Expiry.NO_DEADLINE;
        forEachEntry(region, sort);
      }
      least = Math.min(least, bounds[region]);
    }
    earliest = least;
  }
}
