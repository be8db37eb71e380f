package dev.mayfly.redis.store;

import dev.mayfly.internal.store.Observer;
import dev.mayfly.internal.store.PendingEvent;
import javax.cache.event.EventType;
import org.jspecify.annotations.Nullable;

/** Observes a near cache, whose copies come and go without events or statistics. */
final class Unobserved<K> implements Observer<K> {
  @Override
  public boolean hasListeners() {
    return false;
  }

  @Override
  public void onListenersChanged(Runnable action) {}

  @Override
  public boolean hasRoom() {
    return true;
  }

  @Override
  public PendingEvent changed(
      EventType type,
      K key,
      Object identity,
      int hash,
      @Nullable Object oldValue,
      @Nullable Object value) {
    return PendingEvent.NONE;
  }

  @Override
  public void countExpiration(boolean sampled) {}

  @Override
  public void countEviction() {}

  @Override
  public void countNearHit() {}
}
