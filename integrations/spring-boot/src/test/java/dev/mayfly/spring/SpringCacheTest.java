package dev.mayfly.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyCachingProvider;
import dev.mayfly.MayflyConfiguration;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.cache.CacheManager;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.cache.Cache;

final class SpringCacheTest {
  private final CacheManager manager = new MayflyCachingProvider().getCacheManager();
  private final MayflyCache<Object, Object> books =
      new ContextManager(
              manager,
              MayflyConfiguration.of(Object.class, Object.class)
                  .withExpireAfterWrite(Duration.ofHours(1)))
          .getOrCreate("books");
  private final Cache cache = new SpringCache(books);

  @AfterEach
  void closeManager() {
    manager.close();
  }

  @Test
  void syncHitDoesNotWaitForTheKeysClaim() {
    cache.put(1, "Dune");

    String hit =
        books.invoke(
            1,
            (entry, arguments) ->
                CompletableFuture.supplyAsync(() -> cache.get(1, () -> "again"))
                    .orTimeout(1, TimeUnit.MINUTES)
                    .join());

    assertThat(hit).isEqualTo("Dune");
  }

  @Test
  void syncLoadGetsTheConfiguredLifetime() {
    cache.get(1, () -> "Dune");

    assertThat(books.ttl(1)).isPositive();
  }

  @Test
  void syncLoadCachesNull() {
    assertThat(cache.<String>get(1, () -> null)).isNull();

    assertThat(cache.get(1, () -> "again")).isNull();
  }

  @Test
  void failedSyncLoadIsWrappedOnceAndCachesNothing() {
    IOException failure = new IOException();

    assertThatThrownBy(
            () ->
                cache.get(
                    1,
                    () -> {
                      throw failure;
                    }))
        .isInstanceOf(Cache.ValueRetrievalException.class)
        .cause()
        .isSameAs(failure);
    assertThat(cache.get(1)).isNull();
  }

  @Test
  void putIfAbsentReturnsWhatWasThereEvenIfNull() {
    assertThat(cache.putIfAbsent(1, null)).isNull();

    assertThat(cache.putIfAbsent(1, "Dune").get()).isNull();
    assertThat(cache.get(1).get()).isNull();
  }

  @Test
  void evictAndInvalidateSayWhetherAnythingWent() {
    cache.put(1, "Dune");
    cache.put(2, "Emma");

    assertThat(cache.evictIfPresent(1)).isTrue();
    assertThat(cache.evictIfPresent(1)).isFalse();
    assertThat(cache.invalidate()).isTrue();
    assertThat(cache.invalidate()).isFalse();
  }
}
