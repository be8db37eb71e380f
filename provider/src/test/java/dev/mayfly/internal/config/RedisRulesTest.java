package dev.mayfly.internal.config;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.MayflyConfiguration.StoreType;
import javax.cache.configuration.MutableConfiguration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedisRulesTest extends SettingsFixture {
  private static final MayflyConfiguration<Object, Object> ON_REDIS =
      OPEN.withStore(StoreType.REDIS);

  private final MutableConfiguration<Object, Object> byReference =
      new MutableConfiguration<>().setStoreByValue(false);

  private Settings withServer(String body) {
    var file = write("shop.conf", "mayfly { redis.uri = unused, " + body + " }");
    return Settings.load(file, LOADER, properties(), /* hasRedisModule= */ () -> true);
  }

  @Test
  void byReferenceCacheStaysOnTheHeapUnderTheDefaultAndSaysSoOnce() {
    Settings settings =
        withServer("defaults { store = redis, max-entries = 5, near-cache.max-entries = 9 }");

    var log =
        logOf(
            () -> {
              assertThat(settings.resolve("a", byReference))
                  .isEqualTo(
                      OPEN.withStoreByValue(false).withStore(StoreType.HEAP).withMaxEntries(5));
              settings.resolve("a", byReference);
              assertThat(cache(settings, "b")).isEqualTo(ON_REDIS.withNearCacheMaxEntries(9));
            });

    assertThat(log).singleElement().asString().contains("Cache 'a'", "stays on this JVM's heap");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "\"a*\""})
  void byReferenceCacheCannotBeNamedForRedis(String section) {
    Settings settings = withServer("caches." + section + ".store = redis");

    assertRefused(() -> settings.resolve("a", byReference))
        .withMessageContainingAll("Cache 'a'", "shop.conf:1", "store-by-value (set in code)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"defaults", "caches.a", "caches.\"a*\""})
  void redisWithoutAUriFailsWhenTheManagerOpens(String section) {
    assertRefused(() -> hocon(section + ".store = redis"))
        .withMessageContainingAll("shop.conf:1", "mayfly.redis.uri");
  }

  @Test
  void redisWithoutItsModuleFailsWhenTheManagerOpens() {
    assertRefused(() -> hocon("redis.uri = unused, caches.a.store = redis"))
        .withMessageContainingAll("Cache 'a'", "shop.conf:1", "dev.mayfly:mayfly-redis")
        .withMessageNotContaining("mayfly.redis.uri");
  }

  @Test
  void redisInCodeNeedsAUriToo() {
    assertRefused(() -> given().resolve("a", ON_REDIS))
        .withMessageContainingAll("Cache 'a'", "mayfly.redis.uri");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"max-entries = 5", "max-weight = 5", "eviction = none", "store-by-value = false"})
  void heapOnlySettingIsAMistakeBesideRedisAndLeftOutWhenInherited(String setting) {
    String name = setting.substring(0, setting.indexOf(' '));

    assertRefused(() -> withServer("caches.a { store = redis\n" + setting + " }"))
        .withMessageContainingAll("Cache 'a'", "cannot honour mayfly.caches.a." + name, "conf:2");
    assertRefused(() -> withServer("caches.\"a*\" { store = redis, " + setting + " }"))
        .withMessageContaining("cannot honour");
    for (String inherited :
        new String[] {
          "defaults { %s }, caches.a.store = redis",
          "defaults { %s, store = redis }",
          "caches.\"*\" { %s }, caches.a.store = redis"
        }) {
      assertThat(cache(withServer(inherited.formatted(setting)), "a")).isEqualTo(ON_REDIS);
    }
  }

  @Test
  void boundOfTheCodeIsRefusedUntilTheFileLiftsIt() {
    var code = OPEN.withMaxEntries(5).withExpireAfterWrite(ofMinutes(1));
    Settings settings = withServer("defaults.store = redis, caches.lifted.max-entries = none");

    assertRefused(() -> settings.resolve("a", code))
        .withMessageContainingAll("max-entries (set in code)", "max-entries = none");
    assertThat(settings.resolve("lifted", code))
        .isEqualTo(ON_REDIS.withExpireAfterWrite(ofMinutes(1)));
  }

  @Test
  void codeCanKeepACacheOnTheHeap() {
    var code = OPEN.withStore(StoreType.HEAP).withMaxEntries(5);

    assertThat(withServer("defaults.store = redis").resolve("a", code)).isEqualTo(code);
  }

  @Test
  void nearCacheWithoutAStoreIsAMistakeButIdleOnAChosenHeap() {
    String near = "caches.a.near-cache.max-entries = 5";

    assertRefused(() -> cache(hocon(near), "a")).withMessageContaining("is not on Redis");
    assertThat(cache(hocon(near + ", defaults.store = heap"), "a").getNearCacheMaxEntries())
        .isEmpty();
  }

  @Test
  void updateTimestampsGoToRedisWithoutExpiryOrANearCache() {
    Settings settings =
        withServer(
            "defaults { store = redis, near-cache.max-entries = 5, expire-after-write = 1m }");

    assertThat(cache(settings, "default-update-timestamps-region"))
        .isEqualTo(ON_REDIS.withoutExpiry().withoutNearCache());
  }
}
