package dev.mayfly.spring;

import static dev.mayfly.spring.Contexts.cache;
import static dev.mayfly.spring.Contexts.nativeCache;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.Cache;
import org.springframework.cache.annotation.Cacheable;
import reactor.core.publisher.Mono;

final class FutureMethodsTest {
  static class Books {
    @Cacheable(cacheNames = "books", key = "#id")
    public CompletableFuture<Object> find(int id, CompletableFuture<Object> result) {
      return result;
    }

    @Cacheable(cacheNames = "books", key = "#id", sync = true)
    public CompletableFuture<Object> findOnce(int id, CompletableFuture<Object> result) {
      return result;
    }

    @Cacheable(cacheNames = "books", key = "#id", sync = true)
    public CompletableFuture<Object> call(int id, Callable<CompletableFuture<Object>> body)
        throws Exception {
      return body.call();
    }

    @Cacheable(cacheNames = "books", key = "#id", sync = true)
    public Mono<String> mono(int id, String title) {
      return Mono.just(title);
    }
  }

  private final ApplicationContextRunner runner = Contexts.starter().withBean(Books.class);
  private final CompletableFuture<Object> pending = new CompletableFuture<>();
  private final CompletableFuture<Object> again = completedFuture("again");

  @Test
  void resultIsCachedWhenItsFutureCompletes() {
    run(
        (books, cache) -> {
          CompletableFuture<Object> first = books.find(1, pending);
          assertThat(cache.get(1)).isNull();

          pending.complete("Dune");

          assertThat(first).isCompletedWithValue("Dune");
          assertThat(books.find(1, again)).isCompletedWithValue("Dune");
        });
  }

  @Test
  void nullResultIsCached() {
    run(
        (books, cache) -> {
          books.find(1, completedFuture(null)).join();
          books.findOnce(2, completedFuture(null)).join();

          assertThat(books.find(1, again)).isCompletedWithValue(null);
          assertThat(books.findOnce(2, again)).isCompletedWithValue(null);
        });
  }

  @Test
  void syncCallersShareOneLoadThatNoneOfThemCanCancel() {
    run(
        (books, cache) -> {
          cache.retrieve(1, () -> pending).cancel(true);
          CompletableFuture<Object> second = books.findOnce(1, again);
          assertThat(second).isNotDone();

          pending.complete("Dune");

          assertThat(second.join()).isEqualTo("Dune");
          assertThat(cache.get(1, String.class)).isEqualTo("Dune");
        });
  }

  @Test
  void thoseWhoWaitedForAFailedLoadShareOneMore() {
    run(
        (books, cache) -> {
          CompletableFuture<Object> first = books.findOnce(1, pending);
          CompletableFuture<Object> second = books.findOnce(1, again);

          pending.completeExceptionally(new IOException("disk"));

          assertThatThrownBy(first::join).hasRootCauseMessage("disk");
          assertThat(second.join()).isEqualTo("again");
        });
  }

  @Test
  void methodThatThrowsFreesItsKey() {
    run(
        (books, cache) -> {
          Callable<CompletableFuture<Object>> failing =
              () -> {
                throw new IOException();
              };

          assertThatThrownBy(() -> books.call(1, failing).join()).isInstanceOf(IOException.class);
          assertThat(books.findOnce(1, again)).isCompletedWithValue("again");
        });
  }

  @Test
  void resultThatCannotBeCopiedIsKeptByReference() {
    run(
        (books, cache) -> {
          Thread result = new Thread(() -> {});
          books.findOnce(1, completedFuture(result)).join();

          assertThat(books.findOnce(1, again).join()).isSameAs(result);
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"evict", "clear", "put", "putIfAbsent"})
  void overtakenLoadLeavesNoValueBehind(String write) {
    run(
        (books, cache) -> {
          CompletableFuture<Object> load = books.findOnce(1, pending);

          switch (write) {
            case "evict" -> cache.evict(1);
            case "clear" -> cache.clear();
            case "put" -> cache.put(1, "new");
            default -> cache.putIfAbsent(1, "new");
          }
          pending.complete("old");

          assertThat(load.join()).isEqualTo(write.startsWith("put") ? "new" : "old");
          assertThat(cache.get(1, String.class)).isEqualTo(write.startsWith("put") ? "new" : null);
        });
  }

  @Test
  void evictionOvertakesALoadAlthoughAnotherCacheWasReplacedMeanwhile() {
    runner.run(
        context -> {
          CompletableFuture<Object> load = context.getBean(Books.class).findOnce(1, pending);
          nativeCache(context, "films").close();
          assertThat(nativeCache(context, "films").isClosed()).isFalse();

          cache(context, "books").evict(1);
          pending.complete("old");

          assertThat(load.join()).isEqualTo("old");
          assertThat(cache(context, "books").get(1)).isNull();
        });
  }

  @Test
  void monoIsCachedToo() {
    run(
        (books, cache) -> {
          books.mono(1, "Dune").block();

          assertThat(books.mono(1, "again").block()).isEqualTo("Dune");
        });
  }

  private void run(BiConsumer<Books, Cache> test) {
    runner.run(context -> test.accept(context.getBean(Books.class), cache(context, "books")));
  }
}
