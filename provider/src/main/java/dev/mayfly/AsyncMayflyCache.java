package dev.mayfly;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A cache's calls as futures. Reach it with {@link MayflyCache#async()}. Each does what the method
 * of that name does on {@link MayflyCache}.
 *
 * <p>No call blocks its caller on the network, a key or a loader. On the heap a hit, like any call
 * that need not wait, returns a completed future. Other futures complete on one of the manager's
 * threads, or on the thread that completed a source's stage, and never on one that serves a
 * connection. Cancelling a future neither stops its call nor harms another's.
 *
 * <p>A null or mistyped argument and a closed cache throw at once; other failures come through the
 * future. Calls that overlap take effect in any order. Do not change an argument until its call has
 * completed.
 *
 * <p>Call this interface and do not implement it: it may gain methods.
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 */
public interface AsyncMayflyCache<K, V> {
  /** Like {@link MayflyCache#get}. */
  CompletableFuture<@Nullable V> get(K key);

  /** Like {@link MayflyCache#getAll}. */
  CompletableFuture<Map<K, V>> getAll(Set<? extends K> keys);

  /** Like {@link MayflyCache#put}. */
  CompletableFuture<Void> put(K key, V value);

  /** Like {@link MayflyCache#putAll}. */
  CompletableFuture<Void> putAll(Map<? extends K, ? extends V> entries);

  /** Like {@link MayflyCache#remove(Object)}. */
  CompletableFuture<Boolean> remove(K key);

  /** Like {@link MayflyCache#expire}. */
  CompletableFuture<Boolean> expire(K key, Duration ttl, ExpireOption... options);

  /** Like {@link MayflyCache#expireAt}. */
  CompletableFuture<Boolean> expireAt(K key, Instant deadline, ExpireOption... options);

  /** Like {@link MayflyCache#persist}. */
  CompletableFuture<Boolean> persist(K key);

  /** Like {@link MayflyCache#ttl}. */
  CompletableFuture<Long> ttl(K key);

  /** Like {@link MayflyCache#pttl}. */
  CompletableFuture<Long> pttl(K key);

  /** Like {@link MayflyCache#pexpireTime}. */
  CompletableFuture<Long> pexpireTime(K key);

  /** Like {@link MayflyCache#set}. */
  CompletableFuture<Void> set(K key, V value, Lifetime lifetime);

  /** Like {@link MayflyCache#setIfAbsent}. */
  CompletableFuture<Boolean> setIfAbsent(K key, V value, Lifetime lifetime);

  /** Like {@link MayflyCache#setIfPresent}. */
  CompletableFuture<Boolean> setIfPresent(K key, V value, Lifetime lifetime);

  /** Like {@link MayflyCache#getAndSet}. */
  CompletableFuture<@Nullable V> getAndSet(K key, V value, Lifetime lifetime);

  /** Like {@link MayflyCache#getAndExpire}. */
  CompletableFuture<@Nullable V> getAndExpire(K key, Lifetime lifetime);

  /** Like {@link MayflyCache#increment}. */
  CompletableFuture<Long> increment(K key, long delta, Lifetime ifCreated);

  /**
   * Like {@link MayflyCache#computeIfAbsent}, and shares its loads with that. {@code source} should
   * return at once, and may be called on another thread. If its stage has not completed at {@code
   * claim-timeout}, the call fails and gives up the key.
   */
  CompletableFuture<@Nullable V> computeIfAbsent(
      K key,
      Lifetime lifetime,
      Function<? super K, ? extends CompletionStage<? extends @Nullable V>> source);

  /** Like {@link MayflyCache#computeAllIfAbsent}, with a source as for {@link #computeIfAbsent}. */
  CompletableFuture<Map<K, V>> computeAllIfAbsent(
      Set<? extends K> keys,
      Lifetime lifetime,
      Function<? super Set<K>, ? extends CompletionStage<? extends Map<K, V>>> source);

  /** Like {@link MayflyCache#invalidateTag}. */
  CompletableFuture<Long> invalidateTag(String tag);

  /** Like {@link MayflyCache#invalidateMatching}. */
  CompletableFuture<Long> invalidateMatching(String glob);
}
