package dev.mayfly.internal.heap;

import static dev.mayfly.internal.heap.NodeState.CANCELLED;
import static dev.mayfly.internal.heap.NodeState.CLAIMED;
import static dev.mayfly.internal.heap.NodeState.GONE;

import dev.mayfly.internal.store.Claim;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * One call that empties a store or a part of it, or overtakes its loads. It waits for nobody: it
 * voids tickets, and marks other threads' claims so that they store nothing, which puts their
 * writes just before it.
 *
 * <p>Swapping in an empty table would take no time at all, but would lose the claims, and two
 * writers could then work on one key at once.
 */
final class Clearing<K> {
  private final HeapStore<K, ?> store;
  private final Table<K> table;

  /** The claims of this thread, when a loader or processor does the clearing. */
  private final Map<Node<K>, HeapClaim<K>> own = new HashMap<>();

  // Of the current segment.
  private long dropped;
  private long droppedWeight;

  Clearing(HeapStore<K, ?> store, Table<K> table) {
    this.store = store;
    this.table = table;
    for (Claim<K> claim : Claim.heldOn(store)) {
      HeapClaim<K> held = (HeapClaim<K>) claim;
      own.put(held.node, held);
    }
  }

  /** Voids the tickets and claims on absent keys. Removing an entry voids the one on that. */
  void overtakeLoads(Iterable<Node<K>> nodes) {
    for (Node<K> node : nodes) {
      while (!own.containsKey(node) && !tryOvertake(node, node.settledState())) {}
    }
  }

  /** Like {@link #dropAll}, exactly, for some of the nodes. */
  long drop(Iterable<Node<K>> nodes) {
    long now = store.clock.now();
    long count = 0;
    for (Node<K> node : nodes) {
      HeapClaim<K> held = own.get(node);
      if (held == null) {
        count += dropSingly(node, now, /* exactly= */ true) ? 1 : 0;
      } else if (held.value() != null) {
        held.clear();
        count++;
      }
    }
    return count;
  }

  private boolean tryOvertake(Node<K> node, long state) {
    if (node.isPlaceholder(state)) {
      return store.occupancy.tryDropPlaceholder(node, state);
    }
    return (NodeState.is(state, CLAIMED) && node.value() == null)
        ? node.trySetState(state, state | CANCELLED)
        : state == node.state();
  }

  /**
   * Returns how many entries it dropped.
   *
   * @param exactly whether each entry must end once and for the right reason, so that dead ones
   *     expire and claimed ones are waited for
   */
  long dropAll(boolean exactly) {
    own.values().forEach(HeapClaim::clear);
    long now = exactly ? store.clock.now() : -1;
    long count = 0;
    List<Node<K>> rest = new ArrayList<>();
    for (long cursor = 0; cursor < Directory.POSITIONS; rest.clear()) {
      dropped = 0;
      droppedWeight = 0;
      try {
        cursor += table.removeIf((int) cursor, node -> tryDrop(node, now), rest);
      } finally {
        store.occupancy.free(droppedWeight);
        store.occupancy.count(-dropped);
      }
      count += dropped;
      for (Node<K> node : rest) {
        count += dropSingly(node, now, exactly) ? 1 : 0;
      }
    }
    store.occupancy.tidy();
    return count;
  }

  /** The common case, which shares its lock and its accounting with a whole segment. */
  private boolean tryDrop(Node<K> node, long now) {
    long state = node.state();
    if (NodeState.deadline(state) <= now || !node.tryTake(state)) {
      return false;
    }
    dropped++;
    if (store.occupancy.eviction == null) {
      // At once, or a writer could be refused for an entry that it has seen go.
      store.occupancy.free(node.weight());
    } else {
      droppedWeight += node.weight();
    }
    store.occupancy.tags.swap(node, null, List.of(), null);
    node.endAsGone();
    return true;
  }

  private boolean dropSingly(Node<K> node, long now, boolean exactly) {
    while (true) {
      long state = node.settledState();
      if (NodeState.is(state, GONE) || own.containsKey(node)) {
        return false;
      } else if (NodeState.is(state, CLAIMED)) {
        K key = node.key;
        if (exactly && key != null && node.value() != null) {
          return removeInTurn(key);
        } else if (store.occupancy.tryEmpty(node, state, CANCELLED)) {
          return false;
        }
      } else if (node.isPlaceholder(state)) {
        store.occupancy.tryDropPlaceholder(node, state);
      } else if (NodeState.deadline(state) <= now) {
        store.occupancy.tryExpire(node, state);
      } else if (store.occupancy.tryRemove(node, state) != null) {
        return true;
      }
    }
  }

  private boolean removeInTurn(K key) {
    try (Claim<K> claim = Objects.requireNonNull(store.claim(key, /* wait= */ true))) {
      boolean present = claim.value() != null;
      if (present) {
        claim.remove();
      }
      return present;
    }
  }
}
