package dev.mayfly.internal.heap;

import static dev.mayfly.internal.heap.State.CLAIMED;
import static dev.mayfly.internal.heap.State.GONE;
import static dev.mayfly.internal.heap.State.WRITING;

import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.internal.store.Claim;
import dev.mayfly.internal.store.Codec;
import dev.mayfly.internal.store.ExpireCondition;
import dev.mayfly.internal.store.Expiry;
import dev.mayfly.internal.store.Observer;
import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.store.StoredEntry;
import dev.mayfly.internal.store.Waits;
import dev.mayfly.internal.store.WriteMode;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The store on the Java heap. Each operation finds its key's {@link Node}, reads the node's state,
 * decides, and acts with one CAS that fails if the state has changed; then it starts over.
 *
 * <p>Whoever finds an entry dead changes its state before saying so. That is what makes a stale
 * clock reading harmless: a thread that judged the entry alive a moment earlier loses its CAS, and
 * cannot revive what another has seen die. LinearizabilityTest holds it to that under a moving
 * clock.
 */
final class HeapStore<K, V> implements Store<K, V> {
  /** Most claims end within this many pauses, which is sooner than a thread can park. */
  private static final int SPINS_BEFORE_PARKING = 80;

  private static final int WRITES_PER_CLOCK_READING = 128;

  final Clock clock;
  final Deadlines<K> deadlines;
  final Space<K> space;
  final Observer<K> observer;
  private final Table<K> table;
  private final Codec<K, V> codec;
  private final Sampler sampler;
  private final Waits waits;
  private final @Nullable Usage usage;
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
    this.table = table;
    this.codec = codec;
    this.observer = observer;
    this.clock = clock;
    this.sampler = sampler;
    this.waits = waits;
    deadlines = new Deadlines<>(table, sampler);
    weighted = configuration.getMaxWeight().isPresent();

