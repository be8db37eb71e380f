package dev.mayfly.redis.store;

import dev.mayfly.internal.store.Due;
import dev.mayfly.internal.store.Observer;
import dev.mayfly.internal.store.RefreshTimes;
import dev.mayfly.internal.store.Waits;
import dev.mayfly.internal.time.Expiry;
import dev.mayfly.redis.format.Format;
import dev.mayfly.redis.format.Stored;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/**
 * What a store shares with its claims, tickets and events.
 *
 * @param clock tells the times of refreshes, which are soft and so need not be the server's
 */
record StoreContext<K, V>(
    Keyspace keyspace,
    Format<K, V> format,
    Reader reader,
    Observer<K> observer,
    Waits waits,
    @Nullable RefreshTimes refresh,
    InstantSource clock) {

  /** Returns when an entry that is written now is due for refresh, or 0 if the cache has none. */
  long refreshAt(Expiry expiry) {
    long now = refresh == null ? 0 : clock.millis();
    return refresh == null ? 0 : refresh.dueAt(now, expiry.deadline(Expiry.NO_DEADLINE, now));
  }

  /** Whether a single step could not know when the entry that it updates will be due. */
  boolean needsDeadlineFor(Expiry onUpdate) {
    return refresh != null && refresh.dependsOnDeadline() && onUpdate.keeps();
  }

  /** Marks a value that is due. One that was written without a time of refresh is due at once. */
  @Nullable Object orDue(@Nullable Object value) {
    return refresh != null && value instanceof Stored stored && stored.refreshAt() <= clock.millis()
        ? new Due(stored)
        : value;
  }
}
