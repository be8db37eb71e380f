package dev.mayfly.internal.config;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyConfiguration;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.expiry.CreatedExpiryPolicy;
import javax.cache.expiry.Duration;
import javax.cache.expiry.EternalExpiryPolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PrecedenceTest extends SettingsFixture {
  @Test
  void eachSourceOverridesTheWeakerOnes() throws Exception {
    write(
        "classes/mayfly.conf",
        "mayfly.caches { a.max-entries = 1, b.max-entries = 1, c.max-entries = 1 }\n"
            + "mayfly.caches.d { max-entries = 1, statistics = true }");
    URI file =
        write(
            "shop.conf",
            "mayfly.caches { b.max-entries = 2, c.max-entries = 2, d.max-entries = 2 }");
    var properties =
        properties("mayfly.caches.c.max-entries", "3", "mayfly.caches.d.max-entries", "3");
    System.setProperty("mayfly.caches.d.max-entries", "4");
    try (var loader = new URLClassLoader(new URL[] {folder.resolve("classes").toUri().toURL()})) {
      Settings settings = load(file, loader, properties);

      assertThat(cache(settings, "a")).isEqualTo(OPEN.withMaxEntries(1));
      assertThat(cache(settings, "b")).isEqualTo(OPEN.withMaxEntries(2));
      assertThat(cache(settings, "c")).isEqualTo(OPEN.withMaxEntries(3));
      assertThat(cache(settings, "d")).isEqualTo(OPEN.withMaxEntries(4).withStatistics(true));
    } finally {
      System.clearProperty("mayfly.caches.d.max-entries");
    }
  }

  @Test
  void strongerSourceReplacesAGroupInsteadOfConflictingWithIt() {
    URI file = write("shop.conf", "mayfly.defaults { expire-after-write = 1m, max-weight = 5 }");
    var properties =
        properties("mayfly.defaults.expire-after-access", "1h", "mayfly.defaults.max-entries", "9");

    assertThat(cache(load(file, LOADER, properties), "any"))
        .isEqualTo(OPEN.withExpireAfterAccess(ofHours(1)).withMaxEntries(9));
  }

  @Test
  void nameBeatsPatternBeatsCodeBeatsDefaults() {
    Settings settings =
        hocon(
            """
            defaults.max-entries = 1
            caches { "shop.*".max-entries = 3, "shop.orders".max-entries = 4 }""");
    var code = OPEN.withMaxEntries(2);

    assertThat(cache(settings, "other").getMaxEntries()).hasValue(1);
    assertThat(settings.resolve("other", code).getMaxEntries()).hasValue(2);
    assertThat(settings.resolve("shop.users", code).getMaxEntries()).hasValue(3);
    assertThat(settings.resolve("shop.orders", code).getMaxEntries()).hasValue(4);
  }

  @Test
  void namedCacheTakesFromThePatternWhatItLeavesOpen() {
    Settings settings = hocon("caches { \"a*\".statistics = true, ab.max-entries = 4 }");

    assertThat(cache(settings, "ab")).isEqualTo(OPEN.withMaxEntries(4).withStatistics(true));
    assertThat(settings.declaredCaches()).containsExactly("ab");
  }

  @ParameterizedTest
  @CsvSource({
    "other, 1",
    "com.x, 2",
    "comXx, 1",
    "com., 2",
    "com.shop.Order, 3",
    "com.shop.Order.lines, 4",
    "com.shop.lines, 3",
    "a.b.org, 5",
    "com.a.org, 2",
    "[a-z]+1, 6"
  })
  void mostSpecificPatternWins(String name, long expected) {
    Settings settings =
        hocon(
            """
            caches {
              "com.shop.*.lines".max-entries = 4
              "*".max-entries = 1
              "*.org".max-entries = 5
              "com.shop.*".max-entries = 3
              "com.*".max-entries = 2
              "[a-z]+*".max-entries = 6
            }""");

    assertThat(cache(settings, name).getMaxEntries()).hasValue(expected);
  }

  @Test
  void lessSpecificPatternsAddNothing() {
    Settings settings = hocon("caches { \"*\".statistics = true, \"a*\".max-entries = 4 }");

    assertThat(cache(settings, "ab")).isEqualTo(OPEN.withMaxEntries(4));
  }

  @Test
  void defaultsFillOnlyWhatTheCodeLeftAtTheDefaultOfJCache() {
    Settings settings = hocon("defaults { statistics = true, expire-after-write = 1m }");
    var policy = CreatedExpiryPolicy.factoryOf(Duration.ONE_DAY);

    var resolved =
        settings.resolve("a", new MutableConfiguration<>().setExpiryPolicyFactory(policy));

    assertThat(resolved).isEqualTo(OPEN.withStatistics(true).withExpiryPolicy(policy));
  }

  @Test
  void codeThatChoosesADefaultValueKeepsIt() {
    Settings settings =
        hocon(
            """
            defaults { statistics = true, store-by-value = false, eviction = none
                       max-entries = 5, expire-after-write = 1m }""");
    var code =
        OPEN.withStatistics(false)
            .withStoreByValue(true)
            .withEviction(true)
            .withoutBound()
            .withoutExpiry();

    assertThat(settings.resolve("a", code)).isEqualTo(code);
  }

  @Test
  void expirySettingsOverrideAsOneGroup() {
    Settings settings =
        hocon("defaults.expire-after-write = 1m, caches.a.expire-after-access = 2m");
    var code = OPEN.withLifetime((key, value) -> Lifetime.FOREVER);

    assertThat(settings.resolve("a", code)).isEqualTo(OPEN.withExpireAfterAccess(ofMinutes(2)));
    assertThat(settings.resolve("b", code)).isEqualTo(code);
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "null"})
  void noneLiftsAnInheritedBoundAndExpiry(String none) {
    Settings settings =
        hocon(
            """
            defaults { max-entries = 5, expire-after-access = 1m }
            caches.a { max-entries = %s, expire-after-write = %s }"""
                .formatted(none, none));

    var resolved = settings.resolve("a", OPEN.withMaxWeight(5, (key, value) -> 1));

    assertThat(resolved).isEqualTo(OPEN.withoutBound().withoutExpiry());
  }

  @Test
  void noneDoesNotConflictWithAValueBesideIt() {
    Settings settings =
        hocon(
            """
            caches.a { expire-after-create = none, expire-after-access = 1m
                       expire-after-write = none }""");

    assertThat(cache(settings, "a")).isEqualTo(OPEN.withExpireAfterAccess(ofMinutes(1)));
  }

  @Test
  void fileSetsTheLimitForTheWeigherOfTheCode() {
    var code = OPEN.withMaxWeight(5, (key, value) -> 1);
    Settings settings = hocon("caches.a.max-weight = 2KiB");

    assertThat(settings.resolve("a", code).getMaxWeight()).hasValue(2048);
    assertThat(settings.resolve("a", code).getWeigher()).isEqualTo(code.getWeigher());
    assertThat(cache(settings, "a")).isEqualTo(OPEN.withMaxWeight(2048));
  }

  @Test
  void fileFillsInTypesButCannotChangeThoseOfTheCode() {
    Settings settings = hocon("caches.a { key-type = java.lang.String, value-type = \"byte[]\" }");

    assertThat(cache(settings, "a")).isEqualTo(MayflyConfiguration.of(String.class, byte[].class));
    assertRefused(() -> settings.resolve("a", MayflyConfiguration.of(Long.class, byte[].class)))
        .withMessageContainingAll("Cache 'a'", "java.lang.Long", "key-type", "shop.conf:1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "default-update-timestamps-region",
        "shop.default-update-timestamps-region",
        "org.hibernate.cache.spi.UpdateTimestampsCache"
      })
  void updateTimestampsAreNeverBoundedShedOrExpired(String region) {
    Settings settings =
        hocon(
            """
            defaults { max-entries = 5, statistics = true }
            caches."*" { expire-after-write = 1m, eviction = auto }""");

    var resolved = settings.resolve(region, OPEN.withLifetime((key, value) -> Lifetime.KEEP));

    assertThat(resolved)
        .isEqualTo(OPEN.withoutBound().withoutExpiry().withEviction(false).withStatistics(true));
  }

  @Test
  void updateTimestampsTakeJustWhatTheirOwnSectionSays() {
    String region = "default-update-timestamps-region";
    String defaults = "defaults { max-entries = 5, expire-after-write = 1m }, caches." + region;

    var observed = cache(hocon(defaults + ".statistics = true"), region);
    var bounded = cache(hocon(defaults + ".max-entries = 7"), region);

    assertThat(observed.getMaxEntries()).isEmpty();
    assertThat(observed.isEvictionEnabled()).isFalse();
    assertThat(bounded.getMaxEntries()).hasValue(7);
    assertThat(bounded.isEvictionEnabled()).isTrue();
    assertThat(bounded.getExpiryPolicyFactory().create()).isInstanceOf(EternalExpiryPolicy.class);
  }
}
