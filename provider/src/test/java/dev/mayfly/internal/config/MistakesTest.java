package dev.mayfly.internal.config;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MistakesTest extends SettingsFixture {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          defaults.max-entires             | 5         | Did you mean 'max-entries'?
          defaults.maxEntries              | 5         | Did you mean 'max-entries'?
          defaults.expireAfterAccess       | 5m        | Did you mean 'expire-after-access'?
          caches.com.shop.A.statistic      | true      | Did you mean 'statistics'?
          caches.a.near-cach.max-entries   | 5         | Did you mean 'near-cache.max-entries'?
          caches.a.near-cache              | 5         | Did you mean 'near-cache.max-entries'?
          caches.a.listeners.0.sync        | true      | Did you mean 'synchronous'?
          caches.a.listeners.0.synchronous | true      | without a 'class'
          cache.a.max-entries              | 5         | Did you mean 'caches'?
          default.max-entries              | 5         | Did you mean 'defaults'?
          claim-timout                     | 5s        | Did you mean 'claim-timeout'?
          redis.url                        | x         | Did you mean 'redis.uri'?
          caches.a.ttl                     | 5m        | Did you mean 'expire-after-write'?
          defaults.time-to-live            | 5m        | Did you mean 'expire-after-write'?
          defaults.timeToIdle              | 5m        | Did you mean 'expire-after-access'?
          defaults.maximumSize             | 5         | Did you mean 'max-entries'?
          redis.host                       | x         | Did you mean 'redis.uri'?
          defaults.weakKeys                | true      | is not a setting. The names here are
          ttl                              | 5m        | Write it as mayfly.defaults.expire-after-write
          defaults.jitter                  | 51%       | from 0% to 50%
          defaults.jitter                  | -1%       | from 0% to 50%
          defaults.jitter                  | 0.1       | from 0% to 50%
          defaults.refresh-after-write     | 100%      | below 100%
          defaults.refresh-after-write     | 80        | with a unit
          defaults.refresh-by              | me        | caller or background
          defaults.on-outage               | ignore    | fail or bypass
          defaults.cache-nulls             | none      | or a lifetime for nulls
          defaults.codec                   | kryo      | binary, json, java
          defaults.codec                   | java.lang.String | implements dev.mayfly.ValueCodec
          redis.credentials                | java.lang.String | implements java.util.function.Supplier
          redis.ssl-context                | x         | javax.net.ssl.SSLContext
          max-entries                      | 5         | Write it as mayfly.defaults.max-entries
          defaults.hz                      | 5         | Write it as mayfly.hz
          caches.max-entries               | 5         | needs both a cache and a setting
          defaults                         | 5         | is a section
          defaults.max-entries             | -5        | is '-5', but must be a positive whole number
          defaults.max-entries             | 0         | positive whole number
          defaults.max-entries             | 1.000     | positive whole number
          defaults.max-entries             | 10MB      | positive whole number
          defaults.max-entries.0           | 5         | takes one value
          defaults.max-weight              | -1        | positive
          defaults.max-weight              | -1MB      | positive
          defaults.max-weight              | 5 minutes | the units are B, kB
          defaults.max-weight              | 9000EiB   | the units are B, kB
          defaults.expire-after-write      | 600       | with a unit
          defaults.expire-after-write      | 10 mins   | the units are ms, s, m, h and d
          defaults.expire-after-write      | 10MB      | the units are ms, s, m, h and d
          defaults.expire-after-write      | 0s        | must be positive
          defaults.expire-after-write      | -1s       | must be positive
          defaults.statistics              | maybe     | true or false
          defaults.eviction                | lru       | auto or none
          defaults.store                   | disk      | heap or redis
          defaults.loader                  | no.Such   | is 'no.Such', but must be a class
          defaults.key-type                | String    | its full name
          defaults.weigher                 | java.lang.String | implements java.util.function.ToIntBiFunction
          defaults.expiry-policy           | javax.cache.expiry.CreatedExpiryPolicy | takes no arguments
          redis.key-codec                  | no.Such   | must be a class
          redis.max-value-size             | 1GiB      | at most 512MiB
          redis.timeout                    | 5us       | at least 1ms
          hz                               | 1001      | from 0 to 1000
          hz                               | -1        | from 0 to 1000
          hz                               | null      | is 'null'
          redis.namespace                  | null      | has no value
          clock                            | fast      | exact or cached
          time-source                      | x         | java.time.InstantSource
          """)
  void mistakeIsReportedWithItsPlaceAndTheWayOut(String setting, String value, String advice) {
    String key = "mayfly." + setting;
    String text = "# first line\n\n" + key + " = " + value + "\n";

    assertRefused(() -> file("shop.conf", text))
        .withMessageContainingAll("shop.conf:3: " + key + " ", advice);
    assertRefused(() -> file("shop.properties", text))
        .withMessageContainingAll("shop.properties:3: " + key + " ", advice);
    assertRefused(() -> given(key, value))
        .withMessageContainingAll("The manager's properties: " + key + " ", advice);
  }

  @ParameterizedTest
  @CsvSource({
    "expire-after-write = 1m, expire-after-access = 1m",
    "expire-after-create = 1m, expiry-policy = javax.cache.expiry.EternalExpiryPolicy",
    "max-weight = 5, max-entries = 5",
    "max-entries = 5, max-weight = 5"
  })
  void conflictNamesBothLines(String first, String second) {
    assertRefused(() -> hocon("caches.a {\n" + first + "\n" + second + "}"))
        .withMessageContainingAll("shop.conf:3: ", "conflicts with", "shop.conf:2)");
  }

  @Test
  void settingGivenUnderBothSpellingsOfANameIsRefused() {
    assertRefused(() -> hocon("caches { a.b.max-entries = 1\n \"a.b\".max-entries = 2 }"))
        .withMessageContainingAll("shop.conf:2", "is also set as", "shop.conf:1");
  }

  @Test
  void settingWithoutAValueDoesNotPassForACache() {
    assertRefused(() -> given("mayfly.caches.a.max-entries", "")).withMessageContaining("is empty");
    assertRefused(() -> given("mayfly.caches.a.max-entrys", ""))
        .withMessageContaining("'max-entries'");
  }

  @Test
  void cachedClockNeedsTheSampler() {
    assertRefused(() -> hocon("hz = 0\n clock = cached"))
        .withMessageContainingAll("shop.conf:2: mayfly.clock", "mayfly.hz", "shop.conf:1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "hz = 5",
        "caffeine.jcache.default.monitoring.statistics = true",
        "mayfly.hz = 5, mayfyl.clock = exact",
        "mayfly.hz = 5, caches.a.max-entries = 5"
      })
  void settingOutsideTheRootIsNotIgnored(String text) {
    assertRefused(() -> file("shop.conf", text))
        .withMessageContainingAll("shop.conf:1", "would be ignored");
  }

  @Test
  void syntaxErrorNamesItsLine() {
    assertRefused(() -> hocon("\n caches { com.* { } }"))
        .withMessageContainingAll(
            "shop.conf:2", "not valid HOCON", "double quotes", "The parser says");
    assertRefused(() -> file("shop.json", "{\n mayfly: {} }"))
        .withMessageContainingAll("shop.json:2", "not valid JSON");
    assertRefused(() -> file("shop.properties", "a=\\\n b\nmayfly.hz=\\u12"))
        .withMessageContaining("shop.properties:3");
    assertRefused(() -> hocon("\n hz = ${NO_SUCH_VARIABLE}"))
        .withMessageContainingAll("shop.conf:2", "NO_SUCH_VARIABLE");
  }

  @Test
  void unescapedColonInAPropertiesFileIsExplained() {
    assertRefused(() -> file("shop.properties", "mayfly.caches.books:by-isbn.max-entries=5"))
        .withMessageContaining("backslash before a colon");
  }

  @Test
  void fileInAnotherEncodingIsRefused() throws Exception {
    var file = Files.writeString(folder.resolve("shop.conf"), "mayfly.hz = 5", UTF_16);

    assertRefused(() -> load(file.toUri())).withMessageContainingAll("shop.conf", "UTF-8");
  }

  @Test
  void objectThatIsNoTextIsRefusedByItsType() {
    assertRefused(() -> given("mayfly.defaults.weigher", new Object()))
        .withMessageContaining("mayfly.defaults.weigher is a java.lang.Object");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "redis.uri = redis://:hunter2@localhost",
        "redis.uri = \"redis://:hunter2@localhost",
        "redis.uri \"redis://:hunter2@localhost\"",
        "redis.uri \"redis://:hunter2@localhost\" {a = 1}",
        "redis.uri = \"redis://:hunter2@localhost\" {}",
        "redis.uri = [\"redis://:hunter2@localhost\"]",
        "redis.uri = \"redis://:hunter2@localhost\", hz = ${mayfly.redis.uri} []",
        "redis.uri = \"redis://:hunter2@localhost\", hz = ${mayfly.redis.uri}",
        "redis.uri = \"redis://:hunter2@\"${NO_SUCH_VARIABLE}",
        "redis.url = \"redis://:hunter2@localhost\"",
        "redis = \"redis://:hunter2@localhost\"",
        "defaults.store = \"redis://:hunter2@localhost\"",
        "defaults.loader = \"redis://:hunter2@localhost\""
      })
  void passwordReachesNoMessage(String text) {
    assertRefused(() -> hocon(text))
        .withMessageContaining("shop.conf")
        .withMessageNotContaining("hunter2")
        .withNoCause();
  }

  @Test
  void redisSettingsHideTheirUri() {
    Settings settings = given("mayfly.redis.uri", "redis://:hunter2@localhost");

    assertThat(settings.redis().toString()).contains("namespace=default").doesNotContain("hunter2");
  }
}
