package dev.mayfly.internal.heap;

import static dev.mayfly.internal.heap.NodeState.CLAIMED;
import static dev.mayfly.internal.heap.NodeState.GONE;
import static dev.mayfly.internal.heap.NodeState.LOADING;
import static dev.mayfly.internal.heap.NodeState.TICKET;

import dev.mayfly.internal.store.Claim;
import dev.mayfly.internal.store.Lookup;
import dev.mayfly.internal.store.Reply;
import dev.mayfly.internal.store.Signals;
import dev.mayfly.internal.store.Ticket;
import dev.mayfly.internal.time.Expiry;
import org.jspecify.annotations.Nullable;

/**
 * The holder's side of a node's ticket, which is two flags of its {@link NodeState}. An absent key
 * gets a node without a value, a <em>placeholder</em>, which becomes the entry when the ticket is
 * redeemed. So a load costs little more than a put, and a write pays nothing to overtake one: it
 * meets the node anyway.
 *
 * <p>A writer throws a placeholder away, and on an entry it clears {@code TICKET}. Only the holder
 * clears {@code LOADING}, without which no new ticket is given, so a void ticket never becomes good
 * again. LinearizabilityTest covers the races.
 */
final class HeapTicket<K> extends Ticket<K> {
  private static final Signals OUTCOMES = new Signals();
  private static final Reply<Redemption> STORED = Reply.of(Redemption.STORED);

  private final HeapStore<K, ?> store;
  private final K key;
  private final Node<K> node;

  /** Whether the node's flags are still this ticket's. */
  private boolean held = true;

  private HeapTicket(HeapStore<K, ?> store, K key, Node<K> node) {
    this.store = store;
    this.key = key;
    this.node = node;
  }

  /** Does {@link Store#ticket}, or returns null if the key is claimed. */
  static <K> @Nullable Lookup<K> tryTake(HeapStore<K, ?> store, K key, Purpose purpose) {
    int hash = Table.hash(key);
    while (true) {
      Node<K> node = store.table.find(key, hash);
      if (node == null) {
        node = store.newNode(key, hash, NodeState.FRESH | TICKET | LOADING);
        HeapTicket<K> ticket = new HeapTicket<>(store, key, node);
        if (store.table.link(key, node)) {
          return ticket;
        }
        continue;
      }
      long state = node.settledState();
      Object value = node.value();
      if (NodeState.is(state, CLAIMED)) {
        return null;
      }
      if (state != node.state() || NodeState.is(state, GONE)) {
        continue;
      }
      if (value == null) {
        return join(node);
      } else if (!store.clock.isBefore(NodeState.deadline(state))) {
        store.occupancy.tryExpire(node, state);
      } else if (purpose == Purpose.MISS) {
        return new Lookup.Found<>(value);
      } else if (NodeState.is(state, LOADING)) {
        return join(node);
      } else if (node.trySetState(state, state | TICKET | LOADING)) {
        return new HeapTicket<>(store, key, node);
      }
    }
  }

  private static <K> Lookup<K> join(Node<K> node) {
    return new Lookup.Loading<>(
        node, OUTCOMES.listen(node, () -> NodeState.is(node.settledState(), LOADING)));
  }

  @Override
  public Reply<Redemption> redeem(Object value, Expiry onCreate, Expiry onUpdate) {
    while (true) {
      long state = node.settledState();
      boolean absent = node.value() == null;
      Expiry expiry = absent ? onCreate : onUpdate;
      long now = store.clock.nowFor(state, expiry);
      long next = NodeState.after(state, expiry, now) & ~(TICKET | LOADING);
      if (!NodeState.is(state, TICKET)) {
        return Reply.of(Redemption.OVERTAKEN);
      } else if (NodeState.is(state, CLAIMED) || NodeState.deadline(state) <= now) {
        return Reply.of(Redemption.BUSY);
      } else if (node.tryBeginWrite(state, next)) {
        held = false;
        store.finishStep(key, node, value, state, next, now);
        return STORED;
      }
    }
  }

  @Override
  public @Nullable Claim<K> claim(boolean wait) {
    Claim<K> claim = tryClaim();
    return claim != null || isVoid() || !wait
        ? claim
        : store.inTurn(key, this::tryClaim, none -> none == null && !isVoid());
  }

  private @Nullable Claim<K> tryClaim() {
    while (true) {
      long state = node.settledState();
      if (!NodeState.is(state, TICKET) || NodeState.is(state, CLAIMED)) {
        return null;
      } else if (!store.clock.isBefore(NodeState.deadline(state))) {
        store.occupancy.tryExpire(node, state);
      } else if (node.tryBeginWrite(state, state)) {
        held = false;
        return HeapClaim.take(store, key, node, state & ~(TICKET | LOADING));
      }
    }
  }

  @Override
  public boolean isVoid() {
    return !NodeState.is(node.settledState(), TICKET);
  }

  @Override
  public void release(Object outcome) {
    try {
      while (held) {
        long state = node.settledState();
        held =
            NodeState.is(state, LOADING)
                && !(node.isPlaceholder(state)
                    ? store.occupancy.tryDropPlaceholder(node, state)
                    : node.trySetState(state, state & ~(TICKET | LOADING)));
      }
    } finally {
      OUTCOMES.fire(node, outcome);
    }
  }

  @Override
  protected Object resource() {
    return node;
  }
}
