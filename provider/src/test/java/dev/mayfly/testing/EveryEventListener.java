package dev.mayfly.testing;

import javax.cache.event.CacheEntryCreatedListener;
import javax.cache.event.CacheEntryEvent;
import javax.cache.event.CacheEntryExpiredListener;
import javax.cache.event.CacheEntryRemovedListener;
import javax.cache.event.CacheEntryUpdatedListener;
import javax.cache.event.EventType;

/** JCache's four listeners in one. An event that comes to the wrong one is not heard. */
public abstract class EveryEventListener<K, V>
    implements CacheEntryCreatedListener<K, V>,
        CacheEntryUpdatedListener<K, V>,
        CacheEntryRemovedListener<K, V>,
        CacheEntryExpiredListener<K, V> {

  protected abstract void hear(CacheEntryEvent<? extends K, ? extends V> event);

  @Override
  public final void onCreated(Iterable<CacheEntryEvent<? extends K, ? extends V>> events) {
    hearAll(EventType.CREATED, events);
  }

  @Override
  public final void onUpdated(Iterable<CacheEntryEvent<? extends K, ? extends V>> events) {
    hearAll(EventType.UPDATED, events);
  }

  @Override
  public final void onRemoved(Iterable<CacheEntryEvent<? extends K, ? extends V>> events) {
    hearAll(EventType.REMOVED, events);
  }

  @Override
  public final void onExpired(Iterable<CacheEntryEvent<? extends K, ? extends V>> events) {
    hearAll(EventType.EXPIRED, events);
  }

  private void hearAll(EventType type, Iterable<CacheEntryEvent<? extends K, ? extends V>> events) {
    for (var event : events) {
      if (event.getEventType() != type) {
        throw new AssertionError(event.getEventType() + " came to the listener for " + type);
      }
      hear(event);
    }
  }
}
