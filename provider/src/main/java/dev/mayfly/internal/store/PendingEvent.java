package dev.mayfly.internal.store;

/** A queued event that synchronous listeners have yet to hear. Call exactly one method, once. */
public interface PendingEvent {
  /** An event that no synchronous listener hears. */
  PendingEvent NONE =
      new PendingEvent() {
        @Override
        public void deliver() {}

        @Override
        public void handOff() {}
      };

  /**
   * Tells the listeners on this thread, after the key's earlier events.
   *
   * @throws javax.cache.event.CacheEntryListenerException if one threw, except on EXPIRED
   */
  void deliver();

  /** Leaves the telling to a worker, for a thread that must not run user code. */
  void handOff();

  /** Returns a notice for this event and then {@code later}. */
  default PendingEvent andThen(PendingEvent later) {
    if (this == NONE || later == NONE) {
      return this == NONE ? later : this;
    }
    PendingEvent earlier = this;
    return new PendingEvent() {
      @Override
      public void deliver() {
        try {
          earlier.deliver();
        } finally {
          later.deliver();
        }
      }

      @Override
      public void handOff() {
        earlier.handOff();
        later.handOff();
      }
    };
  }
}
