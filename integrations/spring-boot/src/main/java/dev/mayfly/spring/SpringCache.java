package dev.mayfly.spring;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;
import org.springframework.cache.support.AbstractValueAdaptingCache;

/*
 * One Mayfly cache behind Spring's interface.
 *
 * A claim belongs to a thread, so it cannot cover a future. Asynchronous loads of one key meet in
 * `loads` instead. Each write here first takes the key out of that map, and a load that finds
 * itself taken out leaves no value behind. FutureMethodsTest holds it to both.
 */
final class SpringCache extends AbstractValueAdaptingCache {
  private final MayflyCache<Object, Object> cache;
  private final ConcurrentMap<Object, CompletableFuture<?>> loads = new ConcurrentHashMap<>();

  SpringCache(MayflyCache<Object, Object> cache) {
    super(/* allowNullValues= */ true);
    this.cache = cache;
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
    return cache.get(key);
  }

  /** Like {@link #get(Object)}, but counts no miss, for a caller that will look again. */
  @Nullable ValueWrapper getIfPresent(Object key) {
    return cache.containsKey(key) ? get(key) : null;
  }

  @Override
  public <T> @Nullable T get(Object key, Callable<T> loader) {
    return userValue(cache.computeIfAbsent(key, Lifetime.DEFAULT, absent -> call(key, loader)));
  }

  private Object call(Object key, Callable<?> loader) {
    try {
      return toStoreValue(loader.call());
    } catch (Exception e) {
      throw new ValueRetrievalException(key, loader, e);
    }
  }

  @Override
  public @Nullable CompletableFuture<?> retrieve(Object key) {
    ValueWrapper hit = get(key);
    return hit == null ? null : CompletableFuture.completedFuture(hit);
  }

  @Override
  @SuppressWarnings("unchecked") // As in get, the caller knows what the key holds.
  public <T> CompletableFuture<T> retrieve(Object key, Supplier<CompletableFuture<T>> loader) {
    Object stored = lookup(key);
    if (stored != null) {
      return CompletableFuture.completedFuture(userValue(stored));
    }
    CompletableFuture<T> load = new CompletableFuture<>();
    CompletableFuture<T> running = (CompletableFuture<T>) loads.putIfAbsent(key, load);
    if (running == null) {
      start(key, load, loader);
    }
    // A copy, so that a caller who cancels does not cancel the others.
    return (running == null ? load : running).copy();
  }

  private <T> void start(
      Object key, CompletableFuture<T> load, Supplier<CompletableFuture<T>> loader) {
    try {
      ValueWrapper justLoaded = getIfPresent(key);
      CompletableFuture<T> result =
          justLoaded == null
              ? loader.get().thenApply(value -> store(key, load, value))
              : CompletableFuture.completedFuture(userValue(justLoaded.get()));
      var unused = result.whenComplete((value, failure) -> finish(key, load, value, failure));
    } catch (RuntimeException | Error e) {
      finish(key, load, null, e instanceof ThrowableWrapper thrown ? thrown.getOriginal() : e);
      throw e;
    }
  }

  private <T> T store(Object key, CompletableFuture<T> load, T value) {
    if (loads.get(key) == load) {
      cache.put(key, toStoreValue(value));
      if (!loads.remove(key, load)) {
        cache.remove(key); // A write came in between, and this value may be older than it.
      }
    }
    return value;
  }

  private <T> void finish(
      Object key, CompletableFuture<T> load, @Nullable T value, @Nullable Throwable failure) {
    loads.remove(key, load);
    if (failure == null) {
      load.complete(value);
    } else {
      load.completeExceptionally(failure);
    }
  }

  @Override
  public void put(Object key, @Nullable Object value) {
    loads.remove(key);
    cache.put(key, toStoreValue(value));
  }

  @Override
  public @Nullable ValueWrapper putIfAbsent(Object key, @Nullable Object value) {
    loads.remove(key);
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
    evictIfPresent(key);
  }

  @Override
  public boolean evictIfPresent(Object key) {
    loads.remove(key);
    return cache.remove(key);
  }

  @Override
  public void clear() {
    loads.clear();
    cache.removeAll();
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
