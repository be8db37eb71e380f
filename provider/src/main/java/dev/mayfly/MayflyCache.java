package dev.mayfly;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.cache.Cache;
import org.jspecify.annotations.Nullable;

/**
 * A cache with Redis's expiry commands. Reach it with {@link #of} or {@link Cache#unwrap}.
 *
 * <p>Each command is atomic. It calls the writer, fires events and counts in statistics like the
 * JCache method that it names. Changing only a deadline does none of those, unless the new deadline
 * has passed, which expires the entry.
 *
 * <p>Call this interface and do not implement it: it may gain methods.
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 */
public interface MayflyCache<K, V> extends Cache<K, V> {
  /** What {@link #ttl}, {@link #pttl} and {@link #pexpireTime} return for an absent key. */
  long NO_KEY = -2;

  /** What they return for an entry without a deadline. */
  long NO_DEADLINE = -1;

  /**
   * Unwraps a cache and keeps its type arguments.
   *
   * @throws IllegalArgumentException if it is another provider's
   */
  @SuppressWarnings("unchecked") // It is the same cache.
  static <K, V> MayflyCache<K, V> of(Cache<K, V> cache) {
    return cache.unwrap(MayflyCache.class);
  }

  /**
   * Sets the deadline to {@code ttl} from now: {@code EXPIRE}. Zero or less expires the entry.
   *
   * @return whether the entry exists and every option held
   * @throws IllegalArgumentException if NX comes with another option, or GT with LT
   */
  boolean expire(K key, Duration ttl, ExpireOption... options);

  /**
   * Sets the deadline: {@code EXPIREAT}. One that has passed expires the entry.
   *
   * @return whether the entry exists and every option held
   * @throws IllegalArgumentException if NX comes with another option, or GT with LT
   */
  boolean expireAt(K key, Instant deadline, ExpireOption... options);

  /**
   * Removes the deadline: {@code PERSIST}.
   *
   * @return whether the entry exists and had one
   */
  boolean persist(K key);

  /** Returns the seconds left, to the nearest, or {@link #NO_KEY} or {@link #NO_DEADLINE}. */
  long ttl(K key);

  /** Returns the milliseconds left, or {@link #NO_KEY} or {@link #NO_DEADLINE}. */
  long pttl(K key);

  /** Returns the deadline in Unix milliseconds, or {@link #NO_KEY} or {@link #NO_DEADLINE}. */
  long pexpireTime(K key);

  /** Like {@link #put}, with a lifetime: {@code SET}. */
  void set(K key, V value, Lifetime lifetime);

  /** Like {@link #putIfAbsent}, with a lifetime: {@code SET NX}. */
  boolean setIfAbsent(K key, V value, Lifetime lifetime);

  /** Like {@link #replace(Object, Object)}, with a lifetime: {@code SET XX}. */
  boolean setIfPresent(K key, V value, Lifetime lifetime);

  /** Like {@link #getAndPut}, with a lifetime: {@code SET GET}. */
  @Nullable V getAndSet(K key, V value, Lifetime lifetime);

  /** Like {@link #get}, and gives the entry that it finds or loads a lifetime: {@code GETEX}. */
  @Nullable V getAndExpire(K key, Lifetime lifetime);

  /**
   * Adds to a {@code Long}, like an {@link #invoke} that reads and sets it: {@code INCRBY}. An
   * existing entry keeps its deadline; an absent one starts from zero and lives for {@code
   * ifCreated}.
   *
   * @return the new value
   * @throws ClassCastException if the value, or the cache's value type, is not {@code Long}
   * @throws ArithmeticException if the sum does not fit in 64 bits
   */
  long increment(K key, long delta, Lifetime ifCreated);

  /**
   * Returns the key's value, or else stores what {@code source} returns, like {@link #putIfAbsent}.
   * Concurrent callers share one call of {@code source}. If it returns null or throws, nothing is
   * stored, its caller gets that null or exception, and those who waited share one more call.
   *
   * <p>A write to the key does not wait for {@code source}, but overtakes it: its result is then
   * not stored, and this returns the key's present value if it has one.
   */
  @Nullable V computeIfAbsent(
      K key, Lifetime lifetime, Function<? super K, ? extends @Nullable V> source);

  /**
   * Does {@link #computeIfAbsent} for several keys, with one call of {@code source} for all the
   * misses that no other call is loading. A key that it leaves out stays absent, and an entry for a
   * key that it was not given is ignored.
   */
  Map<K, V> computeAllIfAbsent(
      Set<? extends K> keys,
      Lifetime lifetime,
      Function<? super Set<K>, ? extends Map<K, V>> source);

  /** Returns this cache's calls as futures. */
  AsyncMayflyCache<K, V> async();

  /**
   * Returns a view of the same cache whose writes and loads give their entries these tags, and
   * those of this view. A write replaces an entry's tags; a refresh or a change of deadline keeps
   * them.
   *
   * @throws IllegalArgumentException for more than 64 tags, or one of more than 256 characters
   */
  MayflyCache<K, V> tagged(String... tags);

  /**
   * Drops the entries that carry the tag, and overtakes the running loads whose results will. It
   * fires REMOVED, and never calls the writer.
   *
   * @return how many entries it dropped
   */
  long invalidateTag(String tag);

  /**
   * Does what {@link #invalidateTag} does, for the {@link #keys} that match: {@code SCAN MATCH} and
   * {@code UNLINK}.
   */
  long invalidateMatching(String glob);

  /**
   * Returns the {@code String} keys that match a pattern of Redis's {@code SCAN MATCH}, such as
   * {@code user:*}. Like an iterator, it is not a snapshot. It counts as no access.
   *
   * @throws IllegalArgumentException if the pattern is longer than 1,024 characters
   */
  Stream<K> keys(String glob);

  /** Returns the number of entries, which may count dead ones not yet reclaimed: {@code DBSIZE}. */
  long size();

  /** Returns the cache's counts as they stand. */
  MayflyStatistics statistics();
}
