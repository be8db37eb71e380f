package dev.mayfly.internal.heap;

import dev.mayfly.internal.time.Expiry;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Knows when a table next has something due, and walks a cursor to the segments that do.
 *
 * <p>This is Redis's expiry cycle with a guide. Redis's cursor stops at every key, so a few dead
 * keys among a million live ones wait for an hour; this one skips whatever a bound says is not due.
 * A timer wheel is as prompt, but needs two more links in each entry and moves them on each write.
 * ActiveExpiryTest covers promptness, and LinearizabilityTest that no deadline is missed.
 */
final class Deadlines<K> {
  private final Table<K> table;
  private final Sampler sampler;

  /** A lower bound on the deadlines set since the current lap began. */
  private final AtomicLong recent = new AtomicLong(Expiry.NO_DEADLINE);

  /** A lower bound on all others. Written under {@code lock}. */
  private volatile long older = Expiry.NO_DEADLINE;

  private final SpinLock lock = new SpinLock();

  // Guarded by lock.
  private long cursor;
  private long earliestInLap;

  Deadlines(Table<K> table, Sampler sampler) {
    this.table = table;
    this.sampler = sampler;
  }

  /** Returns a time before which nothing dies. */
  long earliest() {
    // Recent first: a lap's start moves the bound from there to the other.
    long recentBound = recent.get();
    return Math.min(recentBound, older);
  }

  /** Records a node's change of state. */
  void moved(Node<K> node, long before, long after) {
    if (NodeState.deadline(after) < NodeState.deadline(before)) {
      watch(node, NodeState.deadline(after));
    }
  }

  /** Makes sure that the node's region is visited at {@code deadline}. */
  void watch(Node<K> node, long deadline) {
    table.lowerBound(node.hash, deadline);
    added(deadline);
  }

  /** Records a deadline that its segment already knows. */
  void added(long deadline) {
    if (deadline < recent.get()) {
      recent.accumulateAndGet(deadline, Math::min);
      sampler.wakeBy(deadline);
    }
  }

  /**
   * Moves the cursor past the next due segment, and adds its dead nodes to {@code dead}. The caller
   * must reclaim or {@link #watch} each.
   *
   * @return false if the cursor finished a lap instead
   */
  boolean collectNext(long now, List<Node<K>> dead) {
    lock.lock();
    try {
      if (cursor == 0) {
        beginLap();
      }
      while (cursor < Directory.POSITIONS) {
        Segment<K> segment = table.segmentAt((int) cursor);
        boolean due = segment.earliest <= now;
        if (due) {
          segment = table.lockAt((int) cursor);
          try {
            segment.collectDead(now, dead);
          } finally {
            segment.unlock();
          }
        }
        earliestInLap = Math.min(earliestInLap, segment.earliest);
        cursor += segment.span();
        if (due) {
          return true;
        }
      }
      older = earliestInLap;
      cursor = 0;
      return false;
    } finally {
      lock.unlock();
    }
  }

  private void beginLap() {
    earliestInLap = Expiry.NO_DEADLINE;
    long bound;
    do {
      bound = recent.get();
      older = Math.min(older, bound);
    } while (!recent.compareAndSet(bound, Expiry.NO_DEADLINE));
  }
}
