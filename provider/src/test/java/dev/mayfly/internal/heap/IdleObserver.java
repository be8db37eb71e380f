package dev.mayfly.internal.heap;

import dev.mayfly.internal.store.Observer;
import dev.mayfly.internal.store.PendingEvent;
import javax.cache.event.EventType;

/** Has room for every event and ignores it. A test overrides the answer that it is about. */
class IdleObserver<K> implements Observer<K> {
  @Override
  public boolean hasListeners() {
    return true;
  }

  @Override
  public void onListenersChanged(Runnable action) {}

  @Override
  public boolean hasRoom() {
    return true;
  }

  @Override
  public PendingEvent changed(
      EventType type, K key, Object identity, int hash, Object oldValue, Object value) {
    return PendingEvent.NONE;
  }

  @Override
  public void countExpiration(boolean sampled) {}

  @Override
  public void countEviction() {}

  @Override
  public void countNearHit() {}
}
