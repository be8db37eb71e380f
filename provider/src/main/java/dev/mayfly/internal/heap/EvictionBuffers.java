package dev.mayfly.internal.heap;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Spares writers most of their trips to the {@link EvictionPolicy}. Each thread has a buffer,
 * shared with few others, that collects new nodes and trades a batch of them for a batch of
 * victims. Taking the policy's lock for each would move half a dozen cache lines between cores per
 * insertion.
 *
 * <p>A victim in a buffer is an ordinary entry until it is needed, and a hit still saves it.
 * Buffers hold a sixteenth of the capacity at most, so a small cache has batches of one. A buffer's
 * lock comes before the policy's. BoundsTest covers idle buffers, and LinearizabilityTest the
 * races.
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
  private final AtomicReferenceArray<@Nullable Buffer> buffers = new AtomicReferenceArray<>(COUNT);

  EvictionBuffers(EvictionPolicy<K> policy, Capacity capacity) {
    this.policy = policy;
    this.capacity = capacity;
    usage = policy.usage;
  }

  /** Makes a new node a candidate for eviction, until it is gone. */
  void add(Node<K> node) {
    boolean newRound;
    Buffer buffer = lock();
    try {
      newRound = buffer.round != round();
      if (newRound) {
        buffer.renew();
      }
      buffer.arrivals.add(node);
      if (buffer.arrivals.size() >= buffer.batch) {
        policy.trade(
            buffer.arrivals, buffer.victims, capacity.lacks(node.weight()) ? buffer.batch : 0);
      }
    } finally {
      buffer.lock.unlock();
    }
    if (newRound) {
      closeBuffers(/* all= */ false);
    }
  }

  /** Returns a {@link Node#tryTake taken} node that the caller must drop, unless none turns up. */
  @Nullable Node<K> takeVictim() {
    Buffer buffer = lock();
    try {
      for (int skips = 0; skips < MAX_SKIPS; skips++) {
        if (buffer.victims.isEmpty()) {
          policy.trade(buffer.arrivals, buffer.victims, buffer.batch);
        }
        Node<K> node = buffer.victims.peek();
        if (node == null) {
          break;
        } else if (Usage.lives(node) == 0 && node.tryTake(node.state())) {
          return buffer.victims.remove();
        }
        policy.spare(node);
        buffer.victims.remove();
      }
      return null;
    } finally {
      buffer.lock.unlock();
    }
  }

  /** Looks, in other threads' buffers too, for a reason to try {@link #takeVictim} again. */
  boolean mayHaveVictim() {
    closeBuffers(/* all= */ true);
    return policy.hasUnclaimed(MAX_SKIPS);
  }

  @SuppressWarnings("LockNotBeforeTry") // The caller unlocks.
  private Buffer lock() {
    int index = (int) Thread.currentThread().getId() & (COUNT - 1);
    while (true) {
      Buffer buffer = buffers.get(index);
      if (buffer == null) {
        buffers.compareAndSet(index, null, new Buffer());
      } else {
        buffer.lock.lock();
        if (buffers.get(index) == buffer) {
          return buffer;
        }
        buffer.lock.unlock();
      }
    }
  }

  /** Gives the policy back what the buffers hold, so that an idle thread keeps no entry alive. */
  private void closeBuffers(boolean all) {
    for (int index = 0; index < COUNT; index++) {
      Buffer buffer = buffers.get(index);
      if (buffer != null && (all || buffer.isIdle())) {
        buffer.lock.lock();
        try {
          policy.trade(buffer.arrivals, buffer.victims, 0);
          for (; !buffer.victims.isEmpty(); buffer.victims.remove()) {
            policy.spare(buffer.victims.element());
          }
          buffers.compareAndSet(index, buffer, null);
        } finally {
          buffer.lock.unlock();
        }
      }
    }
  }

  /** In a round, the cache takes in about as many entries as it holds. */
  private int round() {
    return usage.tick() / EvictionPolicy.TICKS_PER_CAPACITY;
  }

  private final class Buffer {
    final SpinLock lock = new SpinLock();

    /** Written under the lock. A stale reading does no harm. */
    int round;

    @GuardedBy("lock")
    int batch;

    @GuardedBy("lock")
    Queue<Node<K>> arrivals = new ArrayDeque<>(0);

    @GuardedBy("lock")
    Queue<Node<K>> victims = arrivals;

    Buffer() {
      renew();
    }

    /** Follows the capacity, and moves to new queues: storing into old ones is slower. */
    @GuardedBy("lock")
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
