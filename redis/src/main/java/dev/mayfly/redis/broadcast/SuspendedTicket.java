package dev.mayfly.redis.broadcast;

import dev.mayfly.internal.store.Claim;
import dev.mayfly.internal.store.Reply;
import dev.mayfly.internal.store.Ticket;
import dev.mayfly.internal.time.Expiry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stores nothing, but lets concurrent misses share a load just when the source has no cache. */
final class SuspendedTicket<K> extends Ticket<K> {
  private final Ticket<K> ticket;

  SuspendedTicket(Ticket<K> ticket) {
    this.ticket = ticket;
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
  public void release(Object outcome) {
    ticket.release(outcome);
  }

  @Override
  public Object resource() {
    return ticket.resource();
  }
}
