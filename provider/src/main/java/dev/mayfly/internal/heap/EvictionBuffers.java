package dev.mayfly.internal.heap;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Spares writers most of their trips to the {@link EvictionPolicy}. Each thread has a lane, shared
 * with few others, that collects new nodes and trades a batch of them for a batch of victims.
 * Taking the policy's lock for each would move half a dozen cache lines between cores per
 * insertion.
 *
 * <p>A victim in a lane is an ordinary entry until it is needed, and a hit still saves it. Lanes
 * hold a sixteenth of the capacity at most, so a small cache has batches of one. A lane's lock
 * comes before the policy's. BoundsTest covers idle lanes, and LinearizabilityTest the races.
 */
final class EvictionBuffers<K> {
  private static final int COUNT =
      Math.min(32, 4 * Integer.highestOneBit(Runtime.getRuntime().availableProcessors()));
  private static final int LARGEST_BATCH = 32;

  /** How many victims in a row may be in use before a writer stops looking. */
  private static final int MAX_SKIPS = 64;

  final EvictionPolicy<K> policy;
  private final Capacity capacity;
  private final Usage usage;
  private final AtomicReferenceArray<@Nullable Lane> lanes = new AtomicReferenceArray<>(COUNT);

  EvictionBuffers(EvictionPolicy<K> policy, Capacity capacity) {
    this.policy = policy;
    this.capacity = capacity;
    usage = policy.usage;
  }

  /** Makes a new node a candidate for eviction, until it is gone. */
  void add(Node<K> node) {
    boolean newRound;
    Lane lane = lock();
    try {
      newRound = lane.round != round();
      if (newRound) {
        lane.renew();
      }
      lane.arrivals.add(node);
      if (lane.arrivals.size() >= lane.batch) {
        policy.trade(lane.arrivals, lane.victims, capacity.lacks(node.weight()) ? lane.batch : 0);
      }
    } finally {
      lane.lock.unlock();
    }
    if (newRound) {
      closeLanes(/* all= */ false);
    }
  }

  /** Returns a {@link Node#tryTake taken} node that the caller must drop, unless none turns up. */
  @Nullable Node<K> takeVictim() {
    Lane lane = lock();
    try {
      for (int skips = 0; skips < MAX_SKIPS; skips++) {
        if (lane.victims.isEmpty()) {
          policy.trade(lane.arrivals, lane.victims, lane.batch);
        }
        Node<K> node = lane.victims.peek();
        if (node == null) {
          break;
        } else if (Usage.lives(node) == 0 && node.tryTake(node.state())) {
          return lane.victims.remove();
        }
        policy.spare(node);
        lane.victims.remove();
      }
      return null;
    } finally {
      lane.lock.unlock();
    }
  }

  /** Looks, in other threads' lanes too, for a reason to try {@link #takeVictim} again. */
  boolean mayHaveVictim() {
    closeLanes(/* all= */ true);
    return policy.hasUnclaimed(MAX_SKIPS);
  }

  private Lane lock() {
    int index = (int) Thread.currentThread().getId() & (COUNT - 1);
    while (true) {
      Lane lane = lanes.get(index);
      if (lane == null) {
        lanes.compareAndSet(index, null, new Lane());
      } else {
        lane.lock.lock();
        if (lanes.get(index) == lane) {
          return lane;
        }
        lane.lock.unlock();
      }
    }
  }

  /** Gives the policy back what the lanes hold, so that an idle thread keeps no entry alive. */
  private void closeLanes(boolean all) {
    for (int index = 0; index < COUNT; index++) {
      Lane lane = lanes.get(index);
      if (lane != null && (all || lane.isIdle())) {
        lane.lock.lock();
        try {
          policy.trade(lane.arrivals, lane.victims, 0);
          for (; !lane.victims.isEmpty(); lane.victims.remove()) {
            policy.spare(lane.victims.element());
          }
          lanes.compareAndSet(index, lane, null);
        } finally {
          lane.lock.unlock();
        }
      }
    }
  }

  /** In a round, the cache takes in about as many entries as it holds. */
  private int round() {
    return usage.tick() / EvictionPolicy.TICKS_PER_CAPACITY;
  }

  private final class Lane {
    final SpinLock lock = new SpinLock();

    // Guarded by lock, though a stale round does no harm.
    int round;
    int batch;
    Queue<Node<K>> arrivals = new ArrayDeque<>(0);
    Queue<Node<K>> victims = arrivals;

    Lane() {
      renew();
    }

    /** Follows the capacity, and moves to new queues: storing into old ones is slower. */
    void renew() {
      int size = (int) Math.max(1, Math.min(policy.capacity() / (32L * COUNT), LARGEST_BATCH));
      arrivals = copy(arrivals, size);
      victims = copy(victims, size);
      batch = size;
      round = round();
    }

    private Queue<Node<K>> copy(Queue<Node<K>> nodes, int size) {
      Queue<Node<K>> copy = new ArrayDeque<>(size);
      copy.addAll(nodes);
      return copy;
    }

    boolean isIdle() {
      return ((round() - round) & (Usage.TICKS / EvictionPolicy.TICKS_PER_CAPACITY - 1)) > 1;
    }
  }
}
