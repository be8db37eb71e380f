package dev.mayfly.internal.heap;

import static dev.mayfly.internal.heap.NodeState.CLAIMED;
import static dev.mayfly.internal.heap.NodeState.GONE;
import static dev.mayfly.internal.heap.NodeState.LOADING;
import static dev.mayfly.internal.heap.NodeState.TICKET;

import dev.mayfly.internal.store.Claim;
import dev.mayfly.internal.store.Lookup;
import dev.mayfly.internal.store.Reply;
import dev.mayfly.internal.store.Ticket;
import dev.mayfly.internal.time.Expiry;
import java.util.List;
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
  private static final Reply<Redemption> STORED = Reply.of(Redemption.STORED);
  private static final Reply<Redemption> OVERTAKEN = Reply.of(Redemption.OVERTAKEN);

  private final HeapStore<K, ?> store;
  private final K key;
  private final Node<K> node;

  private final TagIndex.Invalidation since;

  /** Whether it is for a placeholder. That node may later be an entry with another's ticket. */
  private final boolean absent;

  /** Whether it has set the node's flags, and has yet to clear them. */
  private boolean held;

  /** Whether others may wait for it, as they never do for a watcher. */
  private final boolean awaited;

  private HeapTicket(
      HeapStore<K, ?> store, K key, Node<K> node, Purpose purpose, boolean absent, boolean held) {
    awaited = purpose != Purpose.WATCH;
    this.store = store;
    this.key = key;
    this.node = node;
    this.absent = absent;
    this.held = held;
    since = store.occupancy.tags.latest();
  }

  /** Does {@link Store#ticket}, or returns null if the key is claimed. */
  static <K> @Nullable Lookup<K> tryTake(HeapStore<K, ?> store, K key, Purpose purpose) {
    int hash = Table.hash(key);
    Lookup<K> lookup = null;
    while (lookup == null) {
      Node<K> node = store.table.find(key, hash);
      if (node == null) {
        if (purpose == Purpose.REFRESH) {
          return new Lookup.Busy<>();
        }
        HeapTicket<K> ticket = withNewNode(store, key, hash, purpose);
        node = store.table.linkIfAbsent(key, ticket.node);
        if (node == null) {
          return ticket;
        }
      }
      long state = node.settledState();
      Object value = node.value();
      if (NodeState.is(state, CLAIMED)) {
        return null;
      } else if (state == node.state() && !NodeState.is(state, GONE)) {
        lookup =
            value == null
                ? onPlaceholder(store, key, purpose, node, state)
                : onEntry(store, key, purpose, node, state, value);
      }
    }
    return lookup;
  }

  private static <K> HeapTicket<K> withNewNode(
      HeapStore<K, ?> store, K key, int hash, Purpose purpose) {
    long flags = purpose == Purpose.WATCH ? TICKET : TICKET | LOADING;
    Node<K> node = store.newNode(key, hash, NodeState.FRESH | flags);
    return new HeapTicket<>(store, key, node, purpose, /* absent= */ true, /* held= */ true);
  }

  // These two return null if the caller must look again.

  private static <K> @Nullable Lookup<K> onPlaceholder(
      HeapStore<K, ?> store, K key, Purpose purpose, Node<K> node, long state) {
    if (purpose == Purpose.WATCH) {
      // No write has come since it was made, so it serves a later watcher as well.
      return new HeapTicket<>(store, key, node, purpose, /* absent= */ true, /* held= */ false);
    } else if (purpose == Purpose.REFRESH) {
      return new Lookup.Busy<>();
    } else if (NodeState.is(state, LOADING)) {
      return join(store, node);
    }
    store.occupancy.tryDropPlaceholder(node, state);
    return null;
  }

  private static <K> @Nullable Lookup<K> onEntry(
      HeapStore<K, ?> store, K key, Purpose purpose, Node<K> node, long state, Object value) {
    boolean loading = NodeState.is(state, LOADING);
    if (!store.clock.isBefore(NodeState.deadline(state))) {
      store.occupancy.tryExpire(node, state);
      return null;
    } else if (purpose == Purpose.MISS || purpose == Purpose.WATCH) {
      return new Lookup.Found<>(value);
    } else if (purpose == Purpose.REFRESH && (loading || node.refreshAt() > store.clock.now())) {
      return new Lookup.Busy<>();
    } else if (loading) {
      return join(store, node);
    }
    var ticket = new HeapTicket<>(store, key, node, purpose, /* absent= */ false, /* held= */ true);
    return node.trySetState(state, state | TICKET | LOADING) ? ticket : null;
  }

  private static <K> Lookup<K> join(HeapStore<K, ?> store, Node<K> node) {
    return new Lookup.Loading<>(
        node, store.outcomes.listen(node, () -> NodeState.is(node.settledState(), LOADING)));
  }

  private boolean isGood(long state) {
    return NodeState.is(state, TICKET) && (node.value() == null) == absent;
  }

  @Override
  public Reply<Redemption> redeem(
      Object value, Expiry onCreate, Expiry onUpdate, @Nullable List<String> tags) {
    Expiry expiry = absent ? onCreate : onUpdate;
    while (true) {
      long state = node.settledState();
      long now = store.clock.nowFor(state, expiry);
      long next = NodeState.after(state, expiry, now) & ~(TICKET | LOADING);
      if (!isGood(state)) {
        return OVERTAKEN;
      } else if (NodeState.is(state, CLAIMED) || NodeState.deadline(state) <= now) {
        return Reply.of(Redemption.BUSY);
      } else if (node.tryBeginWrite(state, next)) {
        held = false;
        return store.finishStep(key, node, value, tags, since, state & ~LOADING, next, now)
            ? STORED
            : OVERTAKEN;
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
      if (!isGood(state) || NodeState.is(state, CLAIMED)) {
        return null;
      } else if (!store.clock.isBefore(NodeState.deadline(state))) {
        store.occupancy.tryExpire(node, state);
      } else if (node.tryBeginWrite(state, state)) {
        held = false;
        HeapClaim<K> claim = HeapClaim.take(store, key, node, state & ~(TICKET | LOADING));
        claim.since = since;
        claim.loaded = true;
        return claim;
      }
    }
  }

  @Override
  public boolean isVoid() {
    return !isGood(node.settledState());
  }

  @Override
  public void postpone(long millis) {
    long now = store.clock.now();
    long state;
    do {
      state = node.settledState();
    } while (!NodeState.is(state, GONE) && !node.tryBeginWrite(state, state));
    if (!NodeState.is(state, GONE)) {
      // Unless a write has made it fresh meanwhile.
      node.setRefreshAt(node.refreshAt() <= now ? now + millis : node.refreshAt());
      node.endWrite(state);
    }
  }

  @Override
  public void release(Object outcome) {
    try {
      while (held) {
        long state = node.settledState();
        held =
            absent
                ? node.isPlaceholder(state) && !store.occupancy.tryDropPlaceholder(node, state)
                : !NodeState.is(state, GONE)
                    && !node.trySetState(state, state & ~(TICKET | LOADING));
      }
    } finally {
      if (awaited) {
        store.outcomes.fire(node, outcome);
      }
    }
  }

  @Override
  public Object resource() {
    return node;
  }
}
