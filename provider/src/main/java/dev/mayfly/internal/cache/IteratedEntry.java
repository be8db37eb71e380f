package dev.mayfly.internal.cache;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyEntry;
import dev.mayfly.internal.time.Expiry;
import java.time.Instant;
import java.util.Optional;

/** An entry as an iterator found it. */
final class IteratedEntry<K, V> implements MayflyEntry<K, V> {
  private final K key;
  private final V value;
  private final long deadline;

  IteratedEntry(K key, V value, long deadline) {
    this.key = key;
    this.value = value;
    this.deadline = deadline;
  }

  static Optional<Instant> toInstant(long deadline) {
    return deadline == Expiry.NO_DEADLINE
        ? Optional.empty()
        : Optional.of(Instant.ofEpochMilli(deadline));
  }

  @Override
  public K getKey() {
    return key;
  }

  @Override
  public V getValue() {
    return value;
  }

  @Override
  public Optional<Instant> deadline() {
    return toInstant(deadline);
  }

  @Override
  public void setLifetime(Lifetime lifetime) {
    throw new IllegalStateException(
        "Only an entry processor can set an entry's lifetime. Call MayflyCache.expire instead.");
  }

  @Override
  public <T> T unwrap(Class<T> type) {
    return Arguments.unwrap(this, type);
  }
}
