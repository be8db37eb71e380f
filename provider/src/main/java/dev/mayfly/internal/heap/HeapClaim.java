package dev.mayfly.internal.heap;

import static dev.mayfly.internal.heap.NodeState.AWAITED;
import static dev.mayfly.internal.heap.NodeState.CANCELLED;
import static dev.mayfly.internal.heap.NodeState.CLAIMED;

import dev.mayfly.internal.store.Claim;
import dev.mayfly.internal.store.PendingEvent;
import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.time.Expiry;
import java.util.List;
import javax.cache.event.EventType;
import org.jspecify.annotations.Nullable;

/**
 * The holder's side of a node's claim. The holder still changes the state by CAS, because three
 * things go on beside it: readers slide the deadline, waiters ask to be woken, and a clearing takes
 * the value away. LinearizabilityTest covers those races, and CallbackFaultTest the release after a
 * failure.
 */
final class HeapClaim<K> extends Claim<K> {
  final Node<K> node;
  private final HeapStore<K, ?> store;

  /** The value as the holder knows it, which another thread's clearing does not change. */
  private @Nullable Object value;

  /** Whether the key was absent when claimed, so that this claim put the node in the table. */
  private final boolean newcomer;

  private long reserved;

  /** The weight that this claim has added, and has yet to make room for. */
  private long gain;

  /** Whether a write has its room, and is yet to be made. */
  private boolean prepared;

  private boolean written;
  private long writtenAt;

  /** What had been invalidated when the claim, or the load that it stores, began. */
  TagIndex.Invalidation since;

  /** Whether it stores a load's result. */
  boolean loaded;

  private PendingEvent events = PendingEvent.NONE;

  private HeapClaim(HeapStore<K, ?> store, K key, Node<K> node, @Nullable Object value) {
    super(store.waits, key, key);
    this.store = store;
    this.node = node;
    this.value = value;
    newcomer = value == null;
    since = store.occupancy.tags.latest();
  }

  /** Turns a write that this thread has begun into a claim, with {@code state} for the rest. */
  static <K> HeapClaim<K> take(HeapStore<K, ?> store, K key, Node<K> node, long state) {
    // Read inside a write. Before it, the version could wrap under a stalled thread; after it, a
    // clearing could take the value away.
    Object value = node.value();
    node.endWrite(state | CLAIMED);
    store.recordUse(node);
    return of(store, key, node, value);
  }

  /** Wraps a node that this thread has just claimed. */
  static <K> HeapClaim<K> of(HeapStore<K, ?> store, K key, Node<K> node, @Nullable Object value) {
    try {
      return new HeapClaim<>(store, key, node, value);
    } catch (OutOfMemoryError | StackOverflowError e) {
      letGo(store, node, null);
      throw e;
    }
  }

  @Override
  protected Store<K, ?> store() {
    return store;
  }

  @Override
  public @Nullable Object value() {
    return value;
  }

  @Override
  public long deadlineAfter(Expiry expiry) {
    long state = node.settledState();
    return NodeState.deadline(
        NodeState.after(state, expiry, store.clock.nowFor(NodeState.FRESH, expiry)));
  }

  @Override
  public void reserve(int weight) {
    reserved += store.occupancy.reserve(weight - reserved - (value == null ? 0 : node.weight()));
    prepared = true;
  }

  @Override
  public boolean set(Object newValue, int weight, Expiry expiry, @Nullable List<String> tags) {
    long now = store.clock.nowFor(NodeState.FRESH, expiry);
    boolean dead = expiry.deadline(Expiry.NO_DEADLINE, now) <= now;
    boolean stored = !dead && publish(newValue, weight, expiry, tags, now);
    Object old = value;
    if (!stored && (old == null || (loaded && !dead))) {
      return false;
    }
    value = newValue;
    report(old == null ? EventType.CREATED : EventType.UPDATED, old, newValue);
    if (dead) {
      expire();
    }
    return true;
  }

