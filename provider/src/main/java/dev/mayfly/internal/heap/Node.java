package dev.mayfly.internal.heap;

import static dev.mayfly.internal.heap.NodeState.AWAITED;
import static dev.mayfly.internal.heap.NodeState.CLAIMED;
import static dev.mayfly.internal.heap.NodeState.GONE;
import static dev.mayfly.internal.heap.NodeState.WRITING;

import dev.mayfly.internal.store.Observer;
import dev.mayfly.internal.store.PendingEvent;
import dev.mayfly.internal.store.RefreshTimes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import java.util.function.Consumer;
import javax.cache.event.EventType;
import org.jspecify.annotations.Nullable;

/**
 * One key in 40 bytes: its entry, its claim and its link in the table. A node without a value
 * stands for a claim or a ticket on an absent key.
 *
 * <p>Value and deadline are two fields, and a reader must never pair one write's value with another
 * write's deadline. So they form a seqlock whose readers never wait, and a write has three steps:
 * {@link #tryBeginWrite} shows the earlier of the two deadlines, the value changes, and the new
 * deadline appears with a new version. A reader reads the state, the value, and the state again. If
 * the two states are equal, the value lives at least until that deadline, even in the middle of a
 * write, so a hit never waits for a writer.
 *
 * <p>An immutable pair would be shorter, but costs 24 more bytes, a cache miss on each read and an
 * allocation on each write. LockFreeReadsTest races that read against writes.
 */
class Node<K> {
  private static final VarHandle STATE = field("state", long.class);
  private static final VarHandle VALUE = field("value", Object.class);
  private static final VarHandle NEXT = field("next", Node.class);

  final int hash;

  /** Null once the node is gone, so that eviction's queues keep nothing of the user's. */
  @Nullable K key;

  /** Changed only between {@link #tryBeginWrite} and the end of that write. */
  private volatile @Nullable Object value;

  /** See {@link NodeState}. */
  private volatile long state;

  /** Changed under the segment's lock. An unlinked node keeps it for readers that stand on it. */
  private volatile @Nullable Node<K> next;

  /** See {@link Usage}. Racy by design: a lost update costs only a little accuracy. */
  short usage;

  /** Whether the {@link TagIndex} has it. Changed with the value. */
  boolean tagged;

  /** See {@link HitCounter}. Racy like {@link #usage}, and zero in a cache without snapshots. */
  byte hits;

  Node(int hash, @Nullable K key, long state) {
    this.hash = hash;
    this.key = key;
    // A plain store, since linking the node publishes it.
    STATE.set(this, state);
  }

  private static VarHandle field(String name, Class<?> type) {
    try {
      return MethodHandles.lookup().findVarHandle(Node.class, name, type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  final boolean holds(K wanted) {
    K own = key;
    return own == wanted || (own != null && wanted.equals(own));
  }

  final @Nullable Object value() {
    return value;
  }

  final long state() {
    return state;
  }

  /** Returns the state once no write is under way, which is soon: writes run no user code. */
  final long settledState() {
    long current = state;
    for (int round = 0; NodeState.is(current, WRITING); round++) {
      SpinLock.pause(round);
      current = state;
    }
    return current;
  }

  final boolean isGone() {
    return NodeState.is(state, GONE);
  }

  /** Changes the deadline or flags. {@code expected} must be settled. */
  final boolean trySetState(long expected, long updated) {
    return STATE.compareAndSet(this, expected, updated);
  }

  /** Starts a write, which {@link #endWrite} or {@link #endAsGone} must end. */
  final boolean tryBeginWrite(long expected, long updated) {
    long earlier = Math.min(NodeState.deadline(expected), NodeState.deadline(updated));
    return trySetState(expected, NodeState.withDeadline(expected, earlier) | WRITING);
  }

  /** Changes the value during a write. */
  final void setValue(@Nullable Object newValue) {
    VALUE.setRelease(this, newValue);
  }

  final void endWrite(long updated) {
    STATE.setRelease(this, NodeState.nextVersion(updated));
  }

  /** Starts the write that removes the node, unless it is in use or has changed. */
  final boolean tryTake(long expected) {
    return !NodeState.is(expected, CLAIMED | WRITING | GONE)
        && value != null
        && tryBeginWrite(expected, expected);
  }

  /** Whether it stands for a load of an absent key, unless its state has changed from this one. */
  final boolean isPlaceholder(long settled) {
    return value == null && !NodeState.is(settled, CLAIMED | GONE);
  }

  /** Queues an event of this key, which the caller must hold. */
  final PendingEvent report(
      Observer<K> observer, EventType type, @Nullable Object oldValue, @Nullable Object newValue) {
    K own = Objects.requireNonNull(key);
    return observer.changed(type, own, own, hash, oldValue, newValue);
  }

  /** Ends a write that {@link #tryTake} began, and leaves the node as it was. */
  final void abandonWrite() {
    endWrite(state & ~WRITING);
  }

  final void endAsGone() {
    key = null;
    STATE.setRelease(this, NodeState.FRESH | GONE);
  }

  /** Asks the claim's holder for a wake-up. Returns false if there is no holder any more. */
  final boolean markAwaited() {
    while (true) {
      long current = settledState();
      if (!NodeState.is(current, CLAIMED)) {
        return false;
      }
      if (trySetState(current, current | AWAITED)) {
        return true;
      }
    }
  }

  final @Nullable Node<K> next() {
    return next;
  }

  final void setNext(@Nullable Node<K> node) {
    NEXT.setRelease(this, node);
  }

  int weight() {
    return 1;
  }

  /** Returns when the entry is due for refresh. */
  long refreshAt() {
    return RefreshTimes.NEVER;
  }

  /** Sets that during a write, in a cache that refreshes. */
  void setRefreshAt(long millis) {}

  /** Visits the entries that this link of a chain stands for. */
  void forEachEntry(Consumer<Node<K>> action) {
    action.accept(this);
  }

  /** Returns the earliest deadline among those entries. */
  long earliestDeadline() {
    return NodeState.deadline(state);
  }

  /** A node of a cache that is bounded by weight. */
  static class Weighted<K> extends Node<K> {
    /** Changed with the value. */
    int weight;

    Weighted(int hash, K key, long state) {
      super(hash, key, state);
    }

    @Override
    int weight() {
      return weight;
    }
  }

  /** A node of a cache that refreshes, which takes eight bytes more. */
  static final class Refreshable<K> extends Node<K> {
    private long refreshAt;

    Refreshable(int hash, K key, long state) {
      super(hash, key, state);
    }

    @Override
    long refreshAt() {
      return refreshAt;
    }

    @Override
    void setRefreshAt(long millis) {
      refreshAt = millis;
    }
  }

  /** A node of a cache that does both. */
  static final class WeightedRefreshable<K> extends Weighted<K> {
    private long refreshAt;

    WeightedRefreshable(int hash, K key, long state) {
      super(hash, key, state);
    }

    @Override
    long refreshAt() {
      return refreshAt;
    }

    @Override
    void setRefreshAt(long millis) {
      refreshAt = millis;
    }
  }
}
