package dev.mayfly.internal.heap;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Chooses what a bounded cache evicts. A hit takes no part beyond setting a node's {@link Usage}
 * bits; everything here runs on insertion and removal, under one lock.
 *
 * <p>New entries pass through a small FIFO window. One that is hit there moves on to the main
 * queue, where each life buys another round, and the rest are evicted, so a scan leaves the main
 * queue alone. {@link Ghosts} recognise a key that returns: it is let into the main queue if it
 * came back sooner than that queue's next victim has been idle, weighing both by frequency. The
 * window grows while its recent evictions prove to be mistakes, and shrinks while main's do.
 *
 * <p>Calls arrive after the change that they report, and so in any order. Each therefore looks at
 * the node as it is now, and the last one leaves the count right. BoundsTest checks that count
 * after races.
 */
final class EvictionPolicy<K> {
  // Values of Node.queue. A negated one marks a stale node that the queue still holds.
  static final byte OUTSIDE = 0;
  private static final byte WINDOW = 1;
  private static final byte MAIN = 2;

  private static final int TICKS_PER_CAPACITY = 8;
  private static final int TURNS_PER_REMOVAL = 4;
  private static final int MAX_REPRIEVES = 32;
  private static final int MAX_CLAIMED_SKIPS = 64;

  final Usage usage = new Usage();
  private final long bound;
  private final boolean weighted;
  private final SpinLock lock = new SpinLock();

  /** Whether an eviction is unfinished, so that whoever ends a claim should resume it. */
  private volatile boolean excess;

  // Guarded by lock.
  private final NodeQueue<K> window = new NodeQueue<>(WINDOW);
  private final NodeQueue<K> main = new NodeQueue<>(MAIN);
  private @Nullable Ghosts ghosts;
  private long weight;
  private long insertsInTick;

  /** How many entries fit: the bound, or under weights an estimate. */
  private long capacity;

  private long windowTarget;

  EvictionPolicy(long bound, boolean weighted) {
    this.bound = bound;
    this.weighted = weighted;
    setCapacity(weighted ? 1 : bound);
  }

  /** Whether admitting the node would probably evict. Reads without the lock. */
  boolean lacksRoomFor(Node<K> node) {
    int counted = node.queue > OUTSIDE ? countedWeight(node) : 0;
    return node.weight() - counted > bound - weight;
  }

  /** If not, the entry's writer evicts it at once, rather than after all the others. */
  boolean canHold(int entryWeight) {
    return entryWeight <= bound;
  }

  boolean hasExcess() {
    return excess;
  }

  /** Counts a new or reweighed entry, and returns the first victim if that takes one. */
  @Nullable Node<K> admit(Node<K> node) {
    lock.lock();
    try {
      int nodeWeight = node.weight();
      if (node.value() == null || !canHold(nodeWeight)) {
        return null;
      }
      if (node.queue > OUTSIDE) {
        weight -= countedWeight(node);
      } else if (node.queue < OUTSIDE) {
        queueOf(node).restore(node);
      } else {
        insert(node);
      }
      if (node instanceof Node.Weighted<K> heavy) {
        heavy.counted = nodeWeight;
      }
      weight += countedWeight(node);
      if (weight <= bound && window.size() > windowTarget) {
        window.moveHeadTo(main);
      }
      return nextVictim();
    } finally {
      lock.unlock();
    }
  }

  /** Stops counting a node that has lost its value. */
  void forget(Node<K> node) {
    lock.lock();
    try {
      if (node.value() == null) {
        discount(node);
        queueOf(node).tidy(TURNS_PER_REMOVAL);
      }
    } finally {
      lock.unlock();
    }
  }

  /** Lets go of the nodes that {@link #forgetAll} has left in the queues. */
  void tidy() {
    lock.lock();
    try {
      window.tidy(Long.MAX_VALUE);
      main.tidy(Long.MAX_VALUE);
    } finally {
      lock.unlock();
    }
  }

  /** Stops counting nodes that are gone. A {@link #tidy} must follow. */
  void forgetAll(List<Node<K>> nodes) {
    lock.lock();
    try {
      nodes.forEach(this::discount);
    } finally {
      lock.unlock();
    }
  }

  /** Returns a {@link Node#tryTake taken} node that the caller must drop, if one has to go. */
  @Nullable Node<K> takeVictim() {
    lock.lock();
    try {
      return nextVictim();
    } finally {
      lock.unlock();
    }
  }

