package dev.mayfly.spring;

import dev.mayfly.MayflyCache;
import dev.mayfly.spring.AsyncType.Body;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.Cache.ValueWrapper;
import org.springframework.cache.interceptor.CacheErrorHandler;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.support.SimpleValueWrapper;
import org.springframework.util.function.SingletonSupplier;

/*
 * Carries out the operations of one call of an asynchronous method, without blocking.
 *
 * The rules and their order are those of Spring's interceptor. That one cannot serve here: it puts
 * and evicts through calls that block, looks a suspending function up likewise, and after a lookup
 * that takes time never tries the next cache. AsyncMethodsTest compares the two.
 *
 * Caches and the keys to look up are settled on the caller's thread, whose thread-locals a resolver
 * or a key generator may read.
 */
final class AsyncOperations {
  private record Target(PlannedOperation operation, Collection<? extends Cache> caches) {}

  private record Lookup(Target target, Cache cache, Object key) {}

  private final MethodCall call;
  private final MethodInvocation invocation;
  private final CacheErrorHandler errors;
  private final List<Target> targets;

  AsyncOperations(MethodCall call, CacheErrorHandler errors) {
    this.call = call;
    this.errors = errors;
    invocation = call.invocation();
    targets =
        call.plan().operations.stream().map(it -> new Target(it, it.caches(invocation))).toList();
  }

  /** Whether this is a call for Mayfly's caches, and not one that Spring would refuse. */
  boolean areForMayfly() {
    return targets.stream().noneMatch(target -> target.caches.isEmpty())
        && targets.stream()
            .flatMap(target -> target.caches.stream())
            .anyMatch(cache -> cache.getNativeCache() instanceof MayflyCache)
        && (!isShared()
            || (targets.size() == 1
                && targets.get(0).caches.size() == 1
                && !targets.get(0).operation.hasUnless()));
  }

  private boolean isShared() {
    return targets.stream().anyMatch(target -> target.operation.isShared());
  }

  Object invoke(AsyncType type) throws Throwable {
    List<Lookup> lookups = new ArrayList<>(1);
    for (Target target : targets) {
      if (target.operation.reads() && target.operation.applies(invocation, target.caches, null)) {
        Object key = target.operation.key(invocation, target.caches, null);
        target.caches.forEach(cache -> lookups.add(new Lookup(target, cache, key)));
      }
    }
    if (isShared() && !lookups.isEmpty()) {
      return type.advise(invocation, /* shared= */ true, body -> share(lookups.get(0), body));
    }
    List<Write> early = evictions(/* early= */ true, null);
    return type.advise(invocation, /* shared= */ false, body -> run(early, lookups, body));
  }

  private CompletableFuture<@Nullable Object> share(Lookup lookup, Body body) {
    Supplier<CompletableFuture<@Nullable Object>> once =
        SingletonSupplier.of(() -> CallScope.within(null, body));
    AtomicBoolean threw = new AtomicBoolean();
    Supplier<CompletableFuture<@Nullable Object>> loader =
        () -> once.get().whenComplete((result, failure) -> threw.set(failure != null));
    CallScope scope = new CallScope(call, /* blocking= */ false);
    return Futures.attempt(
            () -> CallScope.within(scope, () -> lookup.cache.retrieve(lookup.key, loader)))
        .exceptionallyCompose(
            e -> {
              if (threw.get() || !(Futures.causeOf(e) instanceof RuntimeException failure)) {
                return CompletableFuture.failedFuture(e);
              }
              errors.handleCacheGetError(failure, lookup.cache, lookup.key);
              return once.get();
            });
  }

  private CompletableFuture<@Nullable Object> run(
      List<Write> early, List<Lookup> lookups, Body body) {
    CallScope scope = new CallScope(call, /* blocking= */ false);
    CompletableFuture<@Nullable Object> result =
        write(scope, early)
            .thenCompose(done -> find(scope, lookups.iterator()))
            .thenCompose(
                hit -> {
                  if (hit != null && !mayPut()) {
                    return finish(scope, List.of(), hit.get());
                  }
                  return body.get()
                      .thenCompose(
                          value -> {
                            scope.returned();
                            return finish(scope, hit == null ? lookups : List.of(), value);
                          });
                });
    return Futures.either(
        result,
        value -> scope.end().thenApply(done -> value),
        thrown -> Futures.orFail(scope.fail(thrown), thrown).thenApply(CachedResults::result));
  }