    long bound = configuration.getMaxWeight().orElse(configuration.getMaxEntries().orElse(-1));
    EvictionPolicy<K> policy = null;
    Quota quota = null;
    if (bound >= 0 && configuration.isEvictionEnabled()) {
      policy = new EvictionPolicy<>(bound, weighted);
    } else if (bound >= 0) {
      quota = new Quota(name, weighted ? "max-weight" : "max-entries", bound);
    }
    usage = policy == null ? null : policy.usage;
    space = new Space<>(table, deadlines, clock, sampler, observer, policy, quota);
    sampler.add(space);
    shedder = configuration.isEvictionEnabled() ? new Shedder<>(name, table, space, clock) : null;
  }

  @Override
  public Codec<K, V> codec() {
    return codec;
  }

  @Override
  public @Nullable Object get(K key, Expiry onAccess) {
    Node<K> node = table.find(key, Table.hash(key));
    if (node == null) {
      return null;
    }
    recordUse(node);
    // The first round of read, for a plain hit.
    long state = node.state();
    Object value = node.value();
    long deadline = State.deadline(state);
    if (onAccess.keeps() && state == node.state() && deadline > clock.nowToJudge(deadline)) {
      return value;
    }
    return read(node, onAccess);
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
        earliest = Math.min(earliest, state == node.state() ? State.deadline(state) : 0);
      }
    }
    return earliest > clock.nowToJudge(earliest) ? values : Store.super.getAll(keys, onAccess);
  }

  @Override
  public boolean contains(K key) {
    Node<K> node = table.find(key, Table.hash(key));
    return node != null && read(node, Expiry.KEEP) != null;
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
      boolean slides = State.yieldsTo(state, onAccess);
      long now = clock.nowFor(state, slides ? onAccess : Expiry.KEEP);
      if (State.deadline(state) <= now) {
        if (confirmDead(node, state)) {
          return null;
        }
      } else if (!slides || trySlide(node, state, State.after(state, onAccess, now), now)) {
        return value;
      }
    }
  }

  private boolean trySlide(Node<K> node, long state, long next, long now) {
    if (State.is(state, WRITING)) {
      node.settledState();
      return false;
    }
    if (next != state) {
      if (!node.trySetState(state, next)) {
        return false;
      }
      deadlines.moved(node, state, next);
      if (State.deadline(next) <= now && observer.hasRoom()) {
        space.tryExpire(node, next);
      }
    }
    return true;
  }

  /** Deals with a state that a reader found dead. Returns false if the reader must look again. */
  private boolean confirmDead(Node<K> node, long state) {
    if (State.is(state, WRITING)) {
      node.settledState();
      return false;
    }
    if (State.is(state, CLAIMED)) {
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
        ? space.tryExpire(node, state)
        : node.trySetState(state, State.withDeadline(state, 0));
  }

  private boolean isClaimedAndDead(Node<K> node) {
    long state = node.settledState();
    return State.is(state, CLAIMED) && State.deadline(state) <= clock.now();
  }

  /** Gives the heap guard its turn. It may wait. */
  void wrote() {
    if (shedder != null) {
      shedder.wrote();
    }
  }

  void recordUse(Node<K> node) {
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
      long deadline = State.deadline(state);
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
      if (!isFreeAndAlive(node, state, now)) {
        continue;
      }
      if (!mode.applies(true)) {
        return node;
      }
      Object old =
          value == null
              ? space.tryRemove(node, state)
              : tryUpdate(node, state, value, State.after(state, onUpdate, now));
      if (old != null) {
        wrote();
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
        if (!State.is(state, CLAIMED | WRITING | GONE)
            && State.deadline(state) > now
            && tryUpdate(node, state, values.get(i), State.after(state, onUpdate, now)) != null) {
          continue;
        }
      }
      write(key, values.get(i), WriteMode.ALWAYS, onCreate, onUpdate);
      now = 0;
    }
    wrote();
  }

  private boolean tryCreate(K key, int hash, Object value, Expiry expiry) {
    K ownKey = codec.copyKey(key);
    long now = clock.nowFor(State.FRESH, expiry);
    long state = State.after(State.FRESH, expiry, now);
    Node<K> node = new Node<>(hash, ownKey, value, state);
    if (!table.link(key, node)) {
      return false;
    }
    space.count(1, 0);
    deadlines.added(State.deadline(state));
    space.admit(node, now);
    wrote();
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
  public @Nullable Object expire(K key, Expiry expiry, ExpireCondition condition) {
    int hash = Table.hash(key);
    for (Node<K> node; (node = findUnclaimed(key, hash)) != null; ) {
      long state = node.settledState();
      long now = clock.nowFor(state, expiry);
      if (!isFreeAndAlive(node, state, now)) {
        continue;
      }
      long next = State.after(state, expiry, now);
      if (!condition.allows(State.deadline(state), State.deadline(next))) {
        return null;
      }
      boolean past = State.deadline(next) <= now;
      Object value = tryUpdate(node, state, null, past ? State.withDeadline(next, 0) : next);
      if (value != null) {
        if (past) {
          space.tryExpire(node, node.settledState());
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
        long state = State.FRESH | CLAIMED;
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
      if (!wait && State.is(state, CLAIMED)) {
        return null;
      }
      if (isFreeAndAlive(node, state, clock.nowFor(state, Expiry.KEEP))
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

  /** Whether a writer may act on this state. Expires the entry if it is dead. */
  private boolean isFreeAndAlive(Node<K> node, long state, long now) {
    if (State.is(state, CLAIMED | GONE)) {
      return false;
    }
    if (State.deadline(state) <= now) {
      space.tryExpire(node, state);
      return false;
    }
    return true;
  }

  private @Nullable Node<K> findUnclaimed(K key, int hash) {
    long patienceNanos = waits.patienceNanos();
    while (true) {
      Node<K> node = table.find(key, hash);
      if (node == null || !State.is(node.state(), CLAIMED)) {
        return node;
      }
      patienceNanos = awaitRelease(node, patienceNanos);
    }
  }

  private long awaitRelease(Node<K> node, long patienceNanos) {
    for (int round = 0; round < SPINS_BEFORE_PARKING; round++) {
      if (!State.is(node.state(), CLAIMED)) {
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
      Object value = read(node, Expiry.KEEP);
      if (key == null || value == null) {
        return null;
      }
      if (state == node.state()) {
        return new StoredEntry<>(key, value, State.deadline(state));
      }
    }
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
    return space.size();
  }

  @Override
  public void close() {
    sampler.remove(space);
    if (shedder != null) {
      shedder.close();
    }
    clear();
  }
}
