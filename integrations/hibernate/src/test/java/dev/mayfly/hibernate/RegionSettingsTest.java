package dev.mayfly.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.MayflyConfiguration.StoreType;
import dev.mayfly.testing.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.configuration.MutableConfiguration;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class RegionSettingsTest {
  private static final String TIMESTAMPS = "default-update-timestamps-region";

  @TempDir Path directory;

  @Test
  void regionsInheritBoundsAndExpiryButNoRefreshOrSnapshot() {
    try (Shop shop =
        new Shop(
            Shop.newDatabase(),
            "snapshot-directory=" + directory,
            "defaults.snapshot=true",
            "defaults.max-entries=10",
            "defaults.expire-after-create=1h",
            "defaults.refresh-after-write=1m")) {
      shop.setPrice(shop.addBook(), 2);

      MayflyCache<Object, Object> books = MayflyCache.of(shop.manager.getCache("books"));
      assertThat(books.ttl(books.iterator().next().getKey())).isBetween(3000L, 3600L);
      assertThat(settings(shop, "books").getMaxEntries()).hasValue(10);
      assertThat(settings(shop, "books").getRefreshAfterWrite()).isEmpty();
      assertThat(settings(shop, "books").isSnapshotEnabled()).isFalse();
      assertThat(settings(shop, TIMESTAMPS).getMaxEntries()).isEmpty();
      assertThat(MayflyCache.of(shop.manager.getCache(TIMESTAMPS)).ttl("Book"))
          .isEqualTo(MayflyCache.NO_DEADLINE);
    }
  }

  @Test
  void oneRegionOnRedisTakesTheTimestampsThereAndInheritsNoNearCache() {
    try (RedisServer server = RedisServer.start();
        Shop shop =
            new Shop(
                Shop.newDatabase(),
                "redis.uri=" + server.uri(),
                "defaults.near-cache.max-entries=10",
                "caches.books.store=redis")) {
      long id = shop.addBook();

      assertThat(settings(shop, TIMESTAMPS).getStore()).isEqualTo(StoreType.REDIS);
      assertThat(settings(shop, "books").getNearCacheMaxEntries()).isEmpty();
      assertThat(shop.statementsFor(() -> shop.tags(id))).isEqualTo(1);
      assertThat(shop.statementsFor(() -> shop.tags(id))).isZero();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "caches.tags.refresh-after-write=1m, refresh-after-write = none",
    "caches.tags.snapshot=true, snapshot = false",
    "caches." + TIMESTAMPS + ".store=heap, store = redis",
    "caches." + TIMESTAMPS + ".near-cache.max-entries=10, near-cache.max-entries = none",
  })
  void settingThatWouldServeStaleDataStopsTheStart(String setting, String wayOut) {
    try (RedisServer server = RedisServer.start()) {
      assertThatThrownBy(
              () ->
                  new Shop(
                      Shop.newDatabase(),
                      "redis.uri=" + server.uri(),
                      "snapshot-directory=" + directory,
                      "caches.books.store=redis",
                      setting))
          .hasStackTraceContaining(wayOut);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "near-cache.max-entries=10, near-cache.max-entries = none",
    "on-outage=bypass, on-outage = fail",
  })
  void regionThatTheApplicationCreatedMayChooseButNotInheritAStaleSetting(
      String setting, String wayOut) {
    try (RedisServer server = RedisServer.start()) {
      assertThatThrownBy(() -> shopThatCreatesItsRegion(server, "defaults." + setting))
          .hasStackTraceContaining("Leave creating it to Hibernate, or set " + wayOut);

      try (Shop shop = shopThatCreatesItsRegion(server, "caches.books." + setting)) {
        long id = shop.addBook();
        assertThat(shop.statementsFor(() -> shop.price(id))).isZero();
      }
    }
  }

  private static Shop shopThatCreatesItsRegion(RedisServer server, String setting) {
    CacheManager manager =
        Shop.manager(
            "redis.uri=" + server.uri(), "redis.timeout=30s", "defaults.store=redis", setting);
    manager.createCache("books", new MutableConfiguration<>());
    return new Shop(Shop.newDatabase(), manager, "mayfly");
  }

  @Test
  void fullRegionThatMayNotEvictFailsNothing() {
    try (Shop shop =
        new Shop(Shop.newDatabase(), "caches.books.max-entries=1", "caches.books.eviction=none")) {
      shop.addBook();
      long id = shop.addBook();

      shop.setPrice(id, 2);

      assertThat(shop.price(id)).isEqualTo(2);
    }
  }

  @Test
  void hibernateClosesTheManagerThatItOpenedFromAFile() throws IOException {
    Path file =
        Files.writeString(directory.resolve("caches.conf"), "mayfly.defaults.max-entries=7");
    SessionFactory sessions =
        Shop.build(
            Shop.newDatabase(),
            Map.of(
                MayflyRegionFactory.MANAGER_URI,
                file.toUri().toString(),
                "hibernate.cache.region_prefix",
                "shop"));
    CacheManager manager = Caching.getCachingProvider().getCacheManager(file.toUri(), null);
    assertThat(manager.getCacheNames()).contains("shop.books", "shop." + TIMESTAMPS);

    sessions.close();

    assertThat(manager.isClosed()).isTrue();
  }

  @Test
  void hibernateLeavesAGivenManagerOpen() {
    try (Shop shop = new Shop(Shop.newDatabase())) {
      shop.sessions.close();

      assertThat(shop.manager.isClosed()).isFalse();
    }
  }

  @SuppressWarnings("unchecked")
  private static MayflyConfiguration<Object, Object> settings(Shop shop, String cache) {
    return shop.manager.getCache(cache).getConfiguration(MayflyConfiguration.class);
  }
}