  private CompletableFuture<@Nullable ValueWrapper> find(CallScope scope, Iterator<Lookup> rest) {
    if (!rest.hasNext()) {
      return CompletableFuture.completedFuture(null);
    }
    Lookup lookup = rest.next();
    return handled(
            Futures.attempt(() -> CallScope.within(scope, () -> retrieve(lookup))),
            failure -> errors.handleCacheGetError(failure, lookup.cache, lookup.key))
        .thenCompose(
            found ->
                found == null
                    ? find(scope, rest)
                    : CompletableFuture.completedFuture(
                        found instanceof ValueWrapper hit ? hit : new SimpleValueWrapper(found)));
  }

  private static CompletableFuture<@Nullable Object> retrieve(Lookup lookup) {
    try {
      CompletableFuture<?> found = lookup.cache.retrieve(lookup.key);
      return found == null ? CompletableFuture.completedFuture(null) : found.thenApply(it -> it);
    } catch (UnsupportedOperationException e) {
      // Spring does not ask this of a suspending function's caches, so a decorator may lack it.
      return CompletableFuture.completedFuture(lookup.cache.get(lookup.key));
    }
  }

  /** Whether a {@code @CachePut} needs the method to run in spite of a hit. */
  private boolean mayPut() {
    try {
      return targets.stream()
          .anyMatch(
              target ->
                  target.operation.puts()
                      && target.operation.applies(
                          invocation, target.caches, ExpressionContext.UNKNOWN));
    } catch (ExpressionContext.UnknownResult e) {
      return true;
    }
  }

  private CompletableFuture<@Nullable Object> finish(
      CallScope scope, List<Lookup> missed, @Nullable Object result) {
    List<Write> writes = new ArrayList<>();
    for (Lookup miss : missed) {
      if (!miss.target.operation.vetoes(invocation, miss.target.caches, result)) {
        writes.add(put(miss.cache, miss.key, result));
      }
    }
    for (Target target : targets) {
      PlannedOperation operation = target.operation;
      if (operation.puts()
          && operation.applies(invocation, target.caches, result)
          && !operation.vetoes(invocation, target.caches, result)) {
        Object key = operation.key(invocation, target.caches, result);
        target.caches.forEach(cache -> writes.add(put(cache, key, result)));
      }
    }
    writes.addAll(evictions(/* early= */ false, result));
    return write(scope, writes).thenApply(done -> result);
  }

  /** A call of a cache, and what to do if it fails. */
  private record Write(Runnable action, Consumer<RuntimeException> onFailure) {}

  private Write put(Cache cache, Object key, @Nullable Object result) {
    return new Write(
        () -> cache.put(key, result), e -> errors.handleCachePutError(e, cache, key, result));
  }

  private List<Write> evictions(boolean early, @Nullable Object result) {
    List<Write> writes = new ArrayList<>(0);
    for (Target target : targets) {
      if (target.operation.operation instanceof CacheEvictOperation evict
          && evict.isBeforeInvocation() == early
          && target.operation.applies(invocation, target.caches, result)) {
        Object key =
            evict.isCacheWide() ? null : target.operation.key(invocation, target.caches, result);
        target.caches.forEach(cache -> writes.add(eviction(cache, key, early)));
      }
    }
    return writes;
  }

  /** An early one uses the calls that a transaction-aware cache does not hold back. */
  private Write eviction(Cache cache, @Nullable Object key, boolean early) {
    return key == null
        ? new Write(
            early ? cache::invalidate : cache::clear, e -> errors.handleCacheClearError(e, cache))
        : new Write(
            early ? () -> cache.evictIfPresent(key) : () -> cache.evict(key),
            e -> errors.handleCacheEvictError(e, cache, key));
  }

  /** Makes the writes one after another. In a transaction they all stay on its thread. */
  private static CompletableFuture<?> write(CallScope scope, List<Write> writes) {
    CompletableFuture<?> last = CompletableFuture.completedFuture(null);
    for (Write write : writes) {
      last = last.thenCompose(done -> handled(scope.write(write.action), write.onFailure));
      Transactions.awaitIfActive(last);
    }
    return last;
  }

  /** Gives a failure to the application's error handler. Unless that throws, the result is null. */
  private static <T> CompletableFuture<T> handled(
      CompletableFuture<T> step, Consumer<RuntimeException> handler) {
    return step.exceptionallyCompose(
        e -> {
          if (!(Futures.causeOf(e) instanceof RuntimeException failure)) {
            return CompletableFuture.failedFuture(e);
          }
          handler.accept(failure);
          return CompletableFuture.completedFuture(null);
        });
  }
}
