package dev.mayfly.internal.heap;

import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a cache within its bound. A writer charges the {@link Capacity} for what it has added, and
 * pays what does not fit with dead entries and then with live ones. If it finds only claimed
 * entries, it leaves the debt to whoever ends a claim or writes next. So the bound holds whenever
 * writers are quiet, and no two evict for the same room. BoundsTest and LinearizabilityTest hold it
 * to this.
 */
final class Eviction<K> {
  /** How many due segments a writer searches for dead entries before it evicts a live one. */
  private static final int SEARCH_LIMIT = 32;

  /** One removal in this many tidies the policy's queues, by eight turns for each. */
  private static final int REMOVALS_PER_TIDY = 32;

  private static final int TIDY_TURNS = 8 * REMOVALS_PER_TIDY;

  final Usage usage = new Usage();
  private final Occupancy<K> occupancy;
  private final Capacity capacity;
  private final boolean weighted;

  /** Made for the first entry, under this object's monitor, to keep an empty cache small. */
  private volatile @Nullable EvictionBuffers<K> buffers;

  Eviction(Occupancy<K> occupancy, Capacity capacity, boolean weighted) {
    this.occupancy = occupancy;
    this.capacity = capacity;
    this.weighted = weighted;
  }

  /** Does {@link Occupancy#settle}. */
  void settle(@Nullable Node<K> newcomer, long gain, long knownNow) {
    if (newcomer != null || gain != 0 || capacity.lacks(0)) {
      makeRoom(newcomer, gain, knownNow);
    }
  }

  private void makeRoom(@Nullable Node<K> newcomer, long gain, long knownNow) {
    long debt = gain;
    try {
      EvictionBuffers<K> buffers = enrol(newcomer);
      debt = capacity.charge(debt);
      long now = debt > 0 ? occupancy.now(knownNow) : 0;
      if (debt > 0 && occupancy.earliestDeadline() <= now) {
        Sweep<K> sweep = occupancy.sweep(now);
        for (int steps = 0; debt > 0 && steps < SEARCH_LIMIT && sweep.step(); steps++) {
          debt = capacity.charge(debt);
        }
      }
      for (int round = 0; debt > 0; debt = capacity.charge(debt)) {
        Node<K> victim = buffers.takeVictim();
        if (victim == null) {
          // Shown before the last look, so that whoever ends a claim after it takes over the debt.
          capacity.add(debt);
          debt = 0;
          if (!buffers.mayHaveVictim()) {
            return;
          }
          SpinLock.pause(round++);
          continue;
        }
        // The victim may be younger than a removal that has made room, or have lost its weight.
        long left = victim.weight() == 0 ? -1 : capacity.pay(debt, victim.weight());
        if (left >= 0) {
          debt = left;
          occupancy.evict(victim, now);
        } else {
          victim.abandonWrite();
          buffers.policy.spare(victim);
        }
      }
    } finally {
      capacity.add(debt);
    }
  }

  private EvictionBuffers<K> enrol(@Nullable Node<K> newcomer) {
    try {
      EvictionBuffers<K> opened = buffers != null ? buffers : openBuffers();
      if (newcomer != null) {
        opened.add(newcomer);
      }
      return opened;
    } catch (OutOfMemoryError e) {
      // No later eviction would find it.
      if (newcomer != null) {
        occupancy.tryEvict(newcomer, 0);
      }
      throw e;
    }
  }

  private synchronized EvictionBuffers<K> openBuffers() {
    EvictionBuffers<K> opened = buffers;
    if (opened == null) {
      buffers =
          opened =
              new EvictionBuffers<>(
                  new EvictionPolicy<>(capacity, usage, weighted, occupancy::size), capacity);
    }
    return opened;
  }

  /** Comes with each removal, so that the policy's queues shrink with the cache. */
  void tidyNowAndThen() {
    if (buffers != null && ThreadLocalRandom.current().nextInt(REMOVALS_PER_TIDY) == 0) {
      try {
        buffers.policy.tidy(TIDY_TURNS);
      } catch (OutOfMemoryError e) {
        // The caller has a removal to finish, and a later one will tidy.
      }
    }
  }

  void tidyAll() {
    if (buffers != null) {
      buffers.policy.tidyAll(TIDY_TURNS);
    }
  }
}