  private void discount(Node<K> node) {
    if (node.queue > OUTSIDE) {
      weight -= countedWeight(node);
      queueOf(node).abandon(node);
    }
  }

  private NodeQueue<K> queueOf(Node<K> node) {
    return Math.abs(node.queue) == WINDOW ? window : main;
  }

  private static int countedWeight(Node<?> node) {
    return node instanceof Node.Weighted<?> heavy ? heavy.counted : 1;
  }

  private void insert(Node<K> node) {
    if (++insertsInTick >= capacity / TICKS_PER_CAPACITY) {
      insertsInTick = 0;
      usage.tick = (usage.tick + 1) % Usage.TICKS;
      if (weighted && weight > 0) {
        // At most double, so that a few light entries at the start do not stop the ticks.
        long entries = window.size() + main.size();
        setCapacity((long) (entries * Math.min(2, (double) bound / weight)));
      }
    }
    Usage.set(node, usage.tick, 1, 0);
    if (ghosts != null) {
      welcomeBack(node, ghosts);
    }
    window.add(node);
  }

  private void welcomeBack(Node<K> node, Ghosts ghosts) {
    long mixed = Ghosts.mix(node.hash);
    boolean justLeftWindow = ghosts.justLeft(mixed, /* window= */ true);
    if (ghosts.justLeft(mixed, /* window= */ false)) {
      setWindowTarget(windowTarget - 1);
    }
    int ghost = ghosts.recall(mixed);
    if (ghost == 0) {
      return;
    }
    int now = usage.tick;
    int frequency = Ghosts.frequency(ghost);
    int lives = 0;
    if (lacksRoomFor(node) && main.size() > 0) {
      Node<K> rival = mainVictim();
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

  private void setCapacity(long entries) {
    double share = capacity == 0 ? 0.02 : (double) windowTarget / capacity;
    capacity = Math.max(1, entries);
    setWindowTarget(ghosts == null ? capacity / 50 : Math.round(capacity * share));
  }

  private void setWindowTarget(long entries) {
    long least = Math.max(1, capacity / 100);
    windowTarget = Math.max(least, Math.min(entries, capacity - capacity / 5));
  }

  private @Nullable Node<K> nextVictim() {
    Node<K> victim = null;
    int claimedSkips = 0;
    for (int round = 0; victim == null && weight > bound; round++) {
      NodeQueue<K> queue = chooseQueue();
      Node<K> node = queue.peek();
      long state = node.state();
      if (node.value() == null) {
        // Its removal has yet to be reported, and makes room already.
        weight -= countedWeight(queue.remove());
        continue;
      }
      // Before the node is taken, since this allocates and a taken node must be dropped.
      remember(node, queue == window);
      if (node.tryTake(state)) {
        victim = queue.remove();
        weight -= countedWeight(victim);
      } else {
        queue.moveHeadTo(main);
        // Set before the last look at a claimed node, so that its holder will see it.
        excess = true;
        if (State.is(state, State.CLAIMED) && ++claimedSkips > MAX_CLAIMED_SKIPS) {
          return null;
        }
        SpinLock.pause(round - claimedSkips);
      }
    }
    if (excess != weight > bound) {
      excess = weight > bound;
    }
    return victim;
  }

  /** Returns the queue whose head should go. */
  private NodeQueue<K> chooseQueue() {
    while (window.size() > windowTarget) {
      if (Usage.lives(window.peek()) == 0 && window.size() - 1 <= windowTarget) {
        return window;
      }
      Usage.setLives(window.moveHeadTo(main), 0);
    }
    if (main.size() == 0) {
      return window;
    }
    mainVictim();
    return main;
  }

  /** Turns the main queue until its head has no lives, or for long enough, and returns the head. */
  private Node<K> mainVictim() {
    for (int i = 0; i < MAX_REPRIEVES && Usage.lives(main.peek()) > 0; i++) {
      Node<K> node = main.moveHeadTo(main);
      Usage.setLives(node, Math.max(0, Usage.lives(node) - 1));
    }
    return main.peek();
  }

  private void remember(Node<K> victim, boolean fromWindow) {
    if (ghosts == null || capacity > 2 * ghosts.capacity || capacity < ghosts.capacity / 2) {
      ghosts = new Ghosts(capacity);
    }
    ghosts.remember(victim, fromWindow);
  }
}