  /** Shows readers the value, unless a clearing or an invalidation has overtaken the claim. */
  private boolean publish(
      Object newValue, int weight, Expiry expiry, @Nullable List<String> tags, long now) {
    long state;
    long next;
    do {
      state = node.settledState();
      if (NodeState.is(state, CANCELLED)) {
        return false;
      }
      next = NodeState.after(state, expiry, now) & ~NodeState.TICKET;
    } while (!node.tryBeginWrite(state, next));
    boolean created = node.value() == null;
    if (!store.swap(node, state, next, now, newValue, tags, (loaded || created) ? since : null)) {
      return false;
    }
    int oldWeight = node.weight();
    if (node instanceof Node.Weighted<K> weighted) {
      weighted.weight = weight;
    }

    node.endWrite(next);

    if (created) {
      store.occupancy.count(1);
    }
    gain += (long) weight - (created ? 0 : oldWeight) - reserved;
    reserved = 0;
    prepared = false;
    if (gain < 0) {
      store.occupancy.free(-gain);
      gain = 0;
    }
    written = true;
    writtenAt = now;
    store.deadlines.moved(node, state, next);
    return true;
  }

  @Override
  public void touch(Expiry expiry) {
    long now = store.clock.nowFor(NodeState.FRESH, expiry);
    while (value != null) {
      long state = node.settledState();
      if (!NodeState.yieldsTo(state, expiry) || NodeState.is(state, CANCELLED)) {
        return;
      }
      long next = NodeState.after(state, expiry, now);
      if (NodeState.deadline(next) <= now) {
        expire();
      } else if (node.trySetState(state, next)) {
        store.deadlines.moved(node, state, next);
        return;
      }
    }
  }

  @Override
  public void remove() {
    report(EventType.REMOVED, empty(), null);
  }

  private void expire() {
    store.observer.countExpiration(/* sampled= */ false);
    report(EventType.EXPIRED, empty(), null);
  }

  /** Empties the key for its holder's own clearing, but keeps the room of a write to come. */
  void clear() {
    if (prepared && node.value() != null) {
      reserved += store.occupancy.retain(node.weight());
    }
    empty();
  }

  /** Makes the key absent, and returns the value that it had. */
  private @Nullable Object empty() {
    while (!store.occupancy.tryEmpty(node, node.settledState(), 0)) {}
    Object old = value;
    value = null;
    return old;
  }

  private void report(EventType type, @Nullable Object oldValue, @Nullable Object newValue) {
    events = events.andThen(node.report(store.observer, type, oldValue, newValue));
  }

  @Override
  protected void unlock() {
    // Before the key is free, since its next writer may need the room.
    if (reserved != 0) {
      store.occupancy.free(reserved);
    }
    if (written && node.value() != null && !store.occupancy.canHold(node.weight())) {
      empty();
      store.observer.countEviction();
    }
    try {
      letGo(store, node, this);
    } finally {
      store.occupancy.settle(newcomer && !node.isGone() ? node : null, gain, writtenAt);
    }
    if (written && value != null) {
      store.wrote(key(), value);
    }
  }

  private static <K> void letGo(
      HeapStore<K, ?> store, Node<K> node, @Nullable HeapClaim<K> holder) {
    long state;
    boolean absent;
    do {
      state = node.settledState();
      absent = node.value() == null;
    } while (absent
        ? !node.tryBeginWrite(state, state)
        : !node.trySetState(state, state & ~(CLAIMED | AWAITED | CANCELLED)));
    try {
      if (absent) {
        drop(store, node, NodeState.is(state, CANCELLED), holder);
      }
    } finally {
      if (NodeState.is(state, AWAITED)) {
        store.releases.fire(node, null);
      }
    }
  }

  private static <K> void drop(
      HeapStore<K, ?> store, Node<K> node, boolean cancelled, @Nullable HeapClaim<K> holder) {
    try {
      if (cancelled && Revocations.takeUnreported(node) && holder != null && holder.value != null) {
        holder.report(EventType.REMOVED, holder.value, null);
      }
    } finally {
      store.occupancy.drop(node);
    }
  }

  @Override
  protected void announce() {
    events.deliver();
  }
}
