package dev.mayfly.cdi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.testing.RecordingSource;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import javax.cache.Cache;
import javax.cache.annotation.CacheDefaults;
import javax.cache.annotation.CacheKey;
import javax.cache.annotation.CachePut;
import javax.cache.annotation.CacheRemove;
import javax.cache.annotation.CacheRemoveAll;
import javax.cache.annotation.CacheResult;
import javax.cache.annotation.CacheValue;
import javax.cache.integration.CacheWriterException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@SuppressWarnings("StaticAssignmentOfThrowable") // They are table data; no stack trace matters.
class ExceptionRulesTest extends WeldFixture {
  private static final Exception IO = new IOException();
  private static final Exception NOT_FOUND = new FileNotFoundException();
  private static final Exception OTHER = new IllegalStateException();
  private static final List<Exception> ALL = List.of(IO, NOT_FOUND, OTHER);

  private Failing bean;

  @CacheDefaults(cacheName = "values")
  static class Failing {
    @CacheResult
    String read(@CacheKey int key, Exception e) throws Exception {
      throw e;
    }

    @CacheResult(exceptionCacheName = "failures")
    String readAll(@CacheKey int key, Exception e) throws Exception {
      throw e;
    }

    @CacheResult(exceptionCacheName = "failures", cachedExceptions = IOException.class)
    String readListed(@CacheKey int key, Exception e) throws Exception {
      throw e;
    }

    @CacheResult(exceptionCacheName = "failures", nonCachedExceptions = IOException.class)
    String readUnlisted(@CacheKey int key, Exception e) throws Exception {
      throw e;
    }

    @CacheResult(
        exceptionCacheName = "failures",
        cachedExceptions = IOException.class,
        nonCachedExceptions = FileNotFoundException.class)
    String readBoth(@CacheKey int key, Exception e) throws Exception {
      throw e;
    }

    @CacheResult(exceptionCacheName = "failures", skipGet = true)
    String refresh(@CacheKey int key, Exception e) throws Exception {
      throw e;
    }

    @CachePut
    void put(@CacheKey int key, @CacheValue String value, Exception e) throws Exception {
      if (e != null) {
        throw e;
      }
    }

    @CachePut(afterInvocation = false)
    void putFirst(@CacheKey int key, @CacheValue String value, Exception e) throws Exception {
      throw e;
    }

    @CachePut(cacheFor = IOException.class, noCacheFor = FileNotFoundException.class)
    void putBoth(@CacheKey int key, @CacheValue String value, Exception e) throws Exception {
      throw e;
    }

    @CacheRemove
    void remove(@CacheKey int key, Exception e) throws Exception {
      throw e;
    }

    @CacheRemove(afterInvocation = false)
    void removeFirst(@CacheKey int key, Exception e) throws Exception {
      throw e;
    }

    @CacheRemove(evictFor = IOException.class)
    void removeListed(@CacheKey int key, Exception e) throws Exception {
      throw e;
    }

    @CacheRemove(noEvictFor = IOException.class)
    void removeUnlisted(@CacheKey int key, Exception e) throws Exception {
      throw e;
    }

    @CacheRemoveAll
    void clear(int key, Exception e) throws Exception {
      throw e;
    }

    @CacheRemoveAll(afterInvocation = false)
    void clearFirst(int key, Exception e) throws Exception {
      throw e;
    }

    @CacheRemoveAll(evictFor = IOException.class, noEvictFor = FileNotFoundException.class)
    void clearBoth(int key, Exception e) throws Exception {
      throw e;
    }
  }

  interface Call {
    void fail(Failing bean, int key, Exception e) throws Exception;
  }

  @BeforeEach
  void startBean() {
    bean = start(Failing.class);
  }

  static Stream<Arguments> reads() {
    return Stream.of(
        row("no exception cache", Failing::read),
        row("no lists", Failing::readAll, IO, NOT_FOUND, OTHER),
        row("cachedExceptions", Failing::readListed, IO, NOT_FOUND),
        row("nonCachedExceptions", Failing::readUnlisted, OTHER),
        row("both lists", Failing::readBoth, IO),
        row("skipGet", Failing::refresh));
  }

  @ParameterizedTest
  @MethodSource("reads")
  void matchingExceptionIsThrownAgainFromTheCache(Call call, List<Exception> cached) {
    var fresh = new ArithmeticException();
    for (Exception first : ALL) {
      int key = ALL.indexOf(first);
      assertThatThrownBy(() -> call.fail(bean, key, first)).isSameAs(first);
      assertThatThrownBy(() -> call.fail(bean, key, fresh))
          .hasSameClassAs(cached.contains(first) ? first : fresh);
    }
  }

  static Stream<Arguments> changes() {
    return Stream.of(
        row("put", (b, key, e) -> b.put(key, "new", e)),
        row("put first", (b, key, e) -> b.putFirst(key, "new", e), IO, NOT_FOUND, OTHER),
        row("put, both lists", (b, key, e) -> b.putBoth(key, "new", e), IO),
        row("remove", Failing::remove),
        row("remove first", Failing::removeFirst, IO, NOT_FOUND, OTHER),
        row("remove, evictFor", Failing::removeListed, IO, NOT_FOUND),
        row("remove, noEvictFor", Failing::removeUnlisted, OTHER),
        row("removeAll", Failing::clear),
        row("removeAll first", Failing::clearFirst, IO, NOT_FOUND, OTHER),
        row("removeAll, both lists", Failing::clearBoth, IO));
  }

  @ParameterizedTest
  @MethodSource("changes")
  void onlyMatchingExceptionChangesTheCache(Call call, List<Exception> changing) throws Exception {
    for (Exception thrown : ALL) {
      bean.put(1, "old", null);
      assertThatThrownBy(() -> call.fail(bean, 1, thrown)).isSameAs(thrown);
      boolean kept = cache("values").iterator().hasNext() && bean.read(1, OTHER).equals("old");
      assertThat(kept).as("old value after %s", thrown).isEqualTo(!changing.contains(thrown));
    }
  }

  @Test
  void skipGetStillCachesItsException() {
    assertThatThrownBy(() -> bean.refresh(1, IO)).isSameAs(IO);
    assertThatThrownBy(() -> bean.readAll(1, OTHER)).hasSameClassAs(IO);
  }

  @Test
  void exceptionThatCannotBeCopiedIsKeptByReference() {
    var uncopyable = new Uncopyable();

    assertThatThrownBy(() -> bean.readAll(1, uncopyable)).isSameAs(uncopyable);
    assertThatThrownBy(() -> bean.readAll(1, OTHER)).isSameAs(uncopyable);
  }

  @Test
  void failedWriterOfTheExceptionCacheDoesNotHideTheException() {
    var source =
        new RecordingSource<Object, Object>(key -> null) {
          @Override
          public void write(Cache.Entry<?, ?> entry) {
            throw new IllegalStateException();
          }
        };
    manager()
        .createCache("failures", source.behind(MayflyConfiguration.of(Object.class, Object.class)));
    var failure = new IOException();

    Throwable thrown = catchThrowable(() -> bean.refresh(1, failure));

    assertThat(thrown).isSameAs(failure);
    assertThat(thrown.getSuppressed()).singleElement().isInstanceOf(CacheWriterException.class);
  }

  static final class Uncopyable extends Exception {
    private static final long serialVersionUID = 1;

    final Object owner = Thread.currentThread();
  }

  private static Arguments row(String name, Call call, Exception... matching) {
    return arguments(Named.of(name, call), List.of(matching));
  }
}
