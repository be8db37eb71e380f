package dev.mayfly.internal.heap;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.internal.store.Observer;
import dev.mayfly.internal.store.PendingEvent;
import dev.mayfly.internal.time.Expiry;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.atomic.LongAdder;
import javax.cache.event.EventType;
import org.jspecify.annotations.Nullable;

/**
 * Counts one store's entries and the room that they take, and is their one way out.
 *
 * <p>Every node leaves the table the same way: a thread takes it with one CAS, which settles any
 * race with writers, and {@link #drop drops} it. So an entry ends once, and is reported once.
 * EventOrderTest and SoakTest count the ends.
 */
final class Occupancy<K> {
  private final Table<K> table;
  final Deadlines<K> deadlines;
  final Clock clock;
  private final Sampler sampler;
  final Observer<K> observer;
  final TagIndex<K> tags = new TagIndex<>();

  /** Null without a bound. */
  private final @Nullable Capacity capacity;

  /** Null unless the bound evicts. */
  final @Nullable Eviction<K> eviction;

  /** Null where the room counts entries already. */
  private final @Nullable LongAdder size;

  Occupancy(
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
    String setting = weighted ? "max-weight" : "max-entries";
    capacity = bound.isPresent() ? new Capacity(cacheName, setting, bound.getAsLong()) : null;
    eviction =
        capacity != null && configuration.isEvictionEnabled()
            ? new Eviction<>(this, capacity, weighted)
            : null;
    size = eviction != null && !weighted ? null : new LongAdder();
  }

  long size() {
    return Math.max(0, size != null ? size.sum() : Objects.requireNonNull(capacity).used());
  }

  long earliestDeadline() {
    return deadlines.earliest();
  }

  /** Whether an entry of this weight could ever stay. */
  boolean canHold(int weight) {
    return capacity == null || weight <= capacity.bound;
  }

  /** Whether an entry of this weight fits beside those that are there. */
  boolean hasRoomFor(int weight) {
    return capacity == null || !capacity.lacks(weight);
  }

  /** Sets room aside if the cache may not evict, and returns how much. */
  long reserve(long weight) {
    if (capacity == null || eviction != null || weight <= 0) {
      return 0;
    }
    if (!capacity.tryReserve(weight)) {
      Sweep<K> sweep = sweep(clock.now());
      boolean more;
      do {
        more = sweep.step();
        if (capacity.tryReserve(weight)) {
          return weight;
        }
      } while (more);
      throw capacity.refusal();
    }
    return weight;
  }

  /** Like {@link #reserve}, for room that the caller is about to free, and so without a limit. */
  long retain(long weight) {
    if (capacity == null || eviction != null) {
      return 0;
    }
    capacity.add(weight);
    return weight;
  }

  /** Records a change in the number of entries. */
  void count(long entries) {
    if (size != null) {
      size.add(entries);
    }
  }

  /** Gives back the room of entries that have lost their values, other than by eviction. */
  void free(long weight) {
    if (capacity != null) {
      capacity.add(-weight);
    }
    if (eviction != null) {
      eviction.tidyNowAndThen();
    }
  }

  /**
   * Ends a creation or a claim, by making room for what it added.
   *
   * @param newcomer the node, if the caller put it in the table
   * @param gain the weight added without a reservation, which only a cache that evicts allows
   * @param knownNow the time, or zero if the caller has not read it
   */
  void settle(@Nullable Node<K> newcomer, long gain, long knownNow) {
    if (eviction != null) {
      eviction.settle(newcomer, gain, knownNow);
    }
    if (newcomer != null && sampler.isBehind()) {
      sweep(now(knownNow)).step();
    }
  }

  /** Returns a time by which to tell the dead, without the clock if none can be. */
  long now(long knownNow) {
    return knownNow != 0 ? knownNow : clock.nowToJudge(deadlines.earliest());
  }

  /** Evicts an entry of the caller's choosing, unless it is in use. */
  boolean tryEvict(Node<K> node, long now) {
    if (!node.tryTake(node.state())) {
      return false;
    }
    free(node.weight());
    evict(node, now);
    return true;
  }

  void evict(Node<K> taken, long now) {
    if (NodeState.deadline(taken.state()) <= now) {
      dropAndReport(taken, EventType.EXPIRED, /* sampled= */ true).handOff();
    } else {
      drop(taken);
      observer.countEviction();
    }
  }

  /** Removes a live entry unless its state has changed, and returns its value. */
  @Nullable Object tryRemove(Node<K> node, long state) {
    if (!node.tryTake(state)) {
      return null;
    }
    free(node.weight());
    return drop(node);
  }

  /** Ends a load's ticket on an absent key, unless its placeholder has changed. */
  boolean tryDropPlaceholder(Node<K> node, long state) {
    if (!node.tryBeginWrite(state, state)) {
      return false;
    }
    drop(node);
    return true;
  }

  /** Takes a claimed node's value and deadline away, adds the flags, and leaves the claim. */
  boolean tryEmpty(Node<K> node, long state, long flags) {
    long next = (NodeState.after(state, Expiry.NEVER, 0) & ~NodeState.TICKET) | flags;
    if (!node.tryBeginWrite(state, next)) {
      return false;
    }
    try {
      if (node.value() != null) {
        free(node.weight());
        vacate(node);
      }
    } finally {
      node.endWrite(next);
    }
    return true;
  }

  /** Expires an entry that a call on its key found dead, unless it is in use or has changed. */
  boolean tryExpire(Node<K> node, long state) {
    if (!node.tryTake(state)) {
      return false;
    }
    expire(node, /* sampled= */ false).deliver();
    return true;
  }

  PendingEvent expire(Node<K> taken, boolean sampled) {
    free(taken.weight());
    return dropAndReport(taken, EventType.EXPIRED, sampled);
  }

  PendingEvent remove(Node<K> taken) {
    free(taken.weight());
    return dropAndReport(taken, EventType.REMOVED, /* sampled= */ false);
  }

  /** Queues the event once readers miss the entry, and before a writer can make another. */
  private PendingEvent dropAndReport(Node<K> taken, EventType type, boolean sampled) {
    try {
      Object value = vacate(taken);
      if (type == EventType.EXPIRED) {
        observer.countExpiration(sampled);
      }
      return taken.report(observer, type, value, null);
    } finally {
      unlink(taken);
    }
  }

  /** Ends the write of a taken node by taking it out of the table, and returns its value. */
  @Nullable Object drop(Node<K> taken) {
    try {
      return vacate(taken);
    } finally {
      unlink(taken);
    }
  }

  private @Nullable Object vacate(Node<K> taken) {
    Object value = taken.value();
    tags.swap(taken, null, List.of(), null);
    if (value != null) {
      count(-1);
    }
    return value;
  }

  private void unlink(Node<K> taken) {
    try {
      table.unlink(taken);
    } finally {
      taken.endAsGone();
    }
  }

  /** Follows a removal of everything. */
  void tidy() {
    if (eviction != null) {
      eviction.tidyAll();
    }
  }

  Sweep<K> sweep(long now) {
    return new Sweep<>(this, now);
  }
}
