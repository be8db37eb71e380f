package dev.mayfly.internal.cache;

import dev.mayfly.internal.store.Claim;
import dev.mayfly.internal.store.Codec;
import dev.mayfly.internal.store.Lookup;
import dev.mayfly.internal.store.Reply;
import dev.mayfly.internal.store.Ticket;
import dev.mayfly.internal.time.Expiry;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Tickets for the loads of an outage. They store nothing, but let this JVM's concurrent misses
 * share one load, just when the source has lost its cache.
 */
final class OfflineTickets<K> {
  private final Map<K, OfflineTicket> running = new ConcurrentHashMap<>();
  private final Codec<K, ?> codec;

  OfflineTickets(Codec<K, ?> codec) {
    this.codec = codec;
  }

  Lookup<K> take(K key, Ticket.Purpose purpose) {
    if (purpose == Ticket.Purpose.REFRESH) {
      return new Lookup.Busy<>();
    }
    OfflineTicket ticket = new OfflineTicket(codec.copyKey(key));
    OfflineTicket other =
        purpose == Ticket.Purpose.MISS ? running.putIfAbsent(ticket.key, ticket) : null;
    return other == null ? ticket : new Lookup.Loading<>(other, other.outcome);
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

  private final class OfflineTicket extends Ticket<K> {
    final K key;
    final CompletableFuture<@Nullable Object> outcome = new CompletableFuture<>();

    OfflineTicket(K key) {
      this.key = key;
    }

    @Override
    public Reply<Redemption> redeem(
        Object value, Expiry onCreate, Expiry onUpdate, @Nullable List<String> tags) {
      return Reply.of(Redemption.OVERTAKEN);
    }

    @Override
    public @Nullable Claim<K> claim(boolean wait) {
      return null;
    }

    @Override
    public boolean isVoid() {
      return true;
    }

    @Override
    public void postpone(long millis) {}

    @Override
    public void release(Object result) {
      running.remove(key, this);
      outcome.complete(result);
    }

    @Override
    public Object resource() {
      return this;
    }
  }
}
