package dev.mayfly.internal.heap;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.Queue;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Chooses what a bounded cache evicts. A hit takes no part beyond setting a node's {@link Usage}
 * bits; everything here runs under one lock, on the batches that {@link EvictionBuffers} bring.
 *
 * <p>It is a relative of S3-FIFO (Yang, Zhang, Qiu, Yue and Rashmi, <i>FIFO Queues Are All You Need
 * for Cache Eviction</i>, SOSP 2023). As there, new entries pass through a small FIFO window. One
 * that is hit there moves on to the main queue, where each life buys another round, and the rest
 * are evicted, so a scan leaves the main queue alone. Three things differ:
 *
 * <ul>
 *   <li>S3-FIFO lets every key that its ghost queue remembers into the main queue. Here {@link
 *       Ghosts} remember the victims of both queues, and a key gets in only if it came back sooner
 *       than main's next victim has been idle, weighing both by frequency.
 *   <li>The window is not a fixed tenth. As in ARC, it grows while its recent evictions prove to be
 *       mistakes, and shrinks while main's do.
 *   <li>Hits count once per tick, so that a burst does not pass for popularity.
 * </ul>
 *
 * <p>Evicting an entry of weight zero would free nothing. Such entries wait in a third queue, which
 * insertions turn slowly to find those that have gained weight.
 *
 * <p>A removal does not come here either. Its node stays in a queue, gone and empty, until it
 * reaches the head or a {@link #tidy} finds it. BoundsTest covers what stays and what goes.
 */
final class EvictionPolicy<K> {
  static final int TICKS_PER_CAPACITY = 8;
  private static final int MAX_REPRIEVES = 32;

  final Usage usage;
  private final Capacity room;
  private final boolean weighted;
  private final LongSupplier entries;
  private final SpinLock lock = new SpinLock();

  @GuardedBy("lock")
  private final NodeQueue<K> window = new NodeQueue<>();

  @GuardedBy("lock")
  private final NodeQueue<K> main = new NodeQueue<>();

  @GuardedBy("lock")
  private final NodeQueue<K> weightless = new NodeQueue<>();

  @GuardedBy("lock")
  private @Nullable Ghosts ghosts;

  @GuardedBy("lock")
  private long insertsInTick;

  @GuardedBy("lock")
  private long windowTarget;

  /** Written under the lock. */
  private volatile long capacity;

  EvictionPolicy(Capacity room, Usage usage, boolean weighted, LongSupplier entries) {
    this.room = room;
    this.usage = usage;
    this.weighted = weighted;
    this.entries = entries;
    setCapacity(weighted ? 1 : room.bound);
  }

  /** Returns how many entries fit: the bound, or under weights an estimate. */
  long capacity() {
    return capacity;
  }

  /** Takes in the arrivals, and then hands out victims until there are as many as wanted. */
  void trade(Queue<Node<K>> arrivals, Queue<Node<K>> victims, int wanted) {
    lock.lock();
    try {
      // Each leaves one queue only once it is in the next, so that running out of memory loses
      // none.
      for (; !arrivals.isEmpty(); arrivals.remove()) {
        insert(arrivals.element());
      }
      while (victims.size() < wanted) {
        NodeQueue<K> queue = chooseQueue(wanted - victims.size());
        Node<K> victim = queue.peek();
        if (victim == null) {
          return;
        }
        remember(victim, queue == window);
        Usage.setLives(victim, 0);
        victims.add(victim);
        queue.removeHead();
      }
    } finally {
      lock.unlock();
    }
  }

  /** Takes back a victim that was not evicted. */
  void spare(Node<K> victim) {
    lock.lock();
    try {
      homeOf(victim).add(victim);
    } finally {
      lock.unlock();
    }
  }

  /** Passes over claimed victims, and returns whether an unclaimed one may be next. */
  boolean hasUnclaimed(int limit) {
    lock.lock();
    try {
      if (window.size() + main.size() == 0) {
        turnWeightless(weightless.size());
      }
      for (int i = 0; i < limit; i++) {
        NodeQueue<K> queue = chooseQueue(1);
        Node<K> node = queue.peek();
        if (node == null || !NodeState.is(node.state(), NodeState.CLAIMED)) {
          return window.size() + main.size() > 0;
        }
        queue.moveHeadTo(main);
      }
      return false;
    } finally {
      lock.unlock();
    }
  }

  /** Tidies in steps, for one lap at most: claimed nodes without a value outlast any number. */
  void tidyAll(int turns) {
    long left;
    lock.lock();
    try {
      left = queued();
    } finally {
      lock.unlock();
    }
    while (left > 0 && tidy(turns)) {
      left -= turns;
    }
  }

  /** Turns the longest queue if most queued nodes are gone, and returns whether they were. */
  boolean tidy(int turns) {
    lock.lock();
    try {
      if (queued() <= 2 * entries.getAsLong() + turns) {
        return false;
      }
      NodeQueue<K> queue = window.size() > main.size() ? window : main;
      queue = weightless.size() > queue.size() ? weightless : queue;
      for (int i = 0; i < turns && queue.size() > 0; i++) {
        queue.moveHeadTo(queue);
      }
      return true;
    } finally {
      lock.unlock();
    }
  }

  @GuardedBy("lock")
  private long queued() {
    return window.size() + main.size() + weightless.size();
  }

  @GuardedBy("lock")
  private NodeQueue<K> homeOf(Node<K> node) {
    return node.weight() == 0 ? weightless : main;
  }

  @GuardedBy("lock")
  private void turnWeightless(long turns) {
    for (long i = 0; i < turns && weightless.size() > 0; i++) {
      Node<K> node = weightless.peek();
      if (node != null) {
        weightless.moveHeadTo(homeOf(node));
      }
    }
  }

  @GuardedBy("lock")
  private void insert(Node<K> node) {
    if (weighted) {
      turnWeightless(2);
      if (node.weight() == 0) {
        weightless.add(node);
        return;
      }
    }
    if (++insertsInTick >= capacity / TICKS_PER_CAPACITY) {
      insertsInTick = 0;
      usage.advance();
      long weight = room.used();
      if (weighted && weight > 0) {
        // At most double, so that a few light entries at the start do not stop the ticks.
        long weighty = Math.max(1, entries.getAsLong() - weightless.size());
        setCapacity((long) (weighty * Math.min(2, (double) room.bound / weight)));
      }
    }
    boolean full = room.lacks(node.weight());
    Usage.set(node, usage.tick(), 1, 0);
    if (ghosts != null) {
      welcomeBack(node, ghosts, full);
    }
    if (!full && window.size() >= windowTarget) {
      window.moveHeadTo(main);
    }
    window.add(node);
  }

  @GuardedBy("lock")
  private void welcomeBack(Node<K> node, Ghosts ghosts, boolean full) {
    long mixed = Ghosts.mix(node.hash);
    boolean justLeftWindow = ghosts.justLeft(mixed, /* window= */ true);
    if (ghosts.justLeft(mixed, /* window= */ false)) {
      setWindowTarget(windowTarget - 1);
    }
    int ghost = ghosts.recall(mixed);
    if (ghost == 0) {
      return;
    }
    int now = usage.tick();
    int frequency = Ghosts.frequency(ghost);
    int lives = 0;
    Node<K> rival = full ? mainVictim() : null;
    if (rival != null) {
      int gap = (now - Ghosts.stamp(ghost)) & (Ghosts.TICKS - 1);
      int idle = (now - Usage.stamp(rival)) & (Usage.TICKS - 1);
      if (gap * Usage.frequency(rival) < idle * frequency) {
        lives = 1;
      }
      // Without the comparison, a loop just larger than the cache grows the window and never hits.
      if (justLeftWindow) {
        setWindowTarget(windowTarget + (gap < idle ? 1 : -1));
      }
    }
    Usage.set(node, now, Math.min(frequency + 1, Usage.MAX_FREQUENCY), lives);
  }

  @GuardedBy("lock")
  private void setCapacity(long entries) {
    double share = capacity == 0 ? 0.02 : (double) windowTarget / capacity;
    capacity = Math.max(1, entries);
    setWindowTarget(ghosts == null ? capacity / 50 : Math.round(capacity * share));
  }

  @GuardedBy("lock")
  private void setWindowTarget(long entries) {
    long least = Math.max(1, capacity / 100);
    windowTarget = Math.max(least, Math.min(entries, capacity - capacity / 5));
  }

  /** Returns the queue whose head should go, when this many victims are still to be chosen. */
  @GuardedBy("lock")
  private NodeQueue<K> chooseQueue(int wanted) {
    for (Node<K> node; (node = window.peek()) != null && window.size() > windowTarget; ) {
      if (Usage.lives(node) == 0 && window.size() - wanted <= windowTarget) {
        return window;
      }
      Usage.setLives(node, 0);
      window.moveHeadTo(main);
    }
    return mainVictim() == null ? window : main;
  }

  /** Turns the main queue until its head has no lives, or for long enough, and returns the head. */
  @GuardedBy("lock")
  private @Nullable Node<K> mainVictim() {
    Node<K> node = main.peek();
    for (int i = 0; i < MAX_REPRIEVES && node != null && Usage.lives(node) > 0; i++) {
      Usage.setLives(node, Math.max(0, Usage.lives(node) - 1));
      main.moveHeadTo(main);
      node = main.peek();
    }
    return node;
  }

  @GuardedBy("lock")
  private void remember(Node<K> victim, boolean fromWindow) {
    if (ghosts == null || capacity > 2 * ghosts.capacity || capacity < ghosts.capacity / 2) {
      ghosts = new Ghosts(capacity);
    }
    ghosts.remember(victim, fromWindow);
  }
}
