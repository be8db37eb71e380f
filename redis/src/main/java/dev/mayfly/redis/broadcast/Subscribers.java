package dev.mayfly.redis.broadcast;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** One manager's open stores, and whether they may hold anything. */
final class Subscribers {
  /** Not by name, since a cache can open again before its last store has closed. */
  private final Set<BroadcastStore<?, ?>> stores = ConcurrentHashMap.newKeySet();

  /** Only the {@link Broadcaster} changes it. */
  private volatile boolean suspended;

  void add(BroadcastStore<?, ?> store) {
    stores.add(store);
  }

  void remove(BroadcastStore<?, ?> store) {
    stores.remove(store);
  }

  boolean isSuspended() {
    return suspended;
  }

  void deliver(BroadcastLog.Page page) {
    if (page.missed()) {
      revokeEverything();
      return;
    }
    // Dropping commutes, so a page's messages can share one walk over a cache's keys.
    Map<String, Map<Invalidation, byte[]>> byCache = new HashMap<>();
    for (byte[] bytes : page.messages()) {
      Message message = Message.parse(bytes);
      if (message == null) {
        revokeEverything();
        return;
      }
      byCache
          .computeIfAbsent(message.cacheName(), name -> new HashMap<>())
          .putAll(message.invalidations());
    }
    for (BroadcastStore<?, ?> store : stores) {
      Map<Invalidation, byte[]> invalidations = byCache.get(store.name);
      if (invalidations != null) {
        store.receive(invalidations);
      }
    }
  }

  /** Empties the stores, which then keep nothing until {@link #resume}. */
  void suspend() {
    if (!suspended) {
      suspended = true;
      revokeEverything();
    }
  }

  void resume() {
    if (suspended) {
      // No caller may share a load that began while changes went unheard.
      revokeEverything();
      suspended = false;
    }
  }

  private void revokeEverything() {
    stores.forEach(BroadcastStore::revokeEverything);
  }
}
