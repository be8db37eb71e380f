package dev.mayfly.internal.store;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something of the current thread's that other threads may be waiting for. Each thread keeps a list
 * of its holds, which costs a store nothing per entry and is all that {@link WaitGraph} needs.
 */
public abstract class Hold {
  // Confined to the holder's thread.
  private @Nullable Object @Nullable [] slots;
  private @Nullable Hold older;
  private @Nullable Hold newer;

  /**
   * Returns a hold that nobody waits for by name, which makes a worker run incidental listeners.
   */
  public static Hold unnamed() {
    return new Hold() {
      @Override
      Object pin() {
        return this;
      }

      @Override
      void unpin(Object resource) {}
    };
  }

  /** Returns the current thread's holds. */
  static List<Hold> all() {
    List<Hold> holds = new ArrayList<>();
    for (Hold hold = Activity.newestHold(); hold != null; hold = hold.older) {
      holds.add(hold);
    }
    return holds;
  }

  /** Puts this on the current thread's list, until {@link #exit}. */
  public final void enter() {
    @Nullable Object[] own = Activity.slotsToWrite();
    older = (Hold) own[Activity.NEWEST_HOLD];
    if (older != null) {
      older.newer = this;
    }
    own[Activity.NEWEST_HOLD] = this;
    slots = own;
  }

  /** Takes this off the list, and returns whether it was on it. */
  public final boolean exit() {
    @Nullable Object[] own = slots;
    if (own == null) {
      return false;
    }
    if (older != null) {
      older.newer = newer;
    }
    if (newer != null) {
      newer.older = older;
    } else {
      own[Activity.NEWEST_HOLD] = older;
    }
    slots = null;
    older = null;
    newer = null;
    return true;
  }

  /** Returns the object that others wait for, which stays the same until {@link #unpin}. */
  abstract Object pin();

  abstract void unpin(Object resource);
}
