package dev.mayfly.internal.heap;

import static dev.mayfly.internal.heap.State.GONE;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.internal.store.Expiry;
import dev.mayfly.internal.store.Notice;
import dev.mayfly.internal.store.Observer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.atomic.LongAdder;
import javax.cache.event.EventType;
import org.jspecify.annotations.Nullable;

/**
 * Counts the room that one store's entries take, and wins it back by expiry and eviction.
 *
 * <p>Every node leaves the table the same way: a thread takes it with one CAS, which settles any
 * race with writers, and {@link #drop drops} it. So an entry ends once, and is reported once.
 * EventOrderTest and SoakTest count the ends.
 */
final class Space<K> {
  /** How many due segments a writer searches for dead entries before it evicts a live one. */
  private static final int SEARCH_LIMIT = 32;

  private final Table<K> table;
  final Deadlines<K> deadlines;
  final Clock clock;
  private final Sampler sampler;
  final Observer<K> observer;
  private final @Nullable EvictionPolicy<K> policy;
  private final @Nullable Quota quota;
  private final LongAdder size = new LongAdder();

  Space(
      String cacheName,
      MayflyConfiguration<K, ?> configuration,
      Table<K> table,
      Clock clock,
      Sampler sampler,
      Observer<K> observer) {
    this.table = table;
    this.clock = clock;
    this.sampler = sampler;
    this.observer = observer;
    deadlines = new Deadlines<>(table, sampler);

    boolean weighted = configuration.getMaxWeight().isPresent();
    OptionalLong bound = weighted ? configuration.getMaxWeight() : configuration.getMaxEntries();
    boolean evicts = configuration.isEvictionEnabled();
    policy = bound.isPresent() && evicts ? new EvictionPolicy<>(bound.getAsLong(), weighted) : null;
    quota =
        bound.isPresent() && !evicts
            ? new Quota(cacheName, weighted ? "max-weight" : "max-entries", bound.getAsLong())
            : null;
  }

  /** Returns where hits are recorded, or null if nothing is ever evicted for a bound. */
  @Nullable Usage usage() {
    return policy == null ? null : policy.usage;
  }

  long size() {
    return Math.max(0, size.sum());
  }

  long earliestDeadline() {
    return deadlines.earliest();
  }

  /** Sets room aside if the cache may not evict, and returns how much. */
  long reserve(long weight) {
    if (quota == null || weight <= 0) {
      return 0;
    }
    if (!quota.tryReserve(weight)) {
      Sweep sweep = sweep(clock.now());
      boolean more;
      do {
        more = sweep.step();
        if (quota.tryReserve(weight)) {
          return weight;
        }
      } while (more);
      throw quota.refusal();
    }
    return weight;
  }

  /** Records a change in the number of entries, and in their weight beyond what was reserved. */
  void count(int entries, long weight) {
    if (entries != 0) {
      size.add(entries);
    }
    if (quota != null) {
      quota.adjust(weight);
    }
  }

  /**
   * Makes room for a node that has just gained its value or changed its weight.
   *
   * @param knownNow the time, or zero if the caller has not read it
   */
  void admit(Node<K> node, long knownNow) {
    boolean full = policy != null && policy.lacksRoomFor(node);
    long now = knownNow;
    if (full || sampler.isBehind()) {
      now = knownNow != 0 ? knownNow : clock.nowToJudge(deadlines.earliest());
      reclaimFor(node, now);
    }
    if (policy != null) {
      evictFrom(policy, policy.admit(node), now);
    }
  }

  /** Resumes an eviction that found only claimed entries. */
  void claimEnded() {
    if (policy != null && policy.hasExcess()) {
      evictFrom(policy, null, clock.nowToJudge(deadlines.earliest()));
    }
  }

  /** Reclaims one segment's dead entries, and more while the node still lacks room. */
  private void reclaimFor(Node<K> node, long now) {
    if (deadlines.earliest() <= now) {
      Sweep sweep = sweep(now);
      int steps = 0;
      while (sweep.step()
          && policy != null
          && policy.lacksRoomFor(node)
          && ++steps < SEARCH_LIMIT) {}
    }
  }

  /** Whether an entry of this weight could ever stay. */
  boolean canHold(int weight) {
    return policy == null || policy.canHold(weight);
  }

  private void evictFrom(EvictionPolicy<K> policy, @Nullable Node<K> first, long now) {
    if (first != null) {
      evict(first, now);
    }
    for (Node<K> victim; policy.hasExcess() && (victim = policy.takeVictim()) != null; ) {
      evict(victim, now);
    }
  }

  /** Evicts an entry of the caller's choosing, unless it is in use. */
  boolean tryEvict(Node<K> node, long now) {
    if (!node.tryTake(node.state())) {
      return false;
    }
    evict(node, now);
    forget(node);
    return true;
  }

