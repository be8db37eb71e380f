package dev.mayfly.internal.store;

/** A queued event that synchronous listeners have yet to hear. Call exactly one method, once. */
public interface Notice {
  /** An event that no synchronous listener hears. */
  Notice NONE =
      new Notice() {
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
  default Notice andThen(Notice later) {
    if (this == NONE || later == NONE) {
      return this == NONE ? later : this;
    }
    Notice earlier = this;
    return new Notice() {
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
