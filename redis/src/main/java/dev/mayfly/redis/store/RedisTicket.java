package dev.mayfly.redis.store;

import dev.mayfly.internal.store.Claim;
import dev.mayfly.internal.store.Reply;
import dev.mayfly.internal.store.Ticket;
import dev.mayfly.internal.time.Expiry;
import dev.mayfly.redis.client.Request;
import dev.mayfly.redis.store.ClaimLeases.Grant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The holder's side of a ticket, which on the server is a field that every write deletes. */
final class RedisTicket<K> extends Ticket<K> {
  private final RedisStore<K, ?> store;
  private final K key;
  private final Lease lease;
  private final Purpose purpose;
  private final Object resource;

  /** The tags of the entry that it is to refresh. */
  private final List<String> ownTags;

  /** Whether it is its token's holder, and not a watcher who shares another's. */
  private final boolean holder;

  /** Whether the server is known to have ended the ticket. */
  private boolean ended;

  RedisTicket(
      RedisStore<K, ?> store,
      K key,
      Lease lease,
      Purpose purpose,
      Object resource,
      List<String> ownTags,
      boolean holder) {
    this.ownTags = ownTags;
    this.holder = holder;
    this.store = store;
    this.key = key;
    this.lease = lease;
    this.purpose = purpose;
    this.resource = resource;
  }

  @Override
  public Reply<Redemption> redeem(
      Object value, Expiry onCreate, Expiry onUpdate, @Nullable List<String> tags) {
    boolean absent = purpose == Purpose.MISS || purpose == Purpose.WATCH;
    if (!absent && store.context.needsDeadlineFor(onUpdate)) {
      return Reply.of(Redemption.BUSY);
    }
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
                store.recordOf(key, lease.name, value, onCreate, tags != null ? tags : ownTags),
                Scripts.expiry(onCreate),
                Scripts.expiry(absent ? created : onUpdate));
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
    return store.claim(key, grant, /* loading= */ true);
  }

  @Override
  public boolean isVoid() {
    return ended;
  }

  @Override
  public void postpone(long millis) {
    long dueAt = store.context.clock().millis() + millis;
    Keyspace keyspace = store.context.keyspace();
    // If this is lost, the entry is due again once the lease has run out.
    var unused =
        keyspace.client.send(keyspace.repeatable(Scripts.POSTPONE, lease.name, lease.token, dueAt));
    store.context.reader().forget(lease.name);
  }

  @Override
  public void release(Object outcome) {
    if (!holder) {
      return;
    }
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
  public Object resource() {
    return resource;
  }
}
