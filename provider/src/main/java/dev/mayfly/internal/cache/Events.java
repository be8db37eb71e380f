package dev.mayfly.internal.cache;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.mayfly.internal.store.Activity;
import dev.mayfly.internal.store.Codec;
import dev.mayfly.internal.store.Observer;
import dev.mayfly.internal.store.PendingEvent;
import dev.mayfly.internal.store.Waits;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import javax.cache.Cache;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.event.CacheEntryListenerException;
import javax.cache.event.EventType;
import org.jspecify.annotations.Nullable;

/**
 * Passes a store's changes on to the cache's listeners. Each listener hears a key's events once and
 * in order: an asynchronous one from a queue of its own, the synchronous ones through {@link
 * EventSequencer}. A listener that throws stops no other. EventOrderTest and ListenerFaultTest hold
 * it to this.
 */
final class Events<K, V> implements Observer<K> {
  private static final System.Logger LOGGER = System.getLogger("dev.mayfly");

  final Backlog backlog;
  private final String cacheName;
  private final Supplier<Cache<K, V>> cache;
  private final Supplier<Codec<K, V>> codec;
  private final Statistics statistics;
  private final Executor threads;
  private final Waits waits;

  /** Made before the first listener appears. */
  private @Nullable EventSequencer sequencer;

  /** Replaced whole, under this object's monitor. */
  private volatile List<Listener<K, V>> listeners = List.of();

  private volatile boolean hasListeners;

  private volatile Runnable onListenersChanged = () -> {};

  @GuardedBy("this")
  private boolean stopped;

  Events(
      String cacheName,
      Supplier<Cache<K, V>> cache,
      Supplier<Codec<K, V>> codec,
      Statistics statistics,
      Executor threads,
      Waits waits) {
    this.cacheName = cacheName;
    this.cache = cache;
    this.codec = codec;
    this.statistics = statistics;
    this.threads = threads;
    backlog = new Backlog(cacheName, waits);
    this.waits = waits;
  }

  @Override
  public boolean hasListeners() {
    return hasListeners;
  }

  List<CacheEntryListenerConfiguration<K, V>> configurations() {
    return listeners.stream().map(listener -> listener.configuration).toList();
  }

  void register(CacheEntryListenerConfiguration<K, V> configuration) {
    // Factories and equals are user code, so they run outside the monitor.
    Listener<K, V> listener = null;
    while (true) {
      List<Listener<K, V>> current = listeners;
      if (find(current, configuration) != null) {
        // Not closed, even if a race has created it: the factory may return one shared instance.
        throw new IllegalArgumentException(
            "Cache '%s' already has this listener. Deregister it first.".formatted(cacheName));
      }
      listener = listener != null ? listener : new Listener<>(cacheName, configuration, threads);
      List<Listener<K, V>> updated = new ArrayList<>(current);
      updated.add(listener);
      if (replace(current, updated)) {
        onListenersChanged.run();
        return;
      }
    }
  }

  /** Removes a listener, which hears nothing more, and closes it. */
  void deregister(CacheEntryListenerConfiguration<K, V> configuration) {
    while (true) {
      List<Listener<K, V>> current = listeners;
      Listener<K, V> listener = find(current, configuration);
      if (listener == null) {
        return;
      }
      List<Listener<K, V>> updated = new ArrayList<>(current);
      updated.remove(listener);
      if (replace(current, updated)) {
        listener.close(Callbacks.endOfGrace());
        onListenersChanged.run();
        return;
      }
    }
  }

  private static <K, V> @Nullable Listener<K, V> find(
      List<Listener<K, V>> listeners, CacheEntryListenerConfiguration<K, V> configuration) {
    return listeners.stream()
        .filter(listener -> listener.configuration.equals(configuration))
        .findAny()
        .orElse(null);
  }

  @SuppressWarnings("ReferenceEquality") // A compare-and-set on the snapshot.
  private synchronized boolean replace(
      List<Listener<K, V>> expected, List<Listener<K, V>> updated) {
    if (stopped) {
      throw CacheLifecycle.closed(cacheName);
    }
    if (listeners != expected) {
      return false;
    }
    if (sequencer == null) {
      sequencer = new EventSequencer(backlog, new Worker(threads), waits);
    }
    listeners = updated;
    hasListeners = !updated.isEmpty();
    return true;
  }

  /** Ends delivery. */
  synchronized void stop() {
    stopped = true;
    backlog.close();
    listeners.forEach(listener -> listener.callbacks.stop());
  }

  /** Closes the listeners, after {@link #stop}. */
  void close(long endOfGraceNanos) {
    listeners.forEach(listener -> listener.close(endOfGraceNanos));
  }

  @Override
  public void onListenersChanged(Runnable action) {
    onListenersChanged = action;
  }

  @Override
  public boolean hasRoom() {
    return backlog.hasRoom();
  }

  @Override
  public PendingEvent changed(
      EventType type,
      K key,
      Object identity,
      int hash,
      @Nullable Object oldValue,
      @Nullable Object value) {
    if (!hasListeners) {
      return PendingEvent.NONE;
    }
    List<Listener<K, V>> audience = listeners;
    Event<K, V> event = new Event<>(cache.get(), type, codec.get(), key, oldValue, value);
    boolean synchronous = false;
    for (Listener<K, V> listener : audience) {
      if (listener.hears(type)) {
        if (listener.worker == null) {
          synchronous = true;
        } else {
          Backlog charged = backlog.add();
          listener.worker.submit(() -> tellAsynchronous(listener, event, charged));
        }
      }
    }
    return synchronous
        ? Objects.requireNonNull(sequencer)
            .take(
                identity,
                hash,
                type == EventType.EXPIRED,
                rethrow -> tellSynchronous(audience, event, rethrow))
        : PendingEvent.NONE;
  }

  private void tellAsynchronous(Listener<K, V> listener, Event<K, V> event, Backlog charged) {
    boolean outermost = false;
    try {
      outermost = Activity.startListening(charged);
      Throwable failure = listener.tell(event);
      if (failure != null) {
        LOGGER.log(Level.WARNING, describe(listener, event), failure);
      }
    } finally {
      if (outermost) {
        Activity.endListening();
      }
      charged.done();
    }
  }

  private void tellSynchronous(List<Listener<K, V>> audience, Event<K, V> event, boolean rethrow) {
    CacheEntryListenerException thrown = null;
    boolean outermost = Activity.startListening(backlog);
    try {
      for (Listener<K, V> listener : audience) {
        boolean hears = listener.worker == null && listener.hears(event.getEventType());
        Throwable failure = hears ? listener.tell(event) : null;
        if (failure != null && rethrow && thrown == null) {
          thrown =
              failure instanceof CacheEntryListenerException own
                  ? own
                  : new CacheEntryListenerException(describe(listener, event), failure);
        } else if (failure != null) {
          LOGGER.log(Level.WARNING, describe(listener, event), failure);
        }
      }
    } finally {
      if (outermost) {
        Activity.endListening();
      }
    }
    if (thrown != null) {
      throw thrown;
    }
  }

  private String describe(Listener<K, V> listener, Event<K, V> event) {
    return "Listener %s of cache '%s' threw on a %s event. The change stands."
        .formatted(listener, cacheName, event.getEventType());
  }

  @Override
  public void countExpiration(boolean sampled) {
    Statistics.Counts counts = statistics.counts();
    (sampled ? counts.sampledExpirations : counts.lazyExpirations).increment();
  }

  @Override
  public void countEviction() {
    statistics.counts().evictions.increment();
  }

  @Override
  public void countNearHit() {
    statistics.counts().nearCacheHits.increment();
  }
}
