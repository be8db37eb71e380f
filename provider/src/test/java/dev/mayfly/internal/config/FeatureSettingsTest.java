package dev.mayfly.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.MayflyConfiguration.CodecType;
import dev.mayfly.MayflyConfiguration.OnOutage;
import dev.mayfly.MayflyConfiguration.RefreshBy;
import dev.mayfly.ValueCodec;
import java.net.PasswordAuthentication;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Refresh, jitter, nulls, outages, codecs, snapshots and broadcast, as settings. */
public class FeatureSettingsTest extends SettingsFixture {
  public static class Utf8 implements ValueCodec<String> {
    @Override
    public byte[] encode(String value) {
      return value.getBytes(UTF_8);
    }

    @Override
    public String decode(byte[] bytes) {
      return new String(bytes, UTF_8);
    }
  }

  public static class Token implements Supplier<PasswordAuthentication> {
    @Override
    public PasswordAuthentication get() {
      return new PasswordAuthentication("shop", "token".toCharArray());
    }
  }

  /** Loads for a manager that has all that any setting needs. */
  private Settings equipped(String body) {
    var file = write("shop.conf", "mayfly { " + body + "\n}");
    var means = properties("mayfly.redis.uri", "u", "mayfly.snapshot-directory", "saved");
    return Settings.load(file, LOADER, means, /* hasRedisModule= */ () -> true);
  }

  static Stream<Arguments> settings() {
    return Stream.of(
        Arguments.of("refresh-after-write = 8m", OPEN.withRefreshAfterWrite(ofMinutes(8))),
        Arguments.of("refresh-after-write = 80%", OPEN.withRefreshAfterFraction(0.8)),
        Arguments.of("refresh-by = background", OPEN.withRefreshBy(RefreshBy.BACKGROUND)),
        Arguments.of("jitter = 12.5 %", OPEN.withJitter(0.125)),
        Arguments.of("jitter = 50%", OPEN.withJitter(0.5)),
        Arguments.of("cache-nulls = false", OPEN.withCacheNulls(false)),
        Arguments.of("cache-nulls = 30s", OPEN.withCacheNulls(ofSeconds(30))),
        Arguments.of("on-outage = Bypass", OPEN.withOnOutage(OnOutage.BYPASS)),
        Arguments.of("codec = json", OPEN.withCodec(CodecType.JSON)),
        Arguments.of("snapshot = true", OPEN.withSnapshot(true)),
        Arguments.of("broadcast = true", OPEN.withBroadcast(true)));
  }

  @ParameterizedTest
  @MethodSource("settings")
  void settingMeansWhatItsWithMethodDoes(String setting, MayflyConfiguration<?, ?> inCode) {
    assertThat(cache(equipped("defaults { " + setting + " }"), "a"))
        .isEqualTo(inCode)
        .isNotEqualTo(OPEN);
  }

  @ParameterizedTest
  @CsvSource({
    "refresh-after-write, 80%, none",
    "jitter, 10%, 0",
    "jitter, 10%, none",
    "cache-nulls, 30s, true",
    "on-outage, fail, none",
    "codec, java, binary",
    "snapshot, true, false",
    "broadcast, true, false"
  })
  void cacheCanLiftWhatItInherits(String name, String inherited, String lifted) {
    Settings settings =
        equipped("defaults.%s = %s, caches.a.%s = %s".formatted(name, inherited, name, lifted));

    assertThat(cache(settings, "a")).isEqualTo(OPEN).isNotEqualTo(cache(settings, "b"));
  }

  @Test
  void cacheHasEitherABuiltInCodecOrItsOwn() {
    var own = cache(given("mayfly.defaults.codec", Utf8.class), "a");

    assertThat(own.getValueCodec()).containsInstanceOf(Utf8.class);
    assertThat(own.getCodecType()).isEmpty();
    assertThat(OPEN.getValueCodec()).isEmpty();
    assertThat(OPEN.getCodecType()).hasValue(CodecType.BINARY);
  }

  @ParameterizedTest
  @ValueSource(doubles = {-0.1, 1, 10, Double.NaN})
  void fractionOutOfRangeIsRefusedInCode(double fraction) {
    assertThatIllegalArgumentException().isThrownBy(() -> OPEN.withJitter(fraction));
    assertThatIllegalArgumentException().isThrownBy(() -> OPEN.withRefreshAfterFraction(fraction));
  }

