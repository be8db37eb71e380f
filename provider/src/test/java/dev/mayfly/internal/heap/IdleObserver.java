package dev.mayfly.internal.heap;

import dev.mayfly.internal.store.Observer;
import dev.mayfly.internal.store.PendingEvent;
import javax.cache.event.EventType;

/** Has room for every event and ignores it. A test overrides the answer that it is about. */
class IdleObserver<K> implements Observer<K> {
  @Override
  public boolean wants(EventType type) {
    return true;
  }

  @Override
  public boolean wantsOldValues() {
    return false;
  }

  @Override
  public boolean mayWait() {
    return false;
  }

  @Override
  public boolean hasRoom() {
    return true;
  }

  @Override
  public PendingEvent changed(EventType type, K key, int hash, Object oldValue, Object value) {
    return PendingEvent.NONE;
  }

  @Override
  public void countExpiration(boolean sampled) {}

  @Override
  public void countEviction() {}
}
