package dev.mayfly;

import java.time.Instant;
import java.util.Optional;
import javax.cache.Cache;

/**
 * An entry with its deadline. Reach it with {@code entry.unwrap(MayflyEntry.class)}, from an
 * iterator or inside an {@link javax.cache.processor.EntryProcessor}.
 *
 * <p>Call this interface and do not implement it: it may gain methods.
 *
 * @param <K> the type of the key
 * @param <V> the type of the value
 */
public interface MayflyEntry<K, V> extends Cache.Entry<K, V> {
  /**
   * Returns when the entry dies, or empty if it has no deadline or does not exist. Inside a
   * processor this reflects an earlier {@link #setLifetime}.
   */
  Optional<Instant> deadline();

  /**
   * Gives the entry a lifetime when the processor returns, atomically with its other changes. Does
   * nothing if the entry does not exist by then.
   *
   * @throws IllegalStateException outside an entry processor
   */
  void setLifetime(Lifetime lifetime);
}
