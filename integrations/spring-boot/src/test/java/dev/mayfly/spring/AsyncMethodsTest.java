package dev.mayfly.spring;

import static dev.mayfly.spring.Contexts.nativeCache;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.MayflyCache;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.Caching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

@Timeout(60)
final class AsyncMethodsTest {
  /** Every call that reaches a method returns something new. */
  @CacheConfig(cacheNames = "books")
  static class Books {
    private int calls;

    private CompletableFuture<String> next() {
      return ++calls % 7 == 0
          ? CompletableFuture.failedFuture(new IOException("call " + calls))
          : CompletableFuture.completedFuture(calls % 5 == 0 ? null : "call " + calls);
    }

    @Cacheable(condition = "#id > 0", unless = "#result == null")
    public CompletableFuture<String> conditional(int id) {
      return next();
    }

    @Cacheable({"films", "books"})
    public CompletableFuture<String> twoCaches(int id) {
      return next();
    }

    @Cacheable(sync = true, condition = "#id > 0")
    public CompletableFuture<String> sync(int id) {
      return next();
    }

    @Caching(
        cacheable = @Cacheable,
        put = @CachePut(cacheNames = "films", condition = "#id > 1 and #result != 'none'"))
    public CompletableFuture<String> alsoPut(int id) {
      return next();
    }

    @Caching(
        put = @CachePut(key = "#result.length() - 6", unless = "#result == null"),
        evict = @CacheEvict(cacheNames = "films", beforeInvocation = true))
    public CompletableFuture<String> replace(int id) {
      return next();
    }

    @Cacheable
    @CacheEvict(key = "#id + 1")
    public CompletableFuture<String> evicting(int id) {
      return next();
    }

    @CacheEvict(allEntries = true, condition = "#id == 0")
    public CompletableFuture<String> clear(int id) {
      return next();
    }

    @Cacheable(key = "#id")
    public Flux<Object> stream(int id, Flux<Object> source) {
      return source;
    }

    @Cacheable(key = "#id")
    public Mono<Object> mono(int id, Mono<Object> source) {
      return source;
    }
  }

  private final ApplicationContextRunner runner = Contexts.starter().withBean(Books.class);

  @Test
  void randomCallsGiveTheSameResultsAsSpringsInterceptor() {
    assertThat(randomCalls(runner))
        .isEqualTo(randomCalls(runner.withBean(ConcurrentMapCacheManager.class)));
  }

  private static List<Object> randomCalls(ApplicationContextRunner runner) {
    List<Object> seen = new ArrayList<>();
    runner.run(
        context -> {
          Books books = context.getBean(Books.class);
          List<Function<Integer, CompletableFuture<String>>> methods =
              List.of(
                  books::conditional,
                  books::twoCaches,
                  books::sync,
                  books::alsoPut,
                  books::replace,
                  books::evicting,
                  books::clear);
          Random random = new Random(1);
          for (int i = 0; i < 2000; i++) {
            var result = methods.get(random.nextInt(methods.size())).apply(random.nextInt(4));
            seen.add(result.exceptionally(e -> "failed").join());
          }
        });
    return seen;
  }

  private void run(BiConsumer<Books, MayflyCache<Object, Object>> test) {
    runner.run(context -> test.accept(context.getBean(Books.class), nativeCache(context, "books")));
  }

  @Test
  void fluxPassesElementsOnAsTheyComeAndIsCachedAtItsEnd() {
    run(
        (books, cache) -> {
          Sinks.Many<Object> source = Sinks.many().unicast().onBackpressureBuffer();
          List<Object> seen = new ArrayList<>();
          var all = books.stream(1, source.asFlux()).doOnNext(seen::add).then().toFuture();

          source.tryEmitNext("Dune").orThrow();
          assertThat(seen).containsExactly("Dune");
          assertThat(cache).isEmpty();

          source.tryEmitComplete().orThrow();
          all.join();
          assertThat(seen).containsExactly("Dune");
          assertThat(books.stream(1, Flux.never()).toIterable()).containsExactly("Dune");
        });
  }

  @Test
  void fluxThatIsCutShortIsNotCached() {
    run(
        (books, cache) -> {
          Flux<Object> endless = Flux.generate(sink -> sink.next("Dune"));
          Flux<Object> broken = Flux.<Object>just("Dune").concatWith(Flux.error(new IOException()));

          assertThat(books.stream(1, endless).take(2).toIterable()).hasSize(2);
          assertThatThrownBy(books.stream(2, broken)::blockLast)
              .hasCauseInstanceOf(IOException.class);

          assertThat(cache).isEmpty();
        });
  }

  @Test
  void cancellationReachesTheMethodsMono() {
    run(
        (books, cache) -> {
          AtomicBoolean cancelled = new AtomicBoolean();

          books.mono(1, Mono.never().doOnCancel(() -> cancelled.set(true))).subscribe().dispose();

          assertThat(cancelled).isTrue();
          assertThat(cache.statistics().failedLoads()).isZero();
        });
  }

  @Test
  void eachSubscriptionLooksInTheCacheAndPassesItsContextOn() {
    run(
        (books, cache) -> {
          Mono<Object> user = books.mono(1, Mono.deferContextual(it -> Mono.just(it.get("user"))));

          assertThat(user.contextWrite(it -> it.put("user", "Ann")).block()).isEqualTo("Ann");
          assertThat(user.block()).isEqualTo("Ann");
          cache.clear();
          assertThat(user.contextWrite(it -> it.put("user", "Bo")).block()).isEqualTo("Bo");
        });
  }
}
