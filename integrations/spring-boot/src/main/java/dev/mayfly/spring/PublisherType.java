package dev.mayfly.spring;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.cache.interceptor.CacheAspectSupport;
import org.springframework.core.KotlinDetector;
import org.springframework.core.MethodParameter;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.SpringProperties;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Methods that return a {@link Mono}, a {@link Flux} or another of Spring's reactive types.
 * Kotlin's {@code suspend} functions are among them, since Spring's proxies turn those into
 * publishers. Nothing happens before a subscription, and each one looks in the cache anew.
 */
final class PublisherType implements AsyncType {
  private final ReactiveAdapter adapter;

  private PublisherType(ReactiveAdapter adapter) {
    this.adapter = adapter;
  }

  static @Nullable AsyncType of(Method method) {
    Class<?> type = method.getReturnType();
    if (KotlinDetector.isSuspendingFunction(method)) {
      String declared = new MethodParameter(method, -1).getParameterType().getName();
      type = declared.equals("kotlinx.coroutines.flow.Flow") ? Flux.class : Mono.class;
    } else if (SpringProperties.getFlag(CacheAspectSupport.IGNORE_REACTIVESTREAMS_PROPERTY_NAME)) {
      return null;
    }
    ReactiveAdapter adapter = ReactiveAdapterRegistry.getSharedInstance().getAdapter(type);
    return adapter == null ? null : new PublisherType(adapter);
  }

  @Override
  public CompletableFuture<@Nullable Object> resultOf(@Nullable Object returned) {
    return whole(adapter.toPublisher(returned)).toFuture();
  }

  private Mono<Object> whole(Publisher<Object> source) {
    return adapter.isMultiValue()
        ? Flux.from(source).collectList().cast(Object.class)
        : Mono.from(source);
  }

  private Flux<Object> run(MethodInvocation invocation) {
    return Flux.defer(
        () -> {
          try {
            return adapter.toPublisher(MethodCall.proceedAnywhere(invocation));
          } catch (Throwable e) {
            return Flux.error(e);
          }
        });
  }

  private Mono<Object> runWhole(MethodInvocation invocation) {
    // A Mono's subscriber would cancel a Flux after its value, which a transaction takes amiss.
    return adapter.isMultiValue() ? whole(run(invocation)) : run(invocation).singleOrEmpty();
  }

  @Override
  public Object advise(MethodInvocation invocation, boolean shared, Advice advice) {
    if (adapter.isMultiValue() && !shared) {
      return adapter.fromPublisher(Flux.defer(() -> streamed(invocation, advice)));
    }
    Mono<Object> result =
        Mono.deferContextual(
            context -> awaited(runWhole(invocation).contextWrite(context), shared, advice));
    return adapter.fromPublisher(
        adapter.isMultiValue() ? result.flatMapIterable(PublisherType::elementsOf) : result);
  }

  private static Mono<Object> awaited(Mono<Object> method, boolean shared, Advice advice) {
    CompletableFuture<Void> cancelled = new CompletableFuture<>();
    CompletableFuture<@Nullable Object> result =
        advice.apply(
            () -> {
              if (cancelled.isDone()) {
                return CompletableFuture.failedFuture(new CancellationException());
              }
              CompletableFuture<@Nullable Object> running = method.toFuture();
              var unused = cancelled.thenRun(() -> running.cancel(false));
              return running;
            });
    return shared ? from(result) : from(result).doOnCancel(() -> cancelled.complete(null));
  }

  /** Passes each element on as it comes, and completes once the advice has seen them all. */
  private Flux<Object> streamed(MethodInvocation invocation, Advice advice) {
    CompletableFuture<@Nullable Object> runs = new CompletableFuture<>();
    CompletableFuture<@Nullable Object> collected = new CompletableFuture<>();
    CompletableFuture<@Nullable Object> result =
        advice.apply(
            () -> {
              runs.complete(true);
              return collected;
            });
    var unused = result.whenComplete((value, failure) -> runs.complete(null));

    List<Object> seen = new ArrayList<>();
    Flux<Object> elements =
        run(invocation)
            .doOnNext(seen::add)
            .doOnComplete(() -> collected.complete(seen))
            .doOnError(collected::completeExceptionally)
            // While none has been passed on, the advice may have older ones to give.
            .onErrorComplete(failure -> seen.isEmpty());
    return from(runs)
        .flatMapMany(yes -> elements)
        .concatWith(
            from(result).flatMapIterable(all -> seen.isEmpty() ? elementsOf(all) : List.of()))
        .doOnCancel(() -> collected.cancel(false));
  }

  private static Iterable<?> elementsOf(Object result) {
    return result instanceof Iterable<?> elements ? elements : List.of(result);
  }

  /** A cancellation reaches only the copy, so a later failure is not reported as dropped. */
  private static Mono<Object> from(CompletableFuture<@Nullable Object> future) {
    return Mono.fromFuture(future.copy());
  }
}
