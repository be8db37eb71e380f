package dev.mayfly.spring;

import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyEntry;
import dev.mayfly.internal.cache.Call;
import dev.mayfly.internal.store.Throwables;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;
import org.springframework.cache.support.AbstractValueAdaptingCache;

/** One Mayfly cache behind Spring's interface, in or outside a {@link CallScope}. */
final class SpringCache extends AbstractValueAdaptingCache {
  final CachedResults results;

  private final MayflyCache<Object, Object> cache;

  SpringCache(MayflyCache<Object, Object> cache) {
    super(/* allowNullValues= */ true);
    this.cache = cache;
    results = new CachedResults(cache, this);
  }

  @Override
  public String getName() {
    return cache.getName();
  }

  @Override
  public MayflyCache<Object, Object> getNativeCache() {
    return cache;
  }

  @Override
  protected @Nullable Object lookup(Object key) {
    CallScope scope = CallScope.current();
    return scope == null || !scope.blocking
        ? results.methods.get(key)
        : scope.hold(results, key, results.begin(key, /* shared= */ false, scope.call));
  }

  @Override
  public @Nullable CompletableFuture<?> retrieve(Object key) {
    CallScope scope = CallScope.current();
    CompletableFuture<@Nullable Object> stored =
        scope == null || scope.blocking
            ? results.methods.getAsync(key)
            : results
                .beginAsync(key, /* shared= */ false, scope.call)
                .thenApply(call -> scope.hold(results, key, call));
    // Spring goes on to a method's next cache only after a miss that is known at once.
    boolean missed = stored.isDone() && !stored.isCompletedExceptionally() && stored.join() == null;
    return missed ? null : stored.thenApply(this::toValueWrapper);
  }

  @Override
  public <T> @Nullable T get(Object key, Callable<T> loader) {
    ResultSource source = sourceOr(() -> CompletableFuture.completedFuture(call(loader)));
    Call<Object> call;
    try {
      call = results.begin(key, /* shared= */ true, source);
    } catch (MethodFailure e) {
      Throwable thrown = e.original();
      throw new ValueRetrievalException(
          key, loader, CallScope.current() == null ? thrown : new ThrowableWrapper(thrown));
    }
    if (call.value() != null) {
      return typed(call.value());
    }
    Object result;
    try {
      result = loader.call();
    } catch (Exception | Error e) {
      Object old = CachedResults.fail(call, e);
      if (old != null) {
        return typed(old);
      } else if (e instanceof Error error) {
        throw error;
      }
      throw new ValueRetrievalException(key, loader, e);
    }
    return typed(results.complete(call, key, result, source));
  }

  private static @Nullable Object call(Callable<?> loader) {
    try {
      return loader.call();
    } catch (Exception e) {
      throw new MethodFailure(e);
    }
  }

  @Override
  public <T> CompletableFuture<T> retrieve(Object key, Supplier<CompletableFuture<T>> loader) {
    Supplier<CompletableFuture<@Nullable Object>> load =
        () -> Futures.attempt(loader).thenApply(result -> result);
    ResultSource source = sourceOr(load);
    return results
        .beginAsync(key, /* shared= */ true, source)
        .exceptionallyCompose(
            e ->
                CompletableFuture.failedFuture(
                    Throwables.causeOf(e) instanceof MethodFailure shared ? shared.original() : e))
        .thenCompose(
            call ->
                call.value() != null
                    ? CompletableFuture.completedFuture(call.value())
                    : Futures.either(
                        load.get(),
                        result -> results.completeAsync(call, key, result, source),
                        thrown -> Futures.orFail(CachedResults.failAsync(call, thrown), thrown)))
        .thenApply(this::typed);
  }

  /** Returns the annotated method that is calling, or else a source that runs the loader. */
  private static ResultSource sourceOr(Supplier<CompletableFuture<@Nullable Object>> loader) {
    CallScope scope = CallScope.current();
    return scope != null
        ? scope.call
        : new ResultSource() {
          @Override
          public Supplier<CompletableFuture<@Nullable Object>> later() {
            return loader;
          }
        };
  }

  @Override
  public void put(Object key, @Nullable Object value) {
    CallScope scope = CallScope.current();
    if (scope == null) {
      results.put(key, value, ResultSource.NONE);
    } else {
      scope.put(results, key, value);
    }
  }

  @Override
  public @Nullable ValueWrapper putIfAbsent(Object key, @Nullable Object value) {
    Object present =
        cache.invoke(
            key,
            (entry, arguments) -> {
              Object existing = entry.getValue();
              if (existing == null && results.keeps(value)) {
                entry.setValue(toStoreValue(value));
                entry
                    .unwrap(MayflyEntry.class)
                    .setLifetime(results.lifetimeOf(value, ResultSource.NONE));
              }
              return existing;
            });
    if (present == null) {
      results.beforePut(key);
    }
    return toValueWrapper(present);
  }

  @Override
  public void evict(Object key) {
    evictIfPresent(key);
  }

  @Override
  public boolean evictIfPresent(Object key) {
    CallScope scope = CallScope.current();
    if (scope == null || scope.blocking) {
      return results.evict(key);
    }
    scope.await(results.evictAsync(key));
    return false;
  }

  @Override
  public void clear() {
    CallScope scope = CallScope.current();
    if (scope == null || scope.blocking) {
      results.clear();
    } else {
      scope.await(results.clearAsync());
    }
  }

  @Override
  public boolean invalidate() {
    // An interceptor ignores the answer, which on Redis takes a scan.
    boolean hadEntries = CallScope.current() == null && results.methods.hasEntries();
    clear();
    return hadEntries;
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The caller knows the type.
  private <T> @Nullable T typed(@Nullable Object stored) {
    return (T) CachedResults.result(stored);
  }
}
