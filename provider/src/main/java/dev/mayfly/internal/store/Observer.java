package dev.mayfly.internal.store;

import javax.cache.event.EventType;
import org.jspecify.annotations.Nullable;

/** What a store tells its cache. No method runs user code or waits, so a sampler may call any. */
public interface Observer<K> {
  /** Whether any listener in this JVM hears events of this type. */
  boolean wants(EventType type);

  /** Whether any listener in this JVM requires old values. */
  boolean wantsOldValues();

  /**
   * Whether the current thread may wait for listeners. One that is inside a listener or holds a
   * claim may not, since they could be waiting for it.
   */
  boolean mayWait();

  /**
   * Whether the listeners' backlog can take an event that no writer has waited for. While it
   * cannot, dead entries and other JVMs' events stay where they are.
   */
  boolean hasRoom();

  /**
   * Queues an event. Listeners hear events with equal {@code hash} in the order of these calls, so
   * the caller must hold the key. Values are in their stored form.
   *
   * @param hash any number that is the same for equal keys
   * @param oldValue null for CREATED, and perhaps unless old values are wanted
   * @param value null for REMOVED and EXPIRED
   * @return what the caller must pass on once it has let go of the key, in the order of these calls
   */
  PendingEvent changed(
      EventType type, K key, int hash, @Nullable Object oldValue, @Nullable Object value);

  /** Counts a reclaimed entry: {@code sampled} unless a call on its key found it dead. */
  void countExpiration(boolean sampled);

  void countEviction();
}
