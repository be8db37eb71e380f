package dev.mayfly.internal.store;

import javax.cache.event.EventType;
import org.jspecify.annotations.Nullable;

/** What a store tells its cache. No method runs user code or waits, so a sampler may call any. */
public interface Observer<K> {
  /** Whether this JVM has listeners. */
  boolean hasListeners();

  /** Has {@code action} run after each registration or deregistration of a listener. */
  void onListenersChanged(Runnable action);

  /**
   * Whether the listeners' backlog can take an event that no writer has waited for. While it
   * cannot, dead entries and other JVMs' events stay where they are.
   */
  boolean hasRoom();

  /**
   * Queues an event. Listeners hear events with equal {@code identity} in the order of these calls,
   * so the caller must hold the key. Values are in their stored form.
   *
   * @param identity the key, or what the store knows it by; only other threads compare it
   * @param hash the same for equal identities
   * @param oldValue null for CREATED
   * @param value null for REMOVED and EXPIRED
   * @return what the caller must pass on once it has let go of the key, in the order of these calls
   */
  PendingEvent changed(
      EventType type,
      K key,
      Object identity,
      int hash,
      @Nullable Object oldValue,
      @Nullable Object value);

  /** Counts a reclaimed entry: {@code sampled} unless a call on its key found it dead. */
  void countExpiration(boolean sampled);

  void countEviction();

  void countNearHit();
}
