package dev.mayfly.internal.cache;

import dev.mayfly.Lifetime;
import dev.mayfly.internal.cache.AsyncLoads.Runner;
import dev.mayfly.internal.cache.Load.Origin;
import dev.mayfly.internal.store.Codec;
import dev.mayfly.internal.store.Store;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What {@link Reads} does, for callers that may not block. */
final class AsyncReads<K, V> {
  private final CacheContext<K, V> context;
  private final Reads<K, V> reads;
  private final AsyncLoads<K, V> loads;
  private final Codec<K, V> codec;
  private final Statistics statistics;

  AsyncReads(CacheContext<K, V> context, Reads<K, V> reads, AsyncLoads<K, V> loads) {
    this.context = context;
    this.reads = reads;
    this.loads = loads;
    codec = context.store().codec();
    statistics = context.statistics();
  }

  CompletableFuture<@Nullable V> get(K key) {
    long start = statistics.start();
    Object read = reads.accessAtOnce(key);
    if (isHit(read)) {
      return hit(read, start);
    }
    return readThrough(List.of(key), Reads.oneByOne(context.source()::load))
        .thenApply(values -> values.get(key));
  }

  private boolean isHit(@Nullable Object read) {
    return read != null && read != Store.BUSY && !reads.isDue(read);
  }

  private CompletableFuture<@Nullable V> hit(@Nullable Object read, long start) {
    V value = codec.decode(Objects.requireNonNull(read));
    statistics.read(start, true);
    return CompletableFuture.completedFuture(value);
  }

  CompletableFuture<Map<K, V>> getAll(List<K> keys) {
    return readThrough(keys, context.source()::loadAll);
  }

  private CompletableFuture<Map<K, V>> readThrough(
      List<K> keys, Function<List<K>, Map<K, V>> loader) {
    Workers workers = context.workers();
    Origin origin = context.source().readsThrough() ? Origin.LOADER : null;
    boolean background = context.hasRefresh() && context.refreshes().runInBackground(Origin.LOADER);
    return findAndLoad(
        keys,
        origin,
        Lifetime.DEFAULT,
        missing -> loads.loadAllOnPool(missing, loader),
        loads.runnerOn(background ? workers.refreshers : workers.loaders, loader));
  }

  CompletableFuture<@Nullable V> computeIfAbsent(
      K key,
      Lifetime lifetime,
      Function<? super K, ? extends CompletionStage<? extends @Nullable V>> source) {
    long start = statistics.start();
    Object read = reads.accessAtOnce(key);
    if (isHit(read)) {
      return hit(read, start);
    } else if (read == null) {
      statistics.read(start, false);
      return loads.load(reads.newLoad(key, null, Origin.FUNCTION, lifetime, start), source);
    }
    Runner<K, V> runner =
        loads.runnerOf(
            keys -> source.apply(key).thenApply(value -> Collections.singletonMap(key, value)));
    return findAndLoad(
            List.of(key),
            Origin.FUNCTION,
            lifetime,
            missing -> loads.loadAll(missing, runner),
            runner)
        .thenApply(values -> values.get(key));
  }

  CompletableFuture<Map<K, V>> computeAllIfAbsent(
      List<K> keys,
      Lifetime lifetime,
      Function<? super Set<K>, ? extends CompletionStage<? extends Map<K, V>>> source) {
    Runner<K, V> runner = loads.runnerOf(wanted -> source.apply(Reads.setOf(wanted)));
    return findAndLoad(
        keys, Origin.FUNCTION, lifetime, missing -> loads.loadAll(missing, runner), runner);
  }

  private CompletableFuture<Map<K, V>> findAndLoad(
      List<K> keys,
      @Nullable Origin origin,
      Lifetime lifetime,
      Function<List<Load<K, V>>, CompletableFuture<?>> forMisses,
      Runner<K, V> forRefreshes) {
    Workers workers = context.workers();
    return workers
        .future(reads.find(keys, origin, lifetime))
        .thenCompose(
            found ->
                CompletableFuture.allOf(
                        loads.refresh(found.due(), forRefreshes), forMisses.apply(found.missing()))
                    .thenCompose(ended -> workers.future(reads.collect(found))))
        // Or cancelling it would keep a load that others wait for from starting.
        .copy();
  }
}