  /** Removes a node that has been taken. */
  private void evict(Node<K> node, long now) {
    long deadline = State.deadline(node.state());
    if (deadline <= now) {
      dropExpired(node, /* sampled= */ true).handOff();
    } else {
      drop(node);
      observer.countEviction();
    }
    if (node instanceof Node.Weighted) {
      // A writer that reweighed it may have had it counted again meanwhile.
      forget(node);
    }
  }

  /** Removes a live entry unless its state has changed, and returns its value. */
  @Nullable Object tryRemove(Node<K> node, long state) {
    if (!node.tryTake(state)) {
      return null;
    }
    Object value = drop(node);
    forget(node);
    return value;
  }

  /** Takes a claimed node's value and deadline away, adds the flags, and leaves the claim. */
  boolean tryEmpty(Node<K> node, long state, long flags) {
    long next = State.after(state, Expiry.NEVER, 0) | flags;
    if (!node.tryBeginWrite(state, next)) {
      return false;
    }
    int weight = node.weight();
    Object old = node.swapValue(null);
    node.endWrite(next);
    if (old != null) {
      count(-1, -weight);
      forget(node);
    }
    return true;
  }

  /** Accounts for entries that left the table together. */
  void dropped(List<Node<K>> nodes) {
    long weight = 0;
    for (int i = 0; quota != null && i < nodes.size(); i++) {
      weight += nodes.get(i).weight();
    }
    count(-nodes.size(), -weight);
    if (policy != null) {
      policy.forgetAll(nodes);
    }
  }

  /** Ends a series of {@link #dropped} calls. */
  void tidy() {
    if (policy != null) {
      policy.tidy();
    }
  }

  /** Expires an entry that a call on its key found dead, unless its state has changed. */
  boolean tryExpire(Node<K> node, long state) {
    if (!node.tryTake(state)) {
      return false;
    }
    Notice notice = dropExpired(node, /* sampled= */ false);
    forget(node);
    notice.deliver();
    return true;
  }

  private Notice dropExpired(Node<K> node, boolean sampled) {
    try {
      observer.countExpiration(sampled);
      K key = Objects.requireNonNull(node.key);
      return observer.changed(EventType.EXPIRED, key, node.hash, node.value(), null);
    } finally {
      drop(node);
    }
  }

  /** Ends the write of a taken node by taking it out of the table, and returns its value. */
  @Nullable Object drop(Node<K> node) {
    Object value = node.swapValue(null);
    try {
      if (value != null) {
        count(-1, -node.weight());
      }
      table.unlink(node);
    } finally {
      node.endAsGone();
    }
    return value;
  }

  /** Tells the policy that a node has lost its value. */
  void forget(Node<K> node) {
    if (policy != null) {
      policy.forget(node);
    }
  }

  Sweep sweep(long now) {
    return new Sweep(now);
  }

  /** One thread's run of reclaiming what was dead at one time. */
  final class Sweep {
    private final long now;
    private final List<Node<K>> dead = new ArrayList<>();
    private int lapsEnded;
    private boolean blocked;

    private Sweep(long now) {
      this.now = now;
    }

    /** Reclaims one segment's dead entries, and returns whether there may be more. */
    boolean step() {
      boolean due = deadlines.earliest() <= now;
      blocked = due && !observer.hasRoom();
      if (!due || blocked) {
        return false;
      }
      if (!deadlines.collectNext(now, dead)) {
        // The first lap may have been joined halfway. What outlasts a second is claimed.
        return ++lapsEnded < 2;
      }
      int next = 0;
      try {
        for (; next < dead.size(); next++) {
          reclaim(dead.get(next));
        }
      } finally {
        // No bound covers these any more, so an OutOfMemoryError would hide them from all sweeps.
        for (; next < dead.size(); next++) {
          deadlines.watch(dead.get(next), now);
        }
      }
      dead.clear();
      return true;
    }

    /** Whether the last step stopped only because the listeners' backlog was full. */
    boolean wasBlocked() {
      return blocked;
    }

    boolean hasRoom() {
      return observer.hasRoom();
    }

    private void reclaim(Node<K> node) {
      long state = node.state();
      if (State.deadline(state) <= now && observer.hasRoom() && node.tryTake(state)) {
        dropExpired(node, /* sampled= */ true).handOff();
        forget(node);
      } else if (!State.is(state, GONE)) {
        if (!observer.hasRoom()) {
          // It is left for lack of room, so the next lap is worth making.
          lapsEnded = 0;
        }
        deadlines.watch(node, State.deadline(node.state()));
      }
    }
  }
}
