package dev.mayfly.spring;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import javax.cache.CacheException;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.util.ObjectUtils;
import org.springframework.util.function.SingletonSupplier;

/** Carries out {@link InvalidateTags}. */
final class TagAdvice implements MethodInterceptor {
  private final PerMethod<TagInvalidation> plans;
  private final SingletonSupplier<MayflyCacheManager> mayfly;
  private final ObjectProvider<CacheManager> any;

  TagAdvice(ConfigurableBeanFactory beans) {
    plans =
        new PerMethod<>(
            (method, type) ->
                TagInvalidation.of(new MethodSignature(method, type, beans)).orElseThrow());
    mayfly = SingletonSupplier.of(beans.getBeanProvider(MayflyCacheManager.class)::getIfAvailable);
    any = beans.getBeanProvider(CacheManager.class);
  }

  @Override
  public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
    TagInvalidation plan = plans.get(invocation);
    AsyncType type = plan.asyncType();
    if (type == null) {
      Object returned = invocation.proceed();
      removals(plan, invocation, ObjectUtils.unwrapOptional(returned)).forEach(StaleEntries::drop);
      return returned;
    }
    return type.advise(
        invocation,
        /* shared= */ false,
        body ->
            body.get()
                .thenCompose(
                    result ->
                        runAsync(removals(plan, invocation, result)).thenApply(done -> result)));
  }

  private static CompletableFuture<?> runAsync(List<StaleEntries> removals) {
    return CompletableFuture.allOf(
        removals.stream()
            .map(removal -> removal.cache().methods.offload(removal::drop))
            .toArray(CompletableFuture<?>[]::new));
  }

  private List<StaleEntries> removals(
      TagInvalidation plan, MethodInvocation invocation, @Nullable Object result) {
    MayflyCacheManager manager = mayfly.get();
    if (manager == null) {
      // Another manager knows no tags, and must not keep stale entries for that.
      any.ifUnique(
          other ->
              plan.cacheNames().stream()
                  .map(other::getCache)
                  .filter(Objects::nonNull)
                  .forEach(Cache::clear));
      return List.of();
    }
    List<SpringCache> caches = plan.cacheNames().stream().map(manager::viewOf).toList();
    List<StaleEntries> removals = new ArrayList<>();
    try {
      for (String tag : plan.tags().apply(invocation, caches, result)) {
        caches.forEach(cache -> removals.add(new StaleEntries.OfTag(cache.results, tag)));
      }
    } catch (CacheException e) {
      // The method has done its work, and any entry may be one that it has outdated.
      for (SpringCache cache : caches) {
        cache.results.methods.tolerate(e);
        removals.add(new StaleEntries.OfAll(cache.results));
      }
    }
    removals.forEach(CachedResults::beforeRemoval);
    if (manager.isTransactionAware() && Transactions.defersWrites()) {
      // In turn with the puts that the transaction has deferred so far.
      Transactions.atEnd(() -> removals.forEach(StaleEntries::drop), () -> {});
    }
    return removals;
  }
}
