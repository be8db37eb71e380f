package dev.mayfly.internal.store;

import dev.mayfly.internal.time.Expiry;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Stores nothing, but lets concurrent misses share a load just when the source has no cache. */
public final class VoidTicket<K> extends Ticket<K> {
  private final Object resource;
  private final Consumer<Object> onRelease;

  public VoidTicket(Object resource, Consumer<Object> onRelease) {
    this.resource = resource;
    this.onRelease = onRelease;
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
    onRelease.accept(outcome);
  }

  @Override
  public Object resource() {
    return resource;
  }
}
