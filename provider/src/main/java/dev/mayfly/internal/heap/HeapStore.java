package dev.mayfly.internal.heap;

import static dev.mayfly.internal.heap.NodeState.CLAIMED;
import static dev.mayfly.internal.heap.NodeState.GONE;
import static dev.mayfly.internal.heap.NodeState.TICKET;
import static dev.mayfly.internal.heap.NodeState.WRITING;
import static javax.cache.event.EventType.CREATED;
import static javax.cache.event.EventType.UPDATED;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.internal.store.Claim;
import dev.mayfly.internal.store.Codec;
import dev.mayfly.internal.store.Condition;
import dev.mayfly.internal.store.ExpireCondition;
import dev.mayfly.internal.store.LocalStore;
import dev.mayfly.internal.store.Lookup;
import dev.mayfly.internal.store.Observer;
import dev.mayfly.internal.store.PendingEvent;
import dev.mayfly.internal.store.RefreshTimes;
import dev.mayfly.internal.store.Reply;
import dev.mayfly.internal.store.Selection;
import dev.mayfly.internal.store.Ticket;
import dev.mayfly.internal.store.Waits;
import dev.mayfly.internal.store.WriteMode;
import dev.mayfly.internal.time.Expiry;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The store on the Java heap: its writes here, and its reads in {@link HeapReader}. Each write
 * finds its key's {@link Node}, reads the node's state, decides, and acts with one CAS that fails
 * if the state has changed; then it starts over. LinearizabilityTest covers each operation.
 */
