package dev.mayfly.internal.heap;

import static dev.mayfly.internal.heap.NodeState.CLAIMED;
import static dev.mayfly.internal.heap.NodeState.WRITING;

import dev.mayfly.MayflyCache;
import dev.mayfly.internal.store.Observer;
import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.store.StoredEntry;
import dev.mayfly.internal.store.Waits;
import dev.mayfly.internal.time.Expiry;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The half of {@link HeapStore} that reads. A hit takes no lock: it reads a {@link Node}'s state,
 * its value and its state again, and then the clock if there is a deadline.
 *
 * <p>Whoever finds an entry dead changes its state before saying so. That is what makes a stale
 * clock reading harmless: a thread that judged the entry alive a moment earlier loses its CAS, and
 * cannot revive what another has seen die. LinearizabilityTest holds it to that under a moving
 * clock.
 */
abstract class HeapReader<K, V> implements Store<K, V> {
  /** Most claims end within this many pauses, which is sooner than a thread can park. */
  private static final int SPINS_BEFORE_PARKING = 80;

  final Table<K> table;
  final Occupancy<K> occupancy;
  final Waits waits;

  // The space's, one step closer.
  final Clock clock;
  final Deadlines<K> deadlines;
  final Observer<K> observer;
  private final @Nullable Usage usage;

  HeapReader(Table<K> table, Occupancy<K> occupancy, Waits waits) {
    this.table = table;
    this.occupancy = occupancy;
    this.waits = waits;
    clock = occupancy.clock;
    deadlines = occupancy.deadlines;
    observer = occupancy.observer;
    usage = occupancy.eviction == null ? null : occupancy.eviction.usage;
  }

  @Override
  public @Nullable Object get(K key, Expiry onAccess) {
    Node<K> node = table.find(key, Table.hash(key));
    if (node == null) {
      return null;
    }
    recordUse(node);
    return onAccess.keeps() ? peek(node) : read(node, onAccess);
  }

  /** Does {@link #read} without an access, and its first round outside the loop. */
  private @Nullable Object peek(Node<K> node) {
    long state = node.state();
    Object value = node.value();
    return state == node.state() && clock.isBefore(NodeState.deadline(state))
        ? value
        : read(node, Expiry.KEEP);
  }

  /** Reads the clock once, after all the entries: what is alive then was alive when it was read. */
  @Override
  public @Nullable Object[] getAll(List<K> keys, Expiry onAccess) {
    if (!onAccess.keeps()) {
      return Store.super.getAll(keys, onAccess);
    }
    @Nullable Object[] values = new Object[keys.size()];
    long earliest = Expiry.NO_DEADLINE;
    for (int i = 0; i < values.length; i++) {
      K key = keys.get(i);
      Node<K> node = table.find(key, Table.hash(key));
      if (node != null) {
        recordUse(node);
        long state = node.state();
        values[i] = node.value();
        earliest = Math.min(earliest, state == node.state() ? NodeState.deadline(state) : 0);
      }
    }
    return clock.isBefore(earliest) ? values : Store.super.getAll(keys, onAccess);
  }

  @Override
  public boolean contains(K key) {
    Node<K> node = table.find(key, Table.hash(key));
    return node != null && peek(node) != null;
  }

  private @Nullable Object read(Node<K> node, Expiry onAccess) {
    while (true) {
      long state = node.state();
      Object value = node.value();
      if (value == null) {
        return null;
      }
      if (state != node.state()) {
        continue;
      }
      boolean slides = NodeState.yieldsTo(state, onAccess);
      long now = clock.nowFor(state, slides ? onAccess : Expiry.KEEP);
      if (NodeState.deadline(state) <= now) {
        if (confirmDead(node, state)) {
          return null;
        }
      } else if (!slides || trySlide(node, state, NodeState.after(state, onAccess, now), now)) {
        return value;
      }
    }
  }

  private boolean trySlide(Node<K> node, long state, long next, long now) {
    if (NodeState.is(state, WRITING)) {
      node.settledState();
      return false;
    }
    if (next != state) {
      if (!node.trySetState(state, next)) {
        return false;
      }
      deadlines.moved(node, state, next);
      if (NodeState.deadline(next) <= now && observer.hasRoom()) {
        occupancy.tryExpire(node, next);
      }
    }
    return true;
  }

  /** Deals with a state that a reader found dead. Returns false if the reader must look again. */
  private boolean confirmDead(Node<K> node, long state) {
    if (NodeState.is(state, WRITING)) {
      node.settledState();
      return false;
    }
    if (NodeState.is(state, CLAIMED)) {
      // It was claimed alive, and the holder may be renewing it.
      try {
        long patienceNanos = waits.patienceNanos();
        while (isClaimedAndDead(node)) {
          patienceNanos = awaitRelease(node, patienceNanos);
        }
        return false;
      } catch (Waits.CycleException e) {
        return true;
      }
    }
    // With the listeners' backlog full, it stays in the table with a deadline that no clock undoes.
    return observer.hasRoom()
        ? occupancy.tryExpire(node, state)
        : node.trySetState(state, NodeState.withDeadline(state, 0));
  }

  private boolean isClaimedAndDead(Node<K> node) {
    long state = node.settledState();
    return NodeState.is(state, CLAIMED) && NodeState.deadline(state) <= clock.now();
  }

  final void recordUse(Node<K> node) {
    if (usage != null) {
      usage.record(node);
    }
  }

  @Override
  public long pexpireTime(K key) {
    return describeDeadline(key, /* relative= */ false);
  }

  @Override
  public long pttl(K key) {
    return describeDeadline(key, /* relative= */ true);
  }

  private long describeDeadline(K key, boolean relative) {
    Node<K> node = table.find(key, Table.hash(key));
    while (node != null) {
      long state = node.settledState();
      if (node.value() == null) {
        break;
      }
      long deadline = NodeState.deadline(state);
      long now = deadline == Expiry.NO_DEADLINE ? 0 : clock.now();
      // Checked after the clock, so that the entry had this deadline at that time.
      if (state != node.state()) {
        continue;
      }
      if (deadline == Expiry.NO_DEADLINE) {
        return MayflyCache.NO_DEADLINE;
      }
      if (deadline > now) {
        return relative ? deadline - now : deadline;
      }
      if (confirmDead(node, state)) {
        break;
      }
    }
    return MayflyCache.NO_KEY;
  }

  final long awaitRelease(Node<K> node, long patienceNanos) {
    for (int round = 0; round < SPINS_BEFORE_PARKING; round++) {
      if (!NodeState.is(node.state(), CLAIMED)) {
        return patienceNanos;
      }
      SpinLock.pause(round);
    }
    return waits.await(node, node::markAwaited, patienceNanos);
  }

  @Override
  public Iterator<StoredEntry<K>> entries() {
    Iterator<Node<K>> nodes = table.iterator();
    return new Iterator<>() {
      private @Nullable StoredEntry<K> next;

      @Override
      public boolean hasNext() {
        while (next == null && nodes.hasNext()) {
          next = snapshot(nodes.next());
        }
        return next != null;
      }

      @Override
      public StoredEntry<K> next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        StoredEntry<K> entry = Objects.requireNonNull(next);
        next = null;
        return entry;
      }
    };
  }

  private @Nullable StoredEntry<K> snapshot(Node<K> node) {
    while (true) {
      long state = node.settledState();
      K key = node.key;
      Object value = peek(node);
      if (key == null || value == null) {
        return null;
      }
      if (state == node.state()) {
        return new StoredEntry<>(key, value, NodeState.deadline(state));
      }
    }
  }
}
