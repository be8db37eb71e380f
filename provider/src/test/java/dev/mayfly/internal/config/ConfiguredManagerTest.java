package dev.mayfly.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyCachingProvider;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.testing.FakeClock;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.function.BiFunction;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.configuration.CompleteConfiguration;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.spi.CachingProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Settings as a user meets them: through a manager and its caches. */
public class ConfiguredManagerTest extends SettingsFixture {
  private final CachingProvider provider = new MayflyCachingProvider();
  private final FakeClock clock = new FakeClock();

  public record Token(long validSeconds) implements Serializable {}

  public static class TokenLifetime implements BiFunction<String, Token, Lifetime> {
    @Override
    public Lifetime apply(String user, Token token) {
      return Lifetime.of(Duration.ofSeconds(token.validSeconds()));
    }
  }

  @AfterEach
  void close() {
    provider.close();
  }

  private CacheManager manager(String body) {
    URI file = write("shop.conf", "mayfly { " + body + "\n}");
    return provider.getCacheManager(file, LOADER, clock.properties());
  }

  @SuppressWarnings("unchecked") // JCache asks for a class, which cannot be generic.
  private static <K, V> MayflyConfiguration<K, V> snapshot(Cache<K, V> cache) {
    return (MayflyConfiguration<K, V>) cache.getConfiguration(CompleteConfiguration.class);
  }

  @Test
  void declaredCacheIsListedAtOnceAndOpensOnFirstUse() {
    CacheManager manager = manager("caches { a.expire-after-write = 1m, \"b*\".statistics = on }");

    assertThat(manager.getCacheNames()).containsExactly("a");
    assertThat(manager.getCache("b")).isNull();
    Cache<String, String> cache = manager.getCache("a");
    cache.put("key", "value");
    clock.advance(Duration.ofSeconds(59));
    assertThat(cache.get("key")).isEqualTo("value");
    clock.advance(Duration.ofSeconds(1));
    assertThat(cache.get("key")).isNull();
  }

  @Test
  void declaredCacheCanBeCreatedUntilItIsOpen() {
    CacheManager manager = manager("caches { a.max-entries = 5, b {} }");
    var typed = MayflyConfiguration.of(String.class, Long.class);

    assertThat(snapshot(manager.createCache("a", typed))).isEqualTo(typed.withMaxEntries(5));
    manager.getCache("b");

    assertRefused(() -> manager.createCache("a", typed)).withMessageContaining("already exists");
    assertRefused(() -> manager.createCache("b", typed)).withMessageContaining("already exists");
  }

  @Test
  void destroyingUnlistsACacheButKeepsItsSettings() {
    CacheManager manager = manager("caches { opened.max-entries = 5, unopened {} }");
    manager.getCache("opened");

    manager.destroyCache("opened");
    manager.destroyCache("unopened");

    assertThat(manager.getCacheNames()).isEmpty();
    assertThat(manager.getCache("unopened")).isNull();
    assertThat(snapshot(manager.createCache("opened", OPEN)).getMaxEntries()).hasValue(5);
  }

  @Test
  void configurationIsASnapshot() {
    CacheManager manager = manager("defaults.max-entries = 5");
    var code = new MutableConfiguration<>();
    Cache<Object, Object> cache = manager.createCache("a", code);
    var before = snapshot(cache);

    code.setStoreByValue(false);
    manager.enableStatistics("a", true);

    assertThat(before).isEqualTo(OPEN.withMaxEntries(5));
    assertThat(snapshot(cache)).isEqualTo(before.withStatistics(true));
  }

  @Test
  void lifetimeFromAFileGivesEachPutItsOwnDeadline() {
    CacheManager manager = manager("caches.a.lifetime = \"" + TokenLifetime.class.getName() + '"');
    Cache<Object, Object> cache = manager.createCache("a", new MutableConfiguration<>());

    cache.put("ann", new Token(30));
    cache.put("bob", new Token(90));

    MayflyCache<Object, Object> commands = (MayflyCache<Object, Object>) cache;
    assertThat(commands.ttl("ann")).isEqualTo(30);
    assertThat(commands.ttl("bob")).isEqualTo(90);
  }

  @Test
  void defaultsBoundEveryCacheButTheUpdateTimestamps() {
    CacheManager manager = manager("defaults.max-entries = 10");
    var orders = manager.createCache("com.shop.Order", new MutableConfiguration<>());
    var timestamps =
        manager.createCache("default-update-timestamps-region", new MutableConfiguration<>());

    for (int key = 0; key < 100; key++) {
      orders.put(key, key);
      timestamps.put(key, key);
    }

    assertThat(orders).hasSize(10);
    assertThat(timestamps).hasSize(100);
  }

  @Test
  void managerReadsItsFileFromAJar() throws IOException {
    URI uri =
        URI.create(
            "jar:" + jar(Map.of("a.json", "{\"mayfly\": {\"caches\": {\"a\": {}}}}")) + "!/a.json");

    assertThat(provider.getCacheManager(uri, LOADER).getCacheNames()).containsExactly("a");
  }

  @Test
  void managerThatFailedToOpenOpensOnceItsFileIsFixed() {
    assertRefused(() -> manager("caches.a.max-entrys = 5")).withMessageContaining("shop.conf:1");

    assertThat(manager("caches.a.max-entries = 5").getCacheNames()).containsExactly("a");
  }

  @Test
  void nextManagerSeesAChangedFileAndSystemProperty() {
    manager("caches.before {}").close();

    System.setProperty("mayfly.caches.property", "");
    try {
      assertThat(manager("caches.file {}").getCacheNames()).containsExactly("file", "property");
    } finally {
      System.clearProperty("mayfly.caches.property");
    }
  }

  @Test
  void propertiesAndCodeConfigureWithoutAFile() {
    Properties properties = new Properties();
    properties.setProperty("mayfly.defaults.max-entries", "100000");
    CacheManager manager = provider.getCacheManager(URI.create("shop"), null, properties);

    Cache<String, String> sessions =
        manager.createCache(
            "sessions",
            MayflyConfiguration.of(String.class, String.class)
                .withExpireAfterAccess(Duration.ofMinutes(30))
                .withEviction(false));

    assertThat(snapshot(sessions).getMaxEntries()).hasValue(100_000);
    assertThat(snapshot(sessions).isEvictionEnabled()).isFalse();
  }
}
