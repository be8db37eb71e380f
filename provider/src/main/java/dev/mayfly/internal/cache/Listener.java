package dev.mayfly.internal.cache;

import java.util.List;
import java.util.concurrent.Executor;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.event.CacheEntryCreatedListener;
import javax.cache.event.CacheEntryEvent;
import javax.cache.event.CacheEntryEventFilter;
import javax.cache.event.CacheEntryExpiredListener;
import javax.cache.event.CacheEntryListener;
import javax.cache.event.CacheEntryRemovedListener;
import javax.cache.event.CacheEntryUpdatedListener;
import javax.cache.event.EventType;
import org.jspecify.annotations.Nullable;

/** One registration: a user's listener with its filter. */
final class Listener<K, V> {
  final CacheEntryListenerConfiguration<K, V> configuration;
  final Callbacks callbacks;

  /** Null if the listener is synchronous. */
  final @Nullable Worker worker;

  private final CacheEntryListener<? super K, ? super V> listener;
  private final @Nullable CacheEntryEventFilter<? super K, ? super V> filter;

  /** A bit for each type of event that it hears. */
  private final int types;

  Listener(
      String cacheName, CacheEntryListenerConfiguration<K, V> configuration, Executor threads) {
    this.configuration = configuration;
    callbacks = new Callbacks(cacheName);
    worker = configuration.isSynchronous() ? null : new Worker(threads);
    try {
      listener = callbacks.create(configuration.getCacheEntryListenerFactory(), "listener");
      var filters = configuration.getCacheEntryEventFilterFactory();
      filter = filters == null ? null : callbacks.create(filters, "filter");
    } catch (RuntimeException | Error e) {
      callbacks.close(Callbacks.endOfGrace());
      throw e;
    }
    types =
        (listener instanceof CacheEntryCreatedListener ? bit(EventType.CREATED) : 0)
            | (listener instanceof CacheEntryUpdatedListener ? bit(EventType.UPDATED) : 0)
            | (listener instanceof CacheEntryRemovedListener ? bit(EventType.REMOVED) : 0)
            | (listener instanceof CacheEntryExpiredListener ? bit(EventType.EXPIRED) : 0);
  }

  private static int bit(EventType type) {
    return switch (type) {
      case CREATED -> 1;
      case UPDATED -> 2;
      case REMOVED -> 4;
      case EXPIRED -> 8;
    };
  }

  boolean hears(EventType type) {
    return (types & bit(type)) != 0;
  }

  /** Tells the listener, unless it has been closed, and returns what it or its filter threw. */
  @Nullable Throwable tell(Event<K, V> event) {
    if (!callbacks.enter()) {
      return null;
    }
    try {
      if (filter == null || filter.evaluate(event)) {
        call(event);
      }
      return null;
    } catch (Throwable e) {
      return e;
    } finally {
      callbacks.exit();
    }
  }

  @SuppressWarnings("unchecked") // A listener to supertypes only consumes K and V.
  private void call(Event<K, V> event) {
    List<CacheEntryEvent<? extends K, ? extends V>> events = List.of(event);
    switch (event.getEventType()) {
      case CREATED -> ((CacheEntryCreatedListener<K, V>) listener).onCreated(events);
      case UPDATED -> ((CacheEntryUpdatedListener<K, V>) listener).onUpdated(events);
      case REMOVED -> ((CacheEntryRemovedListener<K, V>) listener).onRemoved(events);
      case EXPIRED -> ((CacheEntryExpiredListener<K, V>) listener).onExpired(events);
    }
  }

  /** Drops the queued events, which frees their room even if a call is stuck, and closes. */
  void close(long endOfGraceNanos) {
    callbacks.stop();
    if (worker != null) {
      worker.runQueued();
    }
    callbacks.close(endOfGraceNanos);
  }

  @Override
  public String toString() {
    return listener.getClass().getName();
  }
}
