package dev.mayfly.internal.cache;

import dev.mayfly.internal.store.Activity;
import dev.mayfly.internal.store.PendingEvent;
import dev.mayfly.internal.store.Waits;
import java.util.Objects;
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
 * <p>While it holds the key, a writer takes a turn behind the key's last undelivered event.
 * Afterwards it waits for that turn and delivers on its own thread. A thread that may not wait
 * abandons its turn instead, and whoever finishes the one before delivers it. Calling listeners
 * under the claim would be shorter, but a listener could then not write its own key, and two that
 * write each other's would deadlock. EventOrderTest covers the order and such listeners.
 */
final class EventSequencer {
  /** One event's delivery to all synchronous listeners. */
  interface Delivery {
    /** Tells the listeners. With {@code rethrow}, their failure is the caller's to hear. */
    void run(boolean rethrow);
  }

  // Whoever sets the second of READY and ABANDONED sees to the delivery.
  private static final int READY = 1;
  private static final int ABANDONED = 2;

  // Whoever sets the second of FOLLOWED and FINISHED makes the next turn ready.
  private static final int FOLLOWED = 4;
  private static final int FINISHED = 8;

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
  PendingEvent take(int hash, boolean incidental, Delivery delivery) {
    Turn turn = new Turn(hash, incidental, delivery);
    Turn previous = last.put(turn.hash, turn);
    if (previous != null) {
      previous.next = turn;
    }
    if (previous == null || previous.mark(FOLLOWED, FINISHED)) {
      turn.mark(READY, 0);
    }
    return turn;
  }

  @SuppressWarnings("serial") // Extends AtomicInteger, for its flags, only to save an object.
  private final class Turn extends AtomicInteger implements PendingEvent {
    private final Integer hash;
    private final boolean incidental;
    private final Delivery delivery;

    // Published by FOLLOWED and ABANDONED.
    private @Nullable Turn next;
    private @Nullable Backlog charged;

    private volatile @Nullable Thread waiter;

    Turn(int hash, boolean incidental, Delivery delivery) {
      this.hash = hash;
      this.incidental = incidental;
      this.delivery = delivery;
    }

    /** Sets one flag, and returns whether the other was set already. Each is set only once. */
    boolean mark(int flag, int other) {
      return (getAndAdd(flag) & other) != 0;
    }

    private boolean isReady() {
      return (get() & READY) != 0;
    }

    @Override
    public void deliver() {
      if (incidental && Activity.holdsClaim()) {
        // Its listeners may want one of this thread's keys.
        handOff();
      } else if (isReady()) {
        run(!incidental);
      } else if (incidental || !Activity.isIdle()) {
        if (abandon()) {
          run(!incidental);
        }
      } else {
        awaitReady();
        run(true);
      }
    }

    @Override
    public void handOff() {
      if (abandon()) {
        worker.submit(() -> run(false));
      }
    }

    /** Returns true if the turn had come already, so that nobody else will see to it. */
    private boolean abandon() {
      charged = backlog.add();
      return mark(ABANDONED, READY);
    }

    private void awaitReady() {
      for (int i = 0; i < SPINS_BEFORE_PARKING && !isReady(); i++) {
        Thread.onSpinWait();
      }
      long start = System.nanoTime();
      waiter = Thread.currentThread();
      try {
        while (!isReady()) {
          long patienceNanos = waits.patienceNanos() - (System.nanoTime() - start);
          waits.requirePatience(patienceNanos, "its listeners to hear an earlier event");
          LockSupport.parkNanos(this, patienceNanos);
        }
      } catch (CacheException e) {
        handOff();
        throw new CacheEntryListenerException(
            e.getMessage() + " The write stands, and they will hear of it in turn.", e);
      }
    }

    /** Delivers this event, and then the abandoned ones behind it. */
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
      if (last.remove(hash, this) || !mark(FINISHED, FOLLOWED)) {
        return null;
      }
      Turn following = Objects.requireNonNull(next);
      if (following.mark(READY, ABANDONED)) {
        return following;
      }
      LockSupport.unpark(following.waiter);
      return null;
    }
  }
}
