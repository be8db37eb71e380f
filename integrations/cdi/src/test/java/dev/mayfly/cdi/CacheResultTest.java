package dev.mayfly.cdi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import javax.cache.annotation.CacheKey;
import javax.cache.annotation.CacheResult;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CacheResultTest extends WeldFixture {
  private Counter counter;

  /** Most methods return the number of calls that have reached the bean. */
  static class Counter {
    int calls;

    @CacheResult(cacheName = "counts")
    int count(Object key) {
      return ++calls;
    }

    @CacheResult(cacheName = "counts")
    int countIgnoring(String noise, @CacheKey Object key) {
      return ++calls;
    }

    @CacheResult(cacheName = "counts", skipGet = true)
    Integer refresh(@CacheKey Object key, Integer result) {
      return result;
    }

    @CacheResult
    int unnamed(String text, int number) {
      return ++calls;
    }

    @CacheResult
    Object nothing() {
      calls++;
      return null;
    }

    @CacheResult
    List<String> list() {
      return new ArrayList<>(List.of("a"));
    }

    @CacheResult
    int square(int n) {
      return n * n;
    }
  }

  @BeforeEach
  void startCounter() {
    counter = start(Counter.class);
  }

  @Test
  void methodRunsOncePerKey() {
    assertThat(List.of(counter.count("a"), counter.count("b"), counter.count("a")))
        .containsExactly(1, 2, 1);
  }

  @Test
  void arrayArgumentsAreComparedByContent() {
    assertThat(counter.count(new int[][] {{1}})).isEqualTo(1);
    assertThat(counter.count(new int[][] {{1}})).isEqualTo(1);
    assertThat(counter.count(new int[][] {{2}})).isEqualTo(2);
  }

  @Test
  void nullIsAKeyLikeAnyOther() {
    assertThat(List.of(counter.count(null), counter.count(null))).containsExactly(1, 1);
  }

  @Test
  void onlyMarkedParametersMakeTheKey() {
    assertThat(List.of(counter.countIgnoring("x", "a"), counter.countIgnoring("y", "a")))
        .containsExactly(1, 1);
    assertThat(counter.count("a")).isEqualTo(1);
  }

  @Test
  void nullResultIsNotCached() {
    assertThat(counter.nothing()).isNull();
    assertThat(counter.nothing()).isNull();
    assertThat(counter.calls).isEqualTo(2);
  }

  @Test
  void skipGetReplacesTheCachedResult() {
    counter.count("a");
    assertThat(counter.refresh("a", 42)).isEqualTo(42);
    assertThat(counter.count("a")).isEqualTo(42);
  }

  @Test
  void skipGetWithANullResultDropsTheCachedOne() {
    counter.count("a");
    assertThat(counter.refresh("a", null)).isNull();
    assertThat(counter.count("a")).isEqualTo(2);
  }

  @Test
  void unnamedCacheIsNamedAfterTheMethod() {
    counter.unnamed("a", 1);
    assertThat(manager().getCacheNames())
        .containsExactly("dev.mayfly.cdi.CacheResultTest$Counter.unnamed(java.lang.String,int)");
  }

  @Test
  void callerCannotChangeTheCachedResult() {
    counter.list().clear();
    counter.list().clear();
    assertThat(counter.list()).containsExactly("a");
  }

  @Test
  void destroyedCacheIsCreatedAgain() {
    counter.count("a");
    manager().destroyCache("counts");
    assertThat(List.of(counter.count("a"), counter.count("a"))).containsExactly(2, 2);
  }

  @Test
  void concurrentFirstCallsAllFindTheCache() throws Exception {
    int threads = 8;
    var together = new CyclicBarrier(threads);
    List<Callable<Integer>> calls =
        IntStream.range(0, threads)
            .<Callable<Integer>>mapToObj(
                n ->
                    () -> {
                      together.await();
                      return counter.square(n);
                    })
            .toList();
    var pool = Executors.newFixedThreadPool(threads);
    try {
      var results = pool.invokeAll(calls);
      for (int n = 0; n < threads; n++) {
        assertThat(results.get(n).get()).isEqualTo(n * n);
      }
    } finally {
      pool.shutdown();
    }
  }
}
