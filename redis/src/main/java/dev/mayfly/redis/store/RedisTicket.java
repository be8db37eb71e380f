package dev.mayfly.redis.store;

import dev.mayfly.internal.store.Claim;
import dev.mayfly.internal.store.Reply;
import dev.mayfly.internal.store.Ticket;
import dev.mayfly.internal.time.Expiry;
import dev.mayfly.redis.client.Request;
import dev.mayfly.redis.store.ClaimLeases.Grant;
import org.jspecify.annotations.Nullable;

/** The holder's side of a ticket, which on the server is a field that every write deletes. */
final class RedisTicket<K> extends Ticket<K> {
  private final RedisStore<K, ?> store;
  private final K key;
  private final Lease lease;
  private final Purpose purpose;
  private final Object resource;

  /** Whether the server is known to have ended the ticket. */
  private boolean ended;

  RedisTicket(RedisStore<K, ?> store, K key, Lease lease, Purpose purpose, Object resource) {
    this.store = store;
    this.key = key;
    this.lease = lease;
    this.purpose = purpose;
    this.resource = resource;
  }

  @Override
  public Reply<Redemption> redeem(Object value, Expiry onCreate, Expiry onUpdate) {
    // A miss can only have found a value that it could not read, whose deadline means nothing.
    Expiry created = onCreate.keeps() ? Expiry.NEVER : onCreate;
    Request request =
        store
            .context
            .keyspace()
            .write(
                Scripts.REDEEM,
                lease.name,
                lease.token,
                store.recordOf(key, lease.name, value),
                Scripts.expiry(onCreate),
                Scripts.expiry(purpose == Purpose.MISS ? created : onUpdate));
    return store
        .step(lease.name, request)
        .then(
            reply -> {
              ended = !Scripts.metLease(reply);
              if (!ended) {
                return Redemption.BUSY;
              }
              return Scripts.succeeded(reply) ? Redemption.STORED : Redemption.OVERTAKEN;
            });
  }

  @Override
  public @Nullable Claim<K> claim(boolean wait) {
    Grant grant = store.claims.take(lease.name, lease.token, wait);
    ended = grant != null;
    return store.claim(key, grant);
  }

  @Override
  public boolean isVoid() {
    return ended;
  }

  @Override
  public void release(Object outcome) {
    try {
      if (ended) {
        store.keeper.forget(lease);
      } else {
        store.keeper.abandon(lease);
      }
    } finally {
      store.tickets.finish(lease.token, outcome);
    }
  }

  @Override
  protected Object resource() {
    return resource;
  }
}
