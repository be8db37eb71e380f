package dev.mayfly.internal.cache;

import dev.mayfly.internal.store.Codec;
import dev.mayfly.internal.store.Lookup;
import dev.mayfly.internal.store.Ticket;
import dev.mayfly.internal.store.VoidTicket;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Tickets for the loads of an outage. They store nothing, but let this JVM's concurrent misses
 * share one load, just when the source has lost its cache.
 */
@SuppressWarnings("CollectionUndefinedEquality") // Futures are compared by their identity.
final class OfflineTickets<K> {
  private final Map<K, CompletableFuture<@Nullable Object>> running = new ConcurrentHashMap<>();
  private final Codec<K, ?> codec;

  OfflineTickets(Codec<K, ?> codec) {
    this.codec = codec;
  }

  Lookup<K> take(K key, Ticket.Purpose purpose) {
    if (purpose == Ticket.Purpose.REFRESH) {
      return new Lookup.Busy<>();
    }
    K own = codec.copyKey(key);
    var outcome = new CompletableFuture<@Nullable Object>();
    var other = purpose == Ticket.Purpose.MISS ? running.putIfAbsent(own, outcome) : null;
    if (other != null) {
      return new Lookup.Loading<>(other, other);
    }
    return new VoidTicket<>(
        outcome,
        result -> {
          running.remove(own, outcome);
          outcome.complete(result);
        });
  }

  /** Keeps later callers from sharing the key's running load. */
  void overtake(K key) {
    if (!running.isEmpty()) {
      running.remove(key);
    }
  }

  void overtakeAll() {
    running.clear();
  }
}
