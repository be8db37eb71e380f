package dev.mayfly.internal.heap;

import static dev.mayfly.internal.heap.NodeState.GONE;

import dev.mayfly.internal.store.Observer;
import java.util.ArrayList;
import java.util.List;

/** One thread's run of reclaiming what was dead at one time. SweepTest covers a run that fails. */
final class Sweep<K> {
  private final Occupancy<K> occupancy;
  private final Deadlines<K> deadlines;
  private final Observer<K> observer;
  private final long now;
  private final List<Node<K>> dead = new ArrayList<>();
  private int lapsEnded;
  private boolean blocked;

  Sweep(Occupancy<K> occupancy, long now) {
    this.occupancy = occupancy;
    deadlines = occupancy.deadlines;
    observer = occupancy.observer;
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
    if (NodeState.deadline(state) <= now && observer.hasRoom() && node.tryTake(state)) {
      occupancy.expire(node, /* sampled= */ true).handOff();
    } else if (!NodeState.is(state, GONE)) {
      if (!observer.hasRoom()) {
        // It is left for lack of room, so the next lap is worth making.
        lapsEnded = 0;
      }
      deadlines.watch(node, NodeState.deadline(node.state()));
    }
  }
}
