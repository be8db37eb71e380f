package dev.mayfly.internal.heap;

import static dev.mayfly.internal.heap.NodeState.CLAIMED;
import static dev.mayfly.internal.heap.NodeState.GONE;
import static dev.mayfly.internal.heap.NodeState.WRITING;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.internal.store.Claim;
import dev.mayfly.internal.store.Codec;
import dev.mayfly.internal.store.ExpireCondition;
import dev.mayfly.internal.store.Observer;
import dev.mayfly.internal.store.PendingEvent;
import dev.mayfly.internal.store.Waits;
import dev.mayfly.internal.store.WriteMode;
import dev.mayfly.internal.time.Expiry;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import javax.cache.event.EventType;
import org.jspecify.annotations.Nullable;

/**
 * The store on the Java heap: its writes here, and its reads in {@link HeapReader}. Each write
 * finds its key's {@link Node}, reads the node's state, decides, and acts with one CAS that fails
 * if the state has changed; then it starts over. LinearizabilityTest covers each operation.
 */
final class HeapStore<K, V> extends HeapReader<K, V> {
  private static final int WRITES_PER_CLOCK_READING = 128;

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
    super(table, new Occupancy<>(name, configuration, table, clock, sampler, observer), waits);
    this.codec = codec;
    this.sampler = sampler;
    weighted = configuration.getMaxWeight().isPresent();
    sampler.add(occupancy);
    shedder =
        configuration.isEvictionEnabled() ? new Shedder<>(name, table, occupancy, clock) : null;
  }

  @Override
  public Codec<K, V> codec() {
    return codec;
  }

  /** Gives the heap guard its turn. It may wait. */
  void wrote(K key, @Nullable Object value) {
    if (shedder != null && value != null) {
      shedder.wrote(key, value);
    }
  }

  @Override
  public @Nullable Object write(
      K key, @Nullable Object value, WriteMode mode, Expiry onCreate, Expiry onUpdate) {
    int hash = Table.hash(key);
    while (true) {
      Node<K> node = findUnclaimed(key, hash);
      if (node == null) {
        if (value == null || !mode.applies(false) || tryCreate(key, hash, value, onCreate)) {
          return null;
        }
        continue;
      }
      long state = node.settledState();
      long now = clock.nowFor(state, onUpdate);
      if (!mayWrite(node, state, now)) {
        continue;
      }
      if (!mode.applies(true)) {
        return node;
      }
      Object old =
          value == null
              ? occupancy.tryRemove(node, state)
              : tryUpdate(node, state, value, NodeState.after(state, onUpdate, now));
      if (old != null) {
        wrote(key, value);
        return old;
      }
    }
  }

  /** Overwrites a run of live entries by one reading of the clock, and writes the rest singly. */
  @Override
  public void putAll(List<K> keys, List<Object> values, Expiry onCreate, Expiry onUpdate) {
    long now = 0;
    for (int i = 0; i < keys.size(); i++) {
      K key = keys.get(i);
      Node<K> node = table.find(key, Table.hash(key));
      if (node != null) {
        long state = node.state();
        if (now == 0 || i % WRITES_PER_CLOCK_READING == 0) {
          now = clock.nowFor(state, onUpdate);
        }
        if (isFreeAndAlive(state, now)
            && tryUpdate(node, state, values.get(i), NodeState.after(state, onUpdate, now))
                != null) {
          wrote(key, values.get(i));
          continue;
        }
      }
      write(key, values.get(i), WriteMode.ALWAYS, onCreate, onUpdate);
      now = 0;
    }
  }

  private boolean tryCreate(K key, int hash, Object value, Expiry expiry) {
    K ownKey = codec.copyKey(key);
    long now = clock.nowFor(NodeState.FRESH, expiry);
    long state = NodeState.after(NodeState.FRESH, expiry, now);
    Node<K> node = new Node<>(hash, ownKey, value, state);
    if (!table.link(key, node)) {
      return false;
    }
    occupancy.count(1);
    try {
      deadlines.added(NodeState.deadline(state));
    } finally {
      occupancy.settle(node, 1, now);
    }
    wrote(key, value);
    return true;
  }

  /** Changes the deadline, and the value unless it is null. Returns the old value on success. */
  private @Nullable Object tryUpdate(Node<K> node, long state, @Nullable Object value, long next) {
    if (!node.tryBeginWrite(state, next)) {
      return null;
    }
    Object old = value == null ? node.value() : node.swapValue(value);
    node.endWrite(next);
    deadlines.moved(node, state, next);
    recordUse(node);
    return old;
  }

  @Override
  public @Nullable PendingEvent tryReplace(
      K key, @Nullable V expected, @Nullable V value, Expiry onUpdate) {
    Node<K> node = table.find(key, Table.hash(key));
    if (node == null) {
      return null;
    }
    // Read before the comparison, so that the CAS fails if anyone has written since.
    long state = node.state();
    Object old = node.value();
    Object stored;
    try {
      if (old == null
          || NodeState.is(state, CLAIMED | WRITING)
          || (expected != null && !expected.equals(codec.decode(old)))) {
        return null;
      }
      stored = value == null ? null : codec.encode(value);
    } catch (RuntimeException e) {
      // The entry may be dead or changing. If not, the same happens again under the claim.
      return null;
    }
    // Already here, since nothing that can fail may follow the notice.
    wrote(key, stored);
    long now = clock.nowFor(state, onUpdate);
    long next = NodeState.after(state, onUpdate, now);
    if (!isFreeAndAlive(state, now) || !node.tryBeginWrite(state, next)) {
      return null;
    }
    if (node.value() != old) {
      // The version has wrapped. Nobody has acted on the earlier deadline without waiting for this.
      node.endWrite(state);
      return null;
    }
    return stored == null ? occupancy.remove(node) : replace(node, stored, state, next);
  }

  /** Ends a write, and queues its event before another write can. */
  private PendingEvent replace(Node<K> node, Object stored, long state, long next) {
    try {
      Object old = node.swapValue(stored);
      deadlines.moved(node, state, next);
      recordUse(node);
      K ownKey = Objects.requireNonNull(node.key);
      return observer.changed(EventType.UPDATED, ownKey, node.hash, old, stored);
    } finally {
      node.endWrite(next);
    }
  }

  @Override
  public @Nullable Object expire(K key, Expiry expiry, ExpireCondition condition) {
    int hash = Table.hash(key);
    for (Node<K> node; (node = findUnclaimed(key, hash)) != null; ) {
      long state = node.settledState();
      long now = clock.nowFor(state, expiry);
      if (!mayWrite(node, state, now)) {
        continue;
      }
      long next = NodeState.after(state, expiry, now);
      if (!condition.allows(NodeState.deadline(state), NodeState.deadline(next))) {
        return null;
      }
      boolean past = NodeState.deadline(next) <= now;
      Object value = tryUpdate(node, state, null, past ? NodeState.withDeadline(next, 0) : next);
      if (value != null) {
        if (past) {
          occupancy.tryExpire(node, node.settledState());
        }
        return value;
      }
    }
    return null;
  }

  @Override
  public Claim<K> claim(K key) {
    return Objects.requireNonNull(claim(key, /* wait= */ true));
  }

  @Override
  public @Nullable Claim<K> tryClaim(K key) {
    return claim(key, /* wait= */ false);
  }

  private @Nullable Claim<K> claim(K key, boolean wait) {
    int hash = Table.hash(key);
    while (true) {
      Node<K> node = wait ? findUnclaimed(key, hash) : table.find(key, hash);
      if (node == null) {
        K ownKey = codec.copyKey(key);
        long state = NodeState.FRESH | CLAIMED;
        node =
            weighted
                ? new Node.Weighted<>(hash, ownKey, state)
                : new Node<>(hash, ownKey, null, state);
        if (table.link(key, node)) {
          return HeapClaim.of(this, key, node, null);
        }
        continue;
      }
      long state = node.settledState();
      if (!wait && NodeState.is(state, CLAIMED)) {
        return null;
      }
      if (mayWrite(node, state, clock.nowFor(state, Expiry.KEEP))
          && node.tryBeginWrite(state, state)) {
        // Read inside a write. Before it, the version could wrap under a stalled thread; after it,
        // a clearing could take the value away.
        Object value = node.value();
        node.endWrite(state | CLAIMED);
        recordUse(node);
        return HeapClaim.of(this, key, node, value);
      }
    }
  }

  private static boolean isFreeAndAlive(long state, long now) {
    return !NodeState.is(state, CLAIMED | WRITING | GONE) && NodeState.deadline(state) > now;
  }

  /** Whether a writer may act on this settled state. Expires the entry if it is free and dead. */
  private boolean mayWrite(Node<K> node, long state, long now) {
    if (isFreeAndAlive(state, now)) {
      return true;
    }
    occupancy.tryExpire(node, state);
    return false;
  }

  private @Nullable Node<K> findUnclaimed(K key, int hash) {
    Node<K> node = table.find(key, hash);
    return node == null || !NodeState.is(node.state(), CLAIMED) ? node : awaitUnclaimed(key, node);
  }

  private @Nullable Node<K> awaitUnclaimed(K key, Node<K> claimed) {
    long patienceNanos = waits.patienceNanos();
    Node<K> node = claimed;
    while (node != null && NodeState.is(node.state(), CLAIMED)) {
      patienceNanos = awaitRelease(node, patienceNanos);
      node = table.find(key, claimed.hash);
    }
    return node;
  }

  @Override
  public void cancelLoads() {
    new Clearing<>(this, table).cancelLoads();
  }

  @Override
  public void clear() {
    new Clearing<>(this, table).dropAll(/* exactly= */ false);
  }

  @Override
  public OptionalLong removeAllAtOnce() {
    return OptionalLong.of(new Clearing<>(this, table).dropAll(/* exactly= */ true));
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
    clear();
  }
}
