package dev.mayfly.internal.cache;

import dev.mayfly.AsyncMayflyCache;
import dev.mayfly.ExpireOption;
import dev.mayfly.Lifetime;
import dev.mayfly.internal.store.Reply;
import dev.mayfly.internal.store.Selection;
import dev.mayfly.internal.store.WriteMode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** The asynchronous face of a {@link JCache}, whose checks and steps it shares. */
final class AsyncCache<K, V> implements AsyncMayflyCache<K, V> {
  private final JCache<K, V> cache;
  private final Arguments<K, V> arguments;
  private final Workers workers;
  private final AsyncReads<K, V> reads;

  AsyncCache(JCache<K, V> cache, CacheContext<K, V> context, AsyncReads<K, V> reads) {
    this.cache = cache;
    this.reads = reads;
    arguments = context.arguments();
    workers = context.workers();
  }

  /** Starts a call, and gives a failure of its first step to the future like any later one. */
  private static <T> CompletableFuture<T> call(Supplier<CompletableFuture<T>> start) {
    try {
      return start.get();
    } catch (CacheException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  /** A copy, since cancelling the future itself would drop work that has yet to start. */
  private <T> CompletableFuture<T> future(Reply<T> reply) {
    return reply.isDone() ? workers.future(reply) : workers.future(reply).copy();
  }

  // These two spare a hit the lambda.

  @Override
  public CompletableFuture<@Nullable V> get(K key) {
    try {
      return reads.get(cache.checked(key));
    } catch (CacheException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  @Override
  public CompletableFuture<@Nullable V> computeIfAbsent(
      K key,
      Lifetime lifetime,
      Function<? super K, ? extends CompletionStage<? extends @Nullable V>> source) {
    try {
      return reads.computeIfAbsent(
          cache.checked(key, lifetime), lifetime, arguments.present(source, "source"));
    } catch (CacheException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  @Override
  public CompletableFuture<Void> put(K key, V value) {
    return set(key, value, Lifetime.DEFAULT);
  }

  @Override
  public CompletableFuture<Map<K, V>> getAll(Set<? extends K> keys) {
    List<K> list = cache.checkedKeys(keys);
    return call(() -> reads.getAll(list));
  }

  @Override
  public CompletableFuture<Void> putAll(Map<? extends K, ? extends V> entries) {
    return call(() -> future(cache.writeAll(entries)));
  }

  @Override
  public CompletableFuture<Boolean> remove(K key) {
    return call(() -> future(cache.delete(key)));
  }

  @Override
  public CompletableFuture<Boolean> expire(K key, Duration ttl, ExpireOption... options) {
    return call(() -> future(cache.expireAfter(key, ttl, options)));
  }

  @Override
  public CompletableFuture<Boolean> expireAt(K key, Instant deadline, ExpireOption... options) {
    return call(() -> future(cache.expireOn(key, deadline, options)));
  }

  @Override
  public CompletableFuture<Boolean> persist(K key) {
    return call(() -> future(cache.expireNever(key)));
  }

  @Override
  public CompletableFuture<Long> ttl(K key) {
    return call(() -> future(cache.deadline(key, /* relative= */ true).map(JCache::toSeconds)));
  }

  @Override
  public CompletableFuture<Long> pttl(K key) {
    return call(() -> future(cache.deadline(key, /* relative= */ true)));
  }

  @Override
  public CompletableFuture<Long> pexpireTime(K key) {
    return call(() -> future(cache.deadline(key, /* relative= */ false)));
  }

  @Override
  public CompletableFuture<Void> set(K key, V value, Lifetime lifetime) {
    return call(() -> future(cache.write(key, value, WriteMode.ALWAYS, lifetime).map(old -> null)));
  }

  @Override
  public CompletableFuture<Boolean> setIfAbsent(K key, V value, Lifetime lifetime) {
    return call(
        () -> future(cache.write(key, value, WriteMode.IF_ABSENT, lifetime).map(Objects::isNull)));
  }

  @Override
  public CompletableFuture<Boolean> setIfPresent(K key, V value, Lifetime lifetime) {
    return call(
        () ->
            future(cache.write(key, value, WriteMode.IF_PRESENT, lifetime).map(Objects::nonNull)));
  }

  @Override
  public CompletableFuture<@Nullable V> getAndSet(K key, V value, Lifetime lifetime) {
    return call(
        () -> future(cache.write(key, value, WriteMode.GET_ALWAYS, lifetime).map(cache::decode)));
  }

  @Override
  public CompletableFuture<@Nullable V> getAndExpire(K key, Lifetime lifetime) {
    cache.checked(key, lifetime);
    return call(() -> future(Reply.deferred(() -> cache.getAndExpire(key, lifetime))));
  }

  @Override
  public CompletableFuture<Long> increment(K key, long delta, Lifetime ifCreated) {
    cache.checked(key, ifCreated);
    return call(() -> future(Reply.deferred(() -> cache.increment(key, delta, ifCreated))));
  }

  @Override
  public CompletableFuture<Map<K, V>> computeAllIfAbsent(
      Set<? extends K> keys,
      Lifetime lifetime,
      Function<? super Set<K>, ? extends CompletionStage<? extends Map<K, V>>> source) {
    List<K> list = cache.checkedKeys(keys);
    arguments.present(lifetime, "lifetime");
    arguments.present(source, "source");
    return call(() -> reads.computeAllIfAbsent(list, lifetime, source));
  }

  @Override
  public CompletableFuture<Long> invalidateTag(String tag) {
    return call(() -> future(cache.invalidate(new Selection.Tag(arguments.tag(tag)))));
  }

  @Override
  public CompletableFuture<Long> invalidateMatching(String glob) {
    return call(() -> future(cache.invalidate(arguments.glob(glob))));
  }
}
