package dev.mayfly.internal.cache;

import dev.mayfly.internal.store.Activity;
import dev.mayfly.internal.store.PendingEvent;
import dev.mayfly.internal.store.Waits;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import javax.cache.CacheException;
import javax.cache.event.CacheEntryListenerException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each key's events in order for synchronous listeners, although writers deliver them after
 * letting go of the key.
 *
 * <p>While it holds the key, a writer takes a turn behind the undelivered events with that hash.
 * Afterwards it looks among them for its own key's, which the sampler could not, as it calls no
 * {@code equals}. It waits for those, and delivers on its own thread. A thread that may not wait
 * orphans its turn instead, for whoever comes to it first: the thread that finishes the turn
 * before, a writer behind it, or the worker.
 *
 * <p>Calling listeners under the claim would be shorter, but a listener could then not write its
 * own key, and two that write each other's would deadlock. EventOrderTest covers the order and such
 * listeners.
 */
final class EventSequencer {
  /** One event's delivery to all synchronous listeners. */
  interface Delivery {
    /** Tells the listeners. With {@code rethrow}, their failure is the caller's to hear. */
    void run(boolean rethrow);
  }

  private static final int OWNED = 0;
  private static final int ORPHANED = 1;
  private static final int FINISHED = 2;

  private static final int SPINS_BEFORE_PARKING = 200;

  private final Backlog backlog;
  private final Worker worker;
  private final Waits waits;

  /** The last turn of each hash that has one unfinished. */
  private final ConcurrentHashMap<Integer, Turn> last = new ConcurrentHashMap<>(700);

  EventSequencer(Backlog backlog, Worker worker, Waits waits) {
    this.backlog = backlog;
    this.worker = worker;
    this.waits = waits;
  }

  /**
   * Takes the next turn for a key.
   *
   * @param incidental whether the caller only came across the change, and so owes it no wait
   */
  PendingEvent take(Object key, int hash, boolean incidental, Delivery delivery) {
    Turn turn = new Turn(key, hash, incidental, delivery);
    for (Turn previous; (previous = last.putIfAbsent(turn.hash, turn)) != null; ) {
      turn.earlier = previous;
      if (last.replace(turn.hash, previous, turn)) {
        break;
      }
      turn.earlier = null;
    }
    return turn;
  }

  @SuppressWarnings("serial") // Extends AtomicInteger, for its state, only to save an object.
  private final class Turn extends AtomicInteger implements PendingEvent {
    private final Object key;
    private final Integer hash;
    private final boolean incidental;
    private final Delivery delivery;

    /** The turn before with the same hash. Anyone may move it past turns that have finished. */
    private volatile @Nullable Turn earlier;

    /** The next turn with the same key, once that has had to wait. */
    private volatile @Nullable Turn follower;

    private volatile @Nullable Thread waiter;

    /** Published by ORPHANED. */
    private @Nullable Backlog charged;

    Turn(Object key, int hash, boolean incidental, Delivery delivery) {
      this.key = key;
      this.hash = hash;
      this.incidental = incidental;
      this.delivery = delivery;
    }

    @Override
    public void deliver() {
      if (incidental && Activity.holdsAnything()) {
        // Its listeners may want one of this thread's keys.
        handOff();
      } else if (follow() == null) {
        run(!incidental);
      } else if (incidental || !Activity.isIdle()) {
        orphan();
        runIfNext(!incidental);
      } else {
        awaitTurn();
        run(true);
      }
    }

    @Override
    public void handOff() {
      orphan();
      worker.submit(() -> runIfNext(false));
    }

    private void orphan() {
      charged = backlog.add();
      set(ORPHANED);
      // A writer behind it must not depend on the worker, which may be stuck on another key.
      Turn next = follower;
      while (next != null && next.waiter == null) {
        next = next.follower;
      }
      LockSupport.unpark(next == null ? null : next.waiter);
    }

    private void runIfNext(boolean rethrow) {
      if (follow() == null && compareAndSet(ORPHANED, OWNED)) {
        run(rethrow);
      }
    }

    private @Nullable Turn earlierUnfinished() {
      Turn first = earlier;
      Turn turn = first;
      while (turn != null && turn.get() == FINISHED) {
        turn = turn.earlier;
      }
      if (turn != first) {
        earlier = turn;
      }
      return turn;
    }

    /** Returns the key's turn before this one, which will pass the key on; or null if it has. */
    private @Nullable Turn follow() {
      for (Turn turn = earlierUnfinished(); turn != null; turn = turn.earlierUnfinished()) {
        if (hasKeyOf(turn)) {
          turn.follower = this;
          return turn.get() == FINISHED ? null : turn;
        }
      }
      return null;
    }

    private boolean hasKeyOf(Turn other) {
      try {
        return key == other.key || key.equals(other.key);
      } catch (RuntimeException e) {
        // The write stands, and its event must not block the key for ever.
        return false;
      }
    }

    private void awaitTurn() {
      for (int i = 0; i < SPINS_BEFORE_PARKING && earlierUnfinished() != null; i++) {
        Thread.onSpinWait();
      }
      long start = System.nanoTime();
      waiter = Thread.currentThread();
      try {
        for (Turn previous; (previous = follow()) != null; ) {
          Turn first = previous;
          for (Turn turn; first.get() == ORPHANED && (turn = first.follow()) != null; ) {
            first = turn;
          }
          if (first.get() == ORPHANED) {
            first.runIfNext(false);
          } else if (first.get() != FINISHED && previous.get() != FINISHED) {
            LockSupport.parkNanos(
                this, waits.patienceLeft(start, "its listeners to hear an earlier event"));
          }
        }
      } catch (CacheException e) {
        waiter = null;
        handOff();
        throw new CacheEntryListenerException(
            e.getMessage() + " The write stands, and they will hear of it in turn.", e);
      }
    }

    /** Delivers this event, and then the orphans behind it. */
    private void run(boolean rethrow) {
      try {
        delivery.run(rethrow);
      } finally {
        for (Turn turn = finish(); turn != null; turn = turn.finish()) {
          turn.delivery.run(false);
        }
      }
    }

    /** Passes the key on, and returns the next turn if this thread has to deliver it. */
    private @Nullable Turn finish() {
      if (charged != null) {
        charged.done();
      }
      if (earlier == null && last.remove(hash, this)) {
        // Nothing has come since, though an orphan's task may still look at it.
        lazySet(FINISHED);
        return null;
      }
      set(FINISHED);
      for (Turn end; (end = last.get(hash)) != null && end.get() == FINISHED; ) {
        Turn unfinished = end.earlierUnfinished();
        var unused =
            unfinished == null ? last.remove(hash, end) : last.replace(hash, end, unfinished);
      }
      Turn next = follower;
      if (next == null) {
        return null;
      }
      LockSupport.unpark(next.waiter);
      return next.compareAndSet(ORPHANED, OWNED) ? next : null;
    }
  }
}
