package dev.mayfly.internal.cache;

import dev.mayfly.internal.store.Claim;
import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.store.Waits;
import dev.mayfly.internal.time.Expiry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a claim that an outage keeps from the server, so that a write still reaches its
 * {@code CacheWriter}. It finds the key absent, excludes nobody, and ends in an invalidation.
 */
final class OfflineClaim<K> extends Claim<K> {
  private final Store<K, ?> store;
  private final Runnable invalidation;

  OfflineClaim(Store<K, ?> store, Waits waits, K key, Runnable invalidation) {
    super(waits, key, new Object());
    this.store = store;
    this.invalidation = invalidation;
  }

  @Override
  protected Store<K, ?> store() {
    return store;
  }

  @Override
  public @Nullable Object value() {
    return null;
  }

  @Override
  public long deadlineAfter(Expiry expiry) {
    return Expiry.NO_DEADLINE;
  }

  @Override
  public boolean set(Object value, int weight, Expiry expiry, @Nullable List<String> tags) {
    return false;
  }

  @Override
  public void touch(Expiry expiry) {}

  @Override
  public void remove() {}

  @Override
  protected void unlock() {
    invalidation.run();
  }

  @Override
  protected void announce() {}
}
