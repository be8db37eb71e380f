package dev.mayfly.internal.config;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class FormatsTest extends SettingsFixture {
  private static final String HOCON =
      """
      # Café
      mayfly {
        hz = 50
        caches {
          "com.shop.Order" { max-entries = 5, expire-after-write = 10 minutes }
          com.shop.Order.lines { eviction = none }
          bare {}
        }
      }
      """;
  private static final String PROPERTIES =
      """
      # Café \\
      mayfly.hz = 50
      mayfly.caches.com.shop.Order.max-entries=5
      mayfly.caches.com.shop.Order.expire-after-write: 10 \\
          minutes
      mayfly.caches.com.shop.Order.lines.eviction=none\s
      mayfly.caches.bare=
      server.port=8080
      """;
  private static final String JSON =
      """
      {"mayfly": {"hz": 50, "caches": {
        "com.shop.Order": {"max-entries": 5, "expire-after-write": "10m"},
        "com.shop.Order.lines": {"eviction": "none"},
        "bare": {}}}}
      """;

  static Stream<Arguments> savedFiles() {
    return Stream.of(
            List.of("shop.conf", HOCON),
            List.of("shop.properties", PROPERTIES),
            List.of("SHOP.JSON", JSON))
        .flatMap(
            file ->
                Stream.of(
                        file.get(1),
                        "\uFEFF" + file.get(1).replace("\n", "\r\n"),
                        file.get(1).replace("\n", "\r"))
                    .map(text -> Arguments.of(file.get(0), text)));
  }

  @ParameterizedTest(name = "{index}: {0}")
  @MethodSource("savedFiles")
  void everyFormatReadsTheSameHoweverItWasSaved(String name, String text) {
    Settings settings = file(name, text);

    assertThat(settings.hz()).isEqualTo(50);
    assertThat(settings.declaredCaches())
        .containsExactlyInAnyOrder("com.shop.Order", "com.shop.Order.lines", "bare");
    assertThat(cache(settings, "com.shop.Order"))
        .isEqualTo(OPEN.withMaxEntries(5).withExpireAfterWrite(ofMinutes(10)));
    assertThat(cache(settings, "com.shop.Order.lines")).isEqualTo(OPEN.withEviction(false));
  }

  @Test
  void quotesInAPropertiesFileAreNoPartOfTheValue() {
    Settings settings =
        file("a.properties", "mayfly.redis.uri=u\nmayfly.redis.namespace=\"shop\" ");

    assertThat(settings.redis().orElseThrow().namespace()).isEqualTo("shop");
  }

  @Test
  void wholeNumberMayEndInPointZeroAsGeneratedJsonHasIt() {
    assertThat(file("a.json", "{\"mayfly\": {\"hz\": 50.0}}").hz()).isEqualTo(50);
  }

  @Test
  void withoutAnySourceEverythingHasItsDefault() {
    Settings settings = given();

    assertThat(settings.hz()).isEqualTo(10);
    assertThat(settings.cachedClock()).isFalse();
    assertThat(settings.claimTimeout()).isEqualTo(ofMinutes(5));
    assertThat(settings.timeSource()).isEqualTo(InstantSource.system());
    assertThat(settings.redis()).isEmpty();
    assertThat(settings.declaredCaches()).isEmpty();
    assertThat(cache(settings, "a")).isEqualTo(OPEN);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "# nothing yet", "mayfly {}", "mayfly { caches {}, defaults {} }"})
  void fileWithoutSettingsIsFine(String text) {
    assertThat(file("shop.conf", text).declaredCaches()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "com.shop.Order, com.shop.Order",
    "books:by-isbn, books:by-isbn",
    "com.shop.Order.listeners, com.shop.Order.listeners",
    "com.shop.store, com.shop.store",
    "statistics, statistics",
    "year.2024, year.2024",
    "a..b, a..b",
    "\"a.near-cache\", a.near-cache",
    "caf\u00e9 menu, caf\u00e9 menu"
  })
  void cacheNameInAPropertyIsWhateverStandsBeforeTheSetting(String inKey, String name) {
    Settings settings = given("mayfly.caches." + inKey + ".max-entries", "5");

    assertThat(settings.declaredCaches()).containsExactly(name);
    assertThat(cache(settings, name).getMaxEntries()).hasValue(5);
  }

  @ParameterizedTest
  @ValueSource(strings = {"90s", "90 seconds", "1.5m", "90000ms", "PT1M30S", "pt90s"})
  void durationHasManySpellings(String text) {
    assertThat(given("mayfly.claim-timeout", text).claimTimeout()).isEqualTo(ofSeconds(90));
  }

  @ParameterizedTest
  @ValueSource(strings = {"99999999999d", "P99999999999D"})
  void hugeTimeoutCanStillBeCountedInNanoseconds(String text) {
    assertThat(given("mayfly.claim-timeout", text).claimTimeout().toNanos())
        .isEqualTo(Duration.ofDays(36_500).toNanos());
  }

  @Test
  void propertiesMayHoldObjectsDefaultsAndOtherKeys() {
    InstantSource clock = InstantSource.fixed(Instant.EPOCH);
    Properties properties = new Properties(properties("mayfly.clock", "CACHED", "mayfly.hz", "1"));
    properties.putAll(
        properties(
            "mayfly.hz",
            1000,
            "mayfly.time-source",
            clock,
            "mayfly.claim-timeout",
            ofSeconds(3),
            "mayfly.defaults.key-type",
            String.class,
            "mayfly.defaults.max-entries",
            "10_000",
            "hibernate.connection.datasource",
            new Object(),
            42,
            "answer"));

    Settings settings = load(NO_FILE, LOADER, properties);

    assertThat(settings.hz()).isEqualTo(1000);
    assertThat(settings.cachedClock()).isTrue();
    assertThat(settings.timeSource()).isSameAs(clock);
    assertThat(settings.claimTimeout()).isEqualTo(ofSeconds(3));
    assertThat(cache(settings, "a").getKeyType()).isEqualTo(String.class);
    assertThat(cache(settings, "a").getMaxEntries()).hasValue(10_000);
  }

  @Test
  void systemPropertyThatResemblesNoSettingBelongsToSomeoneElse() {
    try {
      System.setProperty("mayfly.home", "/opt");
      assertThat(given().hz()).isEqualTo(10);

      System.setProperty("mayfly.default.max-entries", "5");
      assertRefused(this::given).withMessageContainingAll("System properties", "'defaults'");
    } finally {
      System.clearProperty("mayfly.home");
      System.clearProperty("mayfly.default.max-entries");
    }
  }

  @Test
  void listIsBracketedIndexedOrSeparatedByCommas() {
    String uri = "mayfly.redis.uri";
    String list = "mayfly.redis.allowed-classes";

    assertThat(
            List.of(
                hocon("redis { uri = u, allowed-classes = [\"a.*\", b.C] }"),
                given(uri, "u", list, "a.*, b.C"),
                given(uri, "u", list, List.of("a.*", "b.C")),
                given(uri, "u", list + ".10", "b.C", list + ".9", "a.*")))
        .allSatisfy(
            settings ->
                assertThat(settings.redis().orElseThrow().allowedClasses())
                    .containsExactly("a.*", "b.C"));
  }

  @Test
  void redisNeedsOnlyItsUri() {
    assertThat(given("mayfly.redis.uri", "u").redis())
        .hasValue(
            new RedisSettings(
                "u",
                "default",
                ofSeconds(5),
                ofSeconds(10),
                List.of(),
                16 << 20,
                Optional.empty(),
                Optional.empty(),
                Optional.empty()));
  }

  @Test
  void everyRedisSettingIsRead() {
    Settings settings =
        hocon(
            """
            redis { uri = u, namespace = 007, timeout = 1s, lease = 2s, allowed-classes = []
                    max-value-size = 1kB, key-codec = java.lang.Object }""");

    assertThat(settings.redis())
        .hasValue(
            new RedisSettings(
                "u",
                "007",
                ofSeconds(1),
                ofSeconds(2),
                List.of(),
                1000,
                Optional.of("java.lang.Object"),
                Optional.empty(),
                Optional.empty()));
  }

  @Test
  void substitutionsAreResolved() {
    Settings settings =
        file(
            "shop.conf",
            """
            small { max-entries = 5 }
            mayfly.caches.a = ${small} { statistics = on }
            mayfly.hz = ${?MAYFLY_NO_SUCH_VARIABLE}""");

    assertThat(cache(settings, "a")).isEqualTo(OPEN.withMaxEntries(5).withStatistics(true));
    assertThat(settings.hz()).isEqualTo(10);
  }
}