  @Test
  void durationThatIsNotPositiveIsRefusedInCode() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> OPEN.withRefreshAfterWrite(Duration.ZERO));
    assertThatIllegalArgumentException().isThrownBy(() -> OPEN.withCacheNulls(ofSeconds(-1)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          caches.a { expire-after-write = 5m, refresh-after-write = 5m }   | would never refresh
          defaults { expire-after-create = 5m, refresh-after-write = 6m }  | would never refresh
          caches.a { snapshot = true, broadcast = true }                   | has both
          defaults { snapshot = true, broadcast = true }                   | has both
          caches.a { store = redis, snapshot = true }                      | Set snapshot = false
          caches.a { store = redis, broadcast = true }                     | Set broadcast = false
          """)
  void contradictionStopsTheManager(String body, String advice) {
    assertRefused(() -> equipped(body))
        .withMessageContaining("shop.conf:1")
        .withMessageContaining(advice);
  }

  @ParameterizedTest
  @CsvSource({
    "defaults.snapshot, mayfly.snapshot-directory",
    "caches.a.snapshot, mayfly.snapshot-directory",
    "defaults.broadcast, mayfly-redis and the setting mayfly.redis.uri",
    "caches.a*.broadcast, mayfly-redis and the setting mayfly.redis.uri"
  })
  void settingWithoutItsMeansStopsTheManager(String setting, String advice) {
    assertRefused(() -> given("mayfly." + setting, true)).withMessageContaining(advice);
  }

  @Test
  void codeMeetsTheSameRules() {
    var late = OPEN.withExpireAfterWrite(ofMinutes(1)).withRefreshAfterWrite(ofMinutes(2));

    assertRefused(() -> given().resolve("a", late))
        .withMessageContaining("Cache 'a' would never refresh")
        .withMessageContaining("expire-after-write (set in code)");
    assertRefused(() -> given().resolve("a", OPEN.withSnapshot(true)))
        .withMessageContaining("snapshot-directory");
    assertRefused(() -> given().resolve("a", OPEN.withBroadcast(true)))
        .withMessageContaining("mayfly-redis");
  }

  @Test
  void inheritedRefreshSkipsACacheWithAShorterLifetime() {
    Settings settings =
        equipped("defaults.refresh-after-write = 8m, caches.short.expire-after-write = 1m");

    assertThat(cache(settings, "short").getRefreshAfterWrite()).isEmpty();
    assertThat(cache(settings, "other").getRefreshAfterWrite()).hasValue(ofMinutes(8));
  }

  @Test
  void ownRefreshMustFitAnInheritedLifetime() {
    Settings settings =
        equipped("defaults.expire-after-write = 1m, caches.a.refresh-after-write = 8m");

    assertRefused(() -> cache(settings, "a")).withMessageContaining("would never refresh");
    assertThat(settings.resolve("a", OPEN.withoutExpiry()).getRefreshAfterWrite()).isPresent();
  }

  @Test
  void refreshMayOutlastALifetimeThatReadsExtend() {
    Settings settings = equipped("caches.a { expire-after-access = 1m, refresh-after-write = 8m }");

    assertThat(cache(settings, "a").getRefreshAfterWrite()).hasValue(ofMinutes(8));
  }

  @ParameterizedTest
  @ValueSource(strings = {"shared", "onRedis", "default-update-timestamps-region"})
  void inheritedSnapshotSkipsACacheThatCannotHaveOne(String name) {
    Settings settings =
        equipped(
            "defaults.snapshot = true, caches { shared.broadcast = true, onRedis.store = redis }");

    assertThat(cache(settings, name).isSnapshotEnabled()).isFalse();
    assertThat(cache(settings, "other").isSnapshotEnabled()).isTrue();
  }

  @Test
  void inheritedBroadcastGivesWayToRedisButNotToASnapshot() {
    Settings settings =
        equipped(
            "defaults.broadcast = true, caches { saved.snapshot = true, onRedis.store = redis }");

    assertThat(cache(settings, "onRedis").isBroadcastEnabled()).isFalse();
    assertRefused(() -> cache(settings, "saved")).withMessageContaining("has both");
  }

  @Test
  void hibernatesTimestampsCannotBeBroadcast() {
    Settings settings = equipped("defaults.broadcast = true");

    assertRefused(() -> cache(settings, "default-update-timestamps-region"))
        .withMessageContaining("turn the query cache off");
  }

  @Test
  void boundInBytesInheritsNoWeigher() {
    assertThat(OPEN.withMaxWeight(5, (key, value) -> 1).withMaxWeight(9).getWeigher()).isEmpty();
  }

  @Test
  void snapshotDirectoryIsAbsolute() {
    assertThat(equipped("").snapshotDirectory()).hasValue(Path.of("saved").toAbsolutePath());
  }

  @Test
  void credentialsAreAClassOrAnObject() {
    Token token = new Token();

    assertThat(redisWith("mayfly.redis.credentials", token).credentials()).hasValue(token);
    assertThat(redisWith("mayfly.redis.credentials", Token.class.getName()).credentials())
        .containsInstanceOf(Token.class);
  }

  @Test
  void sslContextIsAnObject() throws Exception {
    SSLContext context = SSLContext.getInstance("TLS");

    assertThat(redisWith("mayfly.redis.ssl-context", context).sslContext()).hasValue(context);
  }

  private RedisSettings redisWith(String key, Object value) {
    return given("mayfly.redis.uri", "u", key, value).redis().orElseThrow();
  }
}