sealed class HeapStore<K, V> extends HeapReader<K, V> implements LocalStore<K, V>
    permits SavableStore {
  private static final int WRITES_PER_CLOCK_READING = 128;

  // Constants, so that a plain write allocates nothing.
  private static final Reply<@Nullable Object> WAS_PRESENT = Reply.of(PRESENT);
  private static final Reply<@Nullable Object> WAS_BUSY = Reply.of(BUSY);

  private final Codec<K, V> codec;
  private final Sampler sampler;
  private final @Nullable Shedder<K> shedder;
  private final boolean weighted;

  HeapStore(
      String name,
      MayflyConfiguration<K, V> configuration,
      Table<K> table,
      Codec<K, V> codec,
      Observer<K> observer,
      Clock clock,
      Sampler sampler,
      Waits waits) {
    super(
        table,
        new Occupancy<>(name, configuration, table, clock, sampler, observer),
        waits,
        RefreshTimes.of(configuration),
        configuration.isSnapshotEnabled());
    this.codec = codec;
    this.sampler = sampler;
    weighted = configuration.getMaxWeight().isPresent();
    sampler.add(occupancy);
    if (refresh != null) {
      // It keeps the time by which hits can tell that no refresh is near.
      sampler.wakeBy(Expiry.LAST_DEADLINE);
    }
    shedder =
        configuration.isEvictionEnabled() ? new Shedder<>(name, table, occupancy, clock) : null;
  }

  @Override
  public Codec<K, V> codec() {
    return codec;
  }

  /** Gives the heap guard its turn. It may wait. */
  void wrote(K key, Object value) {
    if (shedder != null) {
      shedder.wrote(key, value);
    }
  }

  Node<K> newNode(K key, int hash, long state) {
    K ownKey = codec.copyKey(key);
    if (refresh != null) {
      return weighted
          ? new Node.WeightedRefreshable<>(hash, ownKey, state)
          : new Node.Refreshable<>(hash, ownKey, state);
    }
    return weighted ? new Node.Weighted<>(hash, ownKey, state) : new Node<>(hash, ownKey, state);
  }

  @Override
  public Reply<@Nullable Object> write(
      K key,
      @Nullable Object value,
      Condition condition,
      Expiry onCreate,
      Expiry onUpdate,
      List<String> tags) {
    Object old = step(key, value, condition, onCreate, onUpdate, tags);
    if (old == null) {
      return Reply.ofNull();
    }
    return old == BUSY ? WAS_BUSY : condition.returnsValue() ? Reply.of(old) : WAS_PRESENT;
  }

  private @Nullable Object step(
      K key,
      @Nullable Object value,
      Condition condition,
      Expiry onCreate,
      Expiry onUpdate,
      List<String> tags) {
    int hash = Table.hash(key);
    while (true) {
      Node<K> node = table.find(key, hash);
      if (node == null) {
        if (value == null || !condition.applies(false)) {
          return null;
        }
        node = createIfAbsent(key, hash, value, onCreate, tags);
        if (node == null) {
          return null;
        }
      }
      long state = node.settledState();
      Object old = node.value();
      if (NodeState.is(state, CLAIMED)
          || (old != null && condition instanceof Condition.IfEqual c && !equal(c, old))) {
        return BUSY;
      }
      long now = clock.nowFor(state, onUpdate);
      if (!mayWrite(node, state, now)) {
        continue;
      }
      if (!condition.applies(true)) {
        return PRESENT;
      }
      long next = NodeState.after(state, onUpdate, now) & ~TICKET;
      if (!node.tryBeginWrite(state, next)) {
        continue;
      }
      if (node.value() != old) {
        // The version has wrapped. Nobody has acted on the earlier deadline without waiting.
        node.endWrite(state);
        continue;
      }
      if (value == null) {
        occupancy.remove(node).deliver();
      } else {
        finishStep(key, node, value, tags, null, state, next, now);
      }
      return old;
    }
  }

  private boolean equal(Condition.IfEqual condition, Object stored) {
    try {
      return condition.expected().equals(codec.decode(stored));
    } catch (RuntimeException e) {
      // The entry may be dead or changing. If not, the same happens again under the claim.
      return false;
    }
  }

  /** Overwrites a run of live entries by one reading of the clock, and writes the rest singly. */
  @Override
  public Reply<@Nullable Object[]> writeAll(
      List<K> keys,
      @Nullable Object[] values,
      Expiry onCreate,
      Expiry onUpdate,
      List<String> tags) {
    @Nullable Object[] old = new Object[values.length];
    long now = 0;
    for (int i = 0; i < old.length; i++) {
      K key = keys.get(i);
      Object value = values[i];
      Node<K> node = value == null ? null : table.find(key, Table.hash(key));
      if (value != null && node != null) {
        long state = node.state();
        if (now == 0 || i % WRITES_PER_CLOCK_READING == 0) {
          now = clock.nowFor(state, onUpdate);
        }
        long next = NodeState.after(state, onUpdate, now) & ~TICKET;
        if (isFreeAndAlive(node, state, now) && node.tryBeginWrite(state, next)) {
          finishStep(key, node, value, tags, null, state, next, now);
          old[i] = PRESENT;
          continue;
        }
      }
      old[i] = step(key, value, WriteMode.ALWAYS, onCreate, onUpdate, tags);
      now = 0;
    }
    return Reply.of(old);
  }

  /** Returns null if it made the entry, or else the node that was there first. */
  private @Nullable Node<K> createIfAbsent(
      K key, int hash, Object value, Expiry expiry, List<String> tags) {
    long now = clock.nowFor(NodeState.FRESH, expiry);
    long state = NodeState.after(NodeState.FRESH, expiry, now);
    // Linked in the middle of a write, and with its deadline, which its segment thus learns.
    Node<K> node = newNode(key, hash, state | WRITING);
    Node<K> present = table.linkIfAbsent(key, node);
    if (present != null) {
      return present;
    }
    try {
      deadlines.added(NodeState.deadline(state));
    } finally {
      finishStep(key, node, value, tags, null, state, state, now);
    }
    return null;
  }

  /**
   * Changes what a node holds beside its state, during a write. The last two arguments and the
   * result are those of {@link TagIndex#swap}. If it fails, it ends the write with {@code state}.
   *
   * @param now the time, or zero if the caller has not read it
   */
  boolean swap(
      Node<K> node,
      long state,
      long next,
      long now,
      Object value,
      @Nullable List<String> tags,
      TagIndex.@Nullable Invalidation since) {
    boolean swapped = false;
    try {
      swapped = occupancy.tags.swap(node, value, tags, since);
      if (swapped && refresh != null) {
        node.setRefreshAt(refresh.dueAt(now != 0 ? now : clock.now(), NodeState.deadline(next)));
      }
    } finally {
      if (!swapped && node.isPlaceholder(state)) {
        occupancy.drop(node);
      } else if (!swapped) {
        node.endWrite(state & ~TICKET);
      }
    }
    return swapped;
  }

  /**
   * Ends a write that the caller has begun, and queues its event before another write can. Returns
   * false if it did not {@link #swap}.
   */
  boolean finishStep(
      K key,
      Node<K> node,
      Object value,
      @Nullable List<String> tags,
      TagIndex.@Nullable Invalidation since,
      long state,
      long next,
      long now) {
    Object old = node.value();
    if (!swap(node, state, next, now, value, tags, since)) {
      return false;
    }
    PendingEvent event = PendingEvent.NONE;
    try {
      try {
        if (old == null) {
          occupancy.count(1);
        }
        event = node.report(observer, old == null ? CREATED : UPDATED, old, value);
      } finally {
        node.endWrite(next);
        deadlines.moved(node, state, next);
        if (old == null) {
          occupancy.settle(node, 1, now);
        } else {
          recordUse(node);
        }
      }
      wrote(key, value);
    } finally {
      event.deliver();
    }
    return true;
  }

  @Override
  public Reply<@Nullable Object> expire(K key, Expiry expiry, ExpireCondition condition) {
    return Reply.of(tryExpire(key, expiry, condition));
  }

  private @Nullable Object tryExpire(K key, Expiry expiry, ExpireCondition condition) {
    int hash = Table.hash(key);
    for (Node<K> node; (node = table.find(key, hash)) != null; ) {
      long state = node.settledState();
      long now = clock.nowFor(state, expiry);
      long next = NodeState.after(state, expiry, now);
      boolean past = NodeState.deadline(next) <= now;
      if (NodeState.is(state, CLAIMED)) {
        return BUSY;
      } else if (!past && node.isPlaceholder(state)) {
        // Only a deadline that ends the entry overtakes its load.
        return null;
      } else if (!mayWrite(node, state, now)) {
        continue;
      } else if (!condition.allows(NodeState.deadline(state), NodeState.deadline(next))) {
        return null;
      }
      next = past ? NodeState.withDeadline(next, 0) : next;
      if (node.tryBeginWrite(state, next)) {
        Object value = node.value();
        node.endWrite(next);
        deadlines.moved(node, state, next);
        recordUse(node);
        if (past) {
          occupancy.tryExpire(node, node.settledState());
        }
        return value;
      }
    }
    return null;
  }

  @Override
  public @Nullable Claim<K> claim(K key, boolean wait) {
    Claim<K> claim = waits.isOverdue(key) ? null : tryClaim(key);
    return claim != null || !wait ? claim : inTurn(key, () -> tryClaim(key));
  }

  private @Nullable Claim<K> tryClaim(K key) {
    int hash = Table.hash(key);
    while (true) {
      Node<K> node = table.find(key, hash);
      if (node == null) {
        Node<K> fresh = newNode(key, hash, NodeState.FRESH | CLAIMED);
        node = table.linkIfAbsent(key, fresh);
        if (node == null) {
          return HeapClaim.of(this, key, fresh, null);
        }
      }
      long state = node.settledState();
      if (NodeState.is(state, CLAIMED)) {
        return null;
      }
      if (mayWrite(node, state, clock.nowFor(state, Expiry.KEEP))
          && node.tryBeginWrite(state, state)) {
        return HeapClaim.take(this, key, node, state);
      }
    }
  }

  @Override
  public Reply<Lookup<K>> ticket(K key, Ticket.Purpose purpose, boolean wait) {
    Lookup<K> lookup = HeapTicket.tryTake(this, key, purpose);
    return lookup != null || !wait
        ? Reply.of(lookup != null ? lookup : new Lookup.Busy<>())
        : Reply.deferred(() -> inTurn(key, () -> HeapTicket.tryTake(this, key, purpose)));
  }

  private static boolean isFreeAndAlive(Node<?> node, long state, long now) {
    return !NodeState.is(state, CLAIMED | WRITING | GONE)
        && NodeState.deadline(state) > now
        && node.value() != null;
  }

  /**
   * Whether a writer may act on this settled state. If not, it clears away a dead entry or a load's
   * placeholder, for the writer's next round.
   */
  private boolean mayWrite(Node<K> node, long state, long now) {
    if (isFreeAndAlive(node, state, now)) {
      return true;
    } else if (node.isPlaceholder(state)) {
      occupancy.tryDropPlaceholder(node, state);
    } else if (NodeState.deadline(state) <= now) {
      occupancy.tryExpire(node, state);
    }
    return false;
  }

  @Override
  public long drop(Selection selection, Drop how) {
    if (selection instanceof Selection.Tag tagged) {
      occupancy.tags.invalidate(tagged.tag());
    }
    Clearing<K> clearing = new Clearing<>(this, table);
    if (how == Drop.LOADS) {
      clearing.overtakeLoads(nodes(selection));
      return 0;
    }
    return selection.equals(Selection.ALL)
        ? clearing.dropAll(/* exactly= */ how == Drop.ENTRIES)
        : clearing.drop(nodes(selection));
  }

  @Override
  public void revoke(K key) {
    Node<K> node = table.find(key, Table.hash(key));
    if (node != null) {
      Revocations.revoke(occupancy, node);
    }
  }

  @Override
  public void revokeAll(Selection selection) {
    if (selection instanceof Selection.Tag tagged) {
      occupancy.tags.invalidate(tagged.tag());
    }
    nodes(selection).forEach(node -> Revocations.revoke(occupancy, node));
  }

  @Override
  public void revokeIf(Predicate<? super K> test) {
    for (Node<K> node : table) {
      K key = node.key;
      if (key != null && test.test(key)) {
        Revocations.revoke(occupancy, node);
      }
    }
  }

  @Override
  public long size() {
    return occupancy.size();
  }

  @Override
  public void close() {
    sampler.remove(occupancy);
    if (shedder != null) {
      shedder.close();
    }
    new Clearing<>(this, table).dropAll(/* exactly= */ false);
  }
}
