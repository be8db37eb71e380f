package dev.mayfly.internal.heap;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.internal.store.Expiry;
import dev.mayfly.internal.store.Notice;
import dev.mayfly.internal.store.Observer;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;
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

  /** One removal in this many tidies the policy's queues, by eight turns for each. */
  private static final int REMOVALS_PER_TIDY = 32;

  private static final int TIDY_TURNS = 8 * REMOVALS_PER_TIDY;

  private final Table<K> table;
  final Deadlines<K> deadlines;
  final Clock clock;
  private final Sampler sampler;
  final Observer<K> observer;

  /** Null without a bound. */
  private final @Nullable Room room;

  /** Where hits are recorded. Null unless the bound evicts. */
  final @Nullable Usage usage;

  /** Made for the first entry, under this object's monitor, to keep an empty cache small. */
  private volatile @Nullable Lanes<K> lanes;

  /** Null where the room counts entries already. */
  private final @Nullable LongAdder size;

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
    String setting = weighted ? "max-weight" : "max-entries";
    room = bound.isPresent() ? new Room(cacheName, setting, bound.getAsLong()) : null;
    usage = room != null && configuration.isEvictionEnabled() ? new Usage() : null;
    size = usage != null && !weighted ? null : new LongAdder();
  }

  long size() {
    return Math.max(0, size != null ? size.sum() : Objects.requireNonNull(room).used());
  }

  long earliestDeadline() {
    return deadlines.earliest();
  }

  /** Whether an entry of this weight could ever stay. */
  boolean canHold(int weight) {
    return room == null || weight <= room.bound;
  }

  /** Sets room aside if the cache may not evict, and returns how much. */
  long reserve(long weight) {
    if (room == null || usage != null || weight <= 0) {
      return 0;
    }
    if (!room.tryReserve(weight)) {
      Sweep<K> sweep = sweep(clock.now());
      boolean more;
      do {
        more = sweep.step();
        if (room.tryReserve(weight)) {
          return weight;
        }
      } while (more);
      throw room.refusal();
    }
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
    if (room != null) {
      room.add(-weight);
    }
    if (lanes != null && ThreadLocalRandom.current().nextInt(REMOVALS_PER_TIDY) == 0) {
      tidySome(lanes.policy);
    }
  }

  private static void tidySome(EvictionPolicy<?> policy) {
    try {
      policy.tidy(TIDY_TURNS);
    } catch (OutOfMemoryError e) {
      // The caller has a removal to finish, and a later one will tidy.
    }
  }

  /**
   * Ends a creation or a claim, by making room for what it added.
   *
   * @param newcomer the node, if the caller put it in the table
   * @param gain the weight added beyond what was reserved
   * @param knownNow the time, or zero if the caller has not read it
   */
  void settle(@Nullable Node<K> newcomer, long gain, long knownNow) {
    if (room == null || usage == null) {
      free(-gain);
    } else if (newcomer != null || gain != 0 || room.lacks(0)) {
      makeRoom(room, usage, newcomer, gain, knownNow);
    }
    if (newcomer != null && sampler.isBehind()) {
      sweep(now(knownNow)).step();
    }
  }

  private long now(long knownNow) {
    return knownNow != 0 ? knownNow : clock.nowToJudge(deadlines.earliest());
  }

  private synchronized Lanes<K> openLanes(Room room, Usage usage) {
    Lanes<K> opened = lanes;
    if (opened == null) {
      boolean weighted = size != null;
      lanes = opened = new Lanes<>(new EvictionPolicy<>(room, usage, weighted, this::size), room);
    }
    return opened;
  }

  private void makeRoom(
      Room room, Usage usage, @Nullable Node<K> newcomer, long gain, long knownNow) {
    long debt = gain;
    try {
      Lanes<K> lanes = this.lanes != null ? this.lanes : openLanes(room, usage);
      if (newcomer != null) {
        lanes.add(newcomer);
      }
      debt = room.charge(debt);
      long now = debt > 0 ? now(knownNow) : 0;
      if (debt > 0 && deadlines.earliest() <= now) {
        Sweep<K> sweep = sweep(now);
        for (int steps = 0; debt > 0 && steps < SEARCH_LIMIT && sweep.step(); steps++) {
          debt = room.charge(debt);
        }
      }
      for (int round = 0; debt > 0; debt = room.charge(debt)) {
        Node<K> victim = lanes.takeVictim();
        // Again, since the victim may be younger than a removal that has made room.
        debt = room.charge(debt);
        if (victim == null) {
          // Shown before the last look, so that whoever ends a claim after it takes over the debt.
          room.add(debt);
          debt = 0;
          if (!lanes.mayHaveVictim()) {
            return;
          }
          SpinLock.pause(round++);
        } else if (debt > 0) {
          debt -= victim.weight();
          evict(victim, now);
        } else {
          victim.abandonWrite();
          lanes.policy.spare(victim);
        }
      }
    } finally {
      room.add(debt);
    }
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

  private void evict(Node<K> taken, long now) {
    if (State.deadline(taken.state()) <= now) {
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
      free(weight);
      count(-1);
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

  Notice expire(Node<K> taken, boolean sampled) {
    free(taken.weight());
    return dropAndReport(taken, EventType.EXPIRED, sampled);
  }

  Notice remove(Node<K> taken) {
    free(taken.weight());
    return dropAndReport(taken, EventType.REMOVED, /* sampled= */ false);
  }

  /** Queues the event once readers miss the entry, and before a writer can make another. */
  private Notice dropAndReport(Node<K> taken, EventType type, boolean sampled) {
    try {
      Object value = vacate(taken);
      if (type == EventType.EXPIRED) {
        observer.countExpiration(sampled);
      }
      return observer.changed(type, Objects.requireNonNull(taken.key), taken.hash, value, null);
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
    Object value = taken.swapValue(null);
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
    while (lanes != null && lanes.policy.tidy(TIDY_TURNS)) {}
  }

  Sweep<K> sweep(long now) {
    return new Sweep<>(this, now);
  }
}
