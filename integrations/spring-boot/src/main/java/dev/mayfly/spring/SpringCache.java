package dev.mayfly.spring;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.internal.cache.Call;
import dev.mayfly.internal.cache.MethodCache;
import dev.mayfly.internal.store.Throwables;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;
import org.springframework.cache.support.AbstractValueAdaptingCache;

/** One Mayfly cache behind Spring's interface. */
final class SpringCache extends AbstractValueAdaptingCache {
  private final MayflyCache<Object, Object> cache;
  private final MethodCache<Object, Object> methods;

  SpringCache(MayflyCache<Object, Object> cache) {
    super(/* allowNullValues= */ true);
    this.cache = cache;
    methods = Objects.requireNonNull(MethodCache.of(cache));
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
    return methods.get(key);
  }

  /** Like {@link #get(Object)}, but counts no miss, for a caller that will look again. */
  @Nullable ValueWrapper getIfPresent(Object key) {
    return toValueWrapper(methods.getAtOnce(key));
  }

  @Override
  public <T> @Nullable T get(Object key, Callable<T> loader) {
    Call<Object> call = methods.begin(key, /* shared= */ true);
    if (call.value() != null) {
      return userValue(call.value());
    }
    Object result;
    try {
      result = toStoreValue(loader.call());
    } catch (Exception e) {
      ValueRetrievalException failure = new ValueRetrievalException(key, loader, e);
      Object old = call.fail(failure);
      if (old == null) {
        throw failure;
      }
      return userValue(old);
    } catch (Error e) {
      call.fail(e);
      throw e;
    }
    return userValue(call.complete(result, Lifetime.DEFAULT, List.of()));
  }

  @Override
  public @Nullable CompletableFuture<?> retrieve(Object key) {
    ValueWrapper hit = get(key);
    return hit == null ? null : CompletableFuture.completedFuture(hit);
  }

  @Override
  public <T> CompletableFuture<T> retrieve(Object key, Supplier<CompletableFuture<T>> loader) {
    return methods
        .beginAsync(key, /* shared= */ true)
        .thenCompose(
            call ->
                call.value() != null
                    ? CompletableFuture.completedFuture(call.value())
                    : load(call, loader))
        .thenApply(this::userValue);
  }

  private <T> CompletableFuture<Object> load(
      Call<Object> call, Supplier<CompletableFuture<T>> loader) {
    return CompletableFuture.completedFuture(loader)
        .thenCompose(Supplier::get)
        .thenCompose(value -> call.completeAsync(toStoreValue(value), Lifetime.DEFAULT, List.of()))
        .exceptionallyCompose(
            wrapped -> {
              Throwable cause = Throwables.causeOf(wrapped);
              Throwable failure =
                  cause instanceof ThrowableWrapper thrown ? thrown.getOriginal() : cause;
              return call.failAsync(failure)
                  .thenCompose(
                      old ->
                          old != null
                              ? CompletableFuture.completedFuture(old)
                              : CompletableFuture.failedFuture(failure));
            });
  }

  @Override
  public void put(Object key, @Nullable Object value) {
    methods.put(key, toStoreValue(value), Lifetime.DEFAULT, List.of());
  }

  @Override
  public @Nullable ValueWrapper putIfAbsent(Object key, @Nullable Object value) {
    return toValueWrapper(
        cache.invoke(
            key,
            (entry, arguments) -> {
              Object existing = entry.getValue();
              if (existing == null) {
                entry.setValue(toStoreValue(value));
              }
              return existing;
            }));
  }

  @Override
  public void evict(Object key) {
    methods.evict(key);
  }

  @Override
  public boolean evictIfPresent(Object key) {
    return methods.evict(key);
  }

  @Override
  public void clear() {
    methods.clear();
  }

  @Override
  public boolean invalidate() {
    boolean hadEntries = cache.iterator().hasNext();
    clear();
    return hadEntries;
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  private <T> @Nullable T userValue(@Nullable Object stored) {
    return (T) fromStoreValue(stored);
  }
}
