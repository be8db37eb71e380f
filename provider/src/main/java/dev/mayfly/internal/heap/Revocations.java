package dev.mayfly.internal.heap;

import static dev.mayfly.internal.heap.NodeState.CANCELLED;
import static dev.mayfly.internal.heap.NodeState.CLAIMED;
import static dev.mayfly.internal.heap.NodeState.GONE;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Ends entries as {@link dev.mayfly.internal.store.LocalStore} describes. It ignores the listeners'
 * backlog, which stays bounded all the same: no new entry is stored while that is full.
 */
final class Revocations {
  /**
   * Claimed nodes that have been emptied. The holder's write counts as just before the revocation,
   * so its event must come first, and the holder reports the removal as it lets go.
   */
  private static final Set<Node<?>> UNREPORTED = ConcurrentHashMap.newKeySet();

  private Revocations() {}

  static <K> void revoke(Occupancy<K> occupancy, Node<K> node) {
    while (!tryRevoke(occupancy, node, node.settledState())) {}
  }

  private static <K> boolean tryRevoke(Occupancy<K> occupancy, Node<K> node, long state) {
    if (NodeState.is(state, GONE | CANCELLED)) {
      return true;
    } else if (NodeState.is(state, CLAIMED)) {
      return tryCancel(occupancy, node, state);
    } else if (node.isPlaceholder(state)) {
      return occupancy.tryDropPlaceholder(node, state);
    }
    boolean alive = occupancy.clock.isBefore(NodeState.deadline(state));
    if (!node.tryTake(state)) {
      return false;
    }
    (alive ? occupancy.remove(node) : occupancy.expire(node, /* sampled= */ false)).handOff();
    return true;
  }

  private static <K> boolean tryCancel(Occupancy<K> occupancy, Node<K> node, long state) {
    // One at a time, or the loser of a race would take back the winner's note.
    synchronized (occupancy) {
      boolean noted = UNREPORTED.add(node);
      boolean cancelled = occupancy.tryEmpty(node, state, CANCELLED);
      if (noted && !cancelled) {
        UNREPORTED.remove(node);
      }
      return cancelled;
    }
  }

  /** Whether the holder of a cancelled claim must report a revocation. It is true only once. */
  static boolean takeUnreported(Node<?> node) {
    return UNREPORTED.remove(node);
  }
}
