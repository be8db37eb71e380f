package dev.mayfly.spring;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.internal.cache.Call;
import dev.mayfly.internal.cache.MethodCache;
import dev.mayfly.internal.store.Throwables;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.support.NullValue;

/**
 * One cache's entries as Spring's callers see them, on every path. It adds to {@link MethodCache}
 * the rules for null results, the lifetime and tags of a {@link ResultSource}, and transactions.
 * Values that come out are in their stored form, where {@link NullValue} stands for null.
 */
final class CachedResults {
  final MethodCache<Object, Object> methods;
  final RecentWrites recentWrites = new RecentWrites();

  private final Cache view;
  private final boolean remote;
  private final boolean cachesNulls;
  private final @Nullable Lifetime nullLifetime;

  private record Terms(Lifetime lifetime, List<String> tags) {}

  CachedResults(MayflyCache<Object, Object> cache, Cache view) {
    this.view = view;
    methods = Objects.requireNonNull(MethodCache.of(cache));
    MayflyConfiguration<?, ?> configuration = ContextManager.configurationOf(cache);
    remote = configuration.getStore() == MayflyConfiguration.StoreType.REDIS;
    cachesNulls = configuration.isCacheNullsEnabled();
    nullLifetime = configuration.getNullLifetime().map(Lifetime::of).orElse(null);
  }

  static Object stored(@Nullable Object result) {
    return result == null ? NullValue.INSTANCE : result;
  }

  static @Nullable Object result(@Nullable Object stored) {
    return stored instanceof NullValue ? null : stored;
  }

  boolean keeps(@Nullable Object result) {
    return result != null || cachesNulls;
  }

  Lifetime lifetimeOf(@Nullable Object result, ResultSource source) {
    return result == null && nullLifetime != null ? nullLifetime : source.lifetimeOf(result, view);
  }

  /** Looks a key up for a source that is about to run. See {@link Call} for what must follow. */
  Call<Object> begin(Object key, boolean shared, ResultSource source) {
    return refreshIfDue(methods.begin(key, shared), key, source);
  }

  CompletableFuture<Call<Object>> beginAsync(Object key, boolean shared, ResultSource source) {
    // After a wait for the server the method would run on a worker, outside the transaction.
    if (remote && Transactions.isActive()) {
      Call<Object> call = methods.beginAsync(key, /* shared= */ false).join();
      return CompletableFuture.completedFuture(refreshIfDue(call, key, source));
    }
    return methods.beginAsync(key, shared).thenApply(call -> refreshIfDue(call, key, source));
  }

  private Call<Object> refreshIfDue(Call<Object> call, Object key, ResultSource source) {
    if (call.isDue()) {
      Supplier<CompletableFuture<@Nullable Object>> later = source.later();
      call.refreshInBackground(
          refresh -> {
            var unused =
                later
                    .get()
                    .thenCompose(
                        result ->
                            source.vetoes(result, view)
                                ? refresh.discardAsync(null).thenApply(done -> stored(result))
                                : completeAsync(refresh, key, result, source))
                    .exceptionallyCompose(e -> refresh.failAsync(Throwables.causeOf(e)));
          });
    }
    return call;
  }

  /** Stores a result unless a write has overtaken it, and returns what its caller should get. */
  Object complete(Call<Object> call, Object key, @Nullable Object result, ResultSource source) {
    if (!keeps(result)) {
      call.discard(NullValue.INSTANCE);
      return NullValue.INSTANCE;
    }
    Terms terms = beforeLoadEnds(key, result, source);
    return call.complete(stored(result), terms.lifetime, terms.tags);
  }

  CompletableFuture<Object> completeAsync(
      Call<Object> call, Object key, @Nullable Object result, ResultSource source) {
    if (!keeps(result)) {
      return call.discardAsync(NullValue.INSTANCE).thenApply(done -> NullValue.INSTANCE);
    }
    Terms terms = beforeLoadEnds(key, result, source);
    return call.completeAsync(stored(result), terms.lifetime, terms.tags);
  }

  private Terms beforeLoadEnds(Object key, @Nullable Object result, ResultSource source) {
    Terms terms = termsOf(result, source);
    TransactionLedger ledger = Transactions.ledger();
    if (ledger != null) {
      ledger.loaded(this, key, terms.tags);
    }
    return terms;
  }

  private Terms termsOf(@Nullable Object result, ResultSource source) {
    try {
      return new Terms(lifetimeOf(result, source), source.tagsOf(result, view));
    } catch (CacheException e) {
      methods.tolerate(e);
      return new Terms(LifetimeRule.OVER, List.of());
    }
  }

  /** Ends a call whose source threw. For a refresh it returns the old value, while that lives. */
  static @Nullable Object fail(Call<Object> call, Throwable thrown) {
    Object old = call.fail(new MethodFailure(thrown));
    return thrown instanceof Error ? null : old;
  }

  static CompletableFuture<@Nullable Object> failAsync(Call<Object> call, Throwable thrown) {
    return call.failAsync(new MethodFailure(thrown))
        .thenApply(old -> thrown instanceof Error ? null : old);
  }

  void put(Object key, @Nullable Object result, ResultSource source) {
    beforePut(key);
    if (keeps(result)) {
      Terms terms = termsOf(result, source);
      methods.put(key, stored(result), terms.lifetime, terms.tags);
    } else {
      methods.discard(key);
    }
  }

  CompletableFuture<?> putAsync(Object key, @Nullable Object result, ResultSource source) {
    beforePut(key);
    if (!keeps(result)) {
      return methods.offload(() -> methods.discard(key));
    }
    Terms terms = termsOf(result, source);
    return methods.putAsync(key, stored(result), terms.lifetime, terms.tags);
  }

  void beforePut(Object key) {
    recentWrites.add(key);
    TransactionLedger ledger = Transactions.ledger();
    if (ledger != null) {
      ledger.stored(this, key);
    }
  }

  boolean evict(Object key) {
    beforeRemoval(new StaleEntries.OfKey(this, methods.copyKey(key)));
    return methods.evict(key);
  }

  CompletableFuture<?> evictAsync(Object key) {
    beforeRemoval(new StaleEntries.OfKey(this, methods.copyKey(key)));
    return methods.evictAsync(key);
  }

  void clear() {
    beforeRemoval(new StaleEntries.OfAll(this));
    methods.clear();
  }

  CompletableFuture<?> clearAsync() {
    beforeRemoval(new StaleEntries.OfAll(this));
    return methods.offload(methods::clear);
  }

  /** Notes a removal that is about to be made. */
  static void beforeRemoval(StaleEntries removal) {
    removal.announce();
    TransactionLedger ledger = Transactions.ledger();
    if (ledger != null) {
      ledger.removed(removal);
    }
  }
}
