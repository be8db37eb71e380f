package dev.mayfly.redis;

import static dev.mayfly.redis.Instances.COUNTS;
import static dev.mayfly.redis.Instances.UNTYPED;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.MayflyConfiguration.CodecType;
import dev.mayfly.testing.RecordingLog;
import dev.mayfly.testing.RecordingSource;
import java.io.IOException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Vector;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import javax.cache.Cache;
import javax.cache.CacheException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

final class UntrustedBytesTest {
  private static final String ALLOWED = "redis.allowed-classes=dev.mayfly.redis.*";

  @RegisterExtension static final SharedServer server = new SharedServer();
  @RegisterExtension final Instances instances = new Instances();
  @RegisterExtension final RecordingLog log = new RecordingLog();

  record Line(String product) implements Serializable {}

  record Order(List<Line> lines, Object note) implements Serializable {}

  record Witness() implements Serializable {
    static final AtomicInteger built = new AtomicInteger();

    Witness {
      built.incrementAndGet();
    }
  }

  static final class Version1 implements Serializable {
    private static final long serialVersionUID = 1L;

    @Override
    public boolean equals(Object other) {
      return other instanceof Version1;
    }

    @Override
    public int hashCode() {
      return 1;
    }
  }

  static final class Version2 implements Serializable {
    private static final long serialVersionUID = 2L;
  }

  /** Replaces the record of the only entry. */
  private static void plant(byte[] record) {
    server.admin().set(onlyKey(), record);
  }

  private static void plantSerialized(byte[] stream) {
    plant((".j:" + new String(stream, ISO_8859_1)).getBytes(ISO_8859_1));
  }

  /** Makes the only entry look as if another version had written its class. */
  private static void rename(String from, String to) {
    String renamed = new String(server.admin().get(onlyKey()), ISO_8859_1).replace(from, to);
    byte[] record = renamed.getBytes(ISO_8859_1);
    plant(renamed.startsWith(".m:") ? Forgery.reseal(record, 3) : record);
  }

  private static byte[] onlyKey() {
    return server.admin().keys("*:entry:*".getBytes(UTF_8)).iterator().next();
  }

  @ParameterizedTest
  @EnumSource
  void classThatIsNotAllowedIsNeverBuiltAndTheErrorSaysHowToAllowIt(CodecType codec) {
    instances
        .cache(server.uri(), UNTYPED.withCodec(codec), ALLOWED)
        .put("k", List.of(new Witness()));
    var cache = instances.cache(server.uri(), UNTYPED);
    int built = Witness.built.get();

    assertThatThrownBy(() -> cache.get("k"))
        .isInstanceOf(CacheException.class)
        .hasMessageContainingAll("'orders'", Witness.class.getName(), "redis.allowed-classes");
    assertThat(Witness.built).hasValue(built);
    cache.invoke("k", (entry, arguments) -> entry.exists());
    assertThat(cache.remove("k")).isTrue();
  }

  @ParameterizedTest
  @EnumSource
  void whatCouldNotBeReadBackFailsItsWrite(CodecType codec) {
    var cache = instances.cache(server.uri(), UNTYPED.withCodec(codec));
    cache.put("k", "old");

    assertThatThrownBy(() -> cache.put("k", new Line("a"))).hasMessageContaining("allowed-classes");
    assertThatThrownBy(() -> cache.put(new Line("a"), 1)).hasMessageContaining("allowed-classes");
    assertThat(cache).map(Cache.Entry::getValue).containsExactly("old");
  }

  @Test
  void configuredTypesAndTheClassesThatTheirFieldsNameAreAllowed() {
    var cache = instances.cache(server.uri(), MayflyConfiguration.of(Long.class, Order.class));
    Order order = new Order(List.of(new Line("tea")), BigDecimal.ONE);
    cache.put(1L, order);

    assertThat(cache.get(1L)).isEqualTo(order);
    assertThatThrownBy(() -> cache.put(1L, new Order(List.of(), new Witness())))
        .hasMessageContaining(Witness.class.getName());
  }

  @Test
  void patternCanForbidABuiltInClass() {
    var cache = instances.cache(server.uri(), UNTYPED, "redis.allowed-classes=!java.math.*");

    assertThatThrownBy(() -> cache.put("k", BigDecimal.ONE)).hasMessageContaining("java.math");
  }

  @ParameterizedTest
  @ValueSource(strings = {"!", ".*", "size=1", "maxarray=1"})
  void patternThatNamesNoClassesIsExplained(String pattern) {
    assertThatThrownBy(
            () -> instances.cache(server.uri(), UNTYPED, "redis.allowed-classes=" + pattern))
        .isInstanceOf(CacheException.class)
        .hasMessageContainingAll("'orders'", pattern, "redis.allowed-classes", "com.shop.*");
  }

  @Test
  void valuePastTheSizeLimitIsNeitherWrittenNorRead() {
    var small = instances.cache(server.uri(), UNTYPED, "redis.max-value-size=100B");
    small.put("k", new byte[100]);

    assertThatThrownBy(() -> small.put("k", new byte[101]))
        .hasMessageContainingAll("101 bytes", "max-value-size");
    instances.cache(server.uri(), UNTYPED).put("k", new byte[101]);
    assertThatThrownBy(() -> small.get("k")).hasMessageContaining("max-value-size");
  }

  @Test
  void deepNestingIsRefused() throws IOException {
    var cache = instances.cache(server.uri(), UNTYPED);
    cache.put("k", 1);
    Object nested = 1;
    for (int depth = 0; depth < 130; depth++) {
      nested = new Object[] {nested};
    }
    plantSerialized(LayoutTest.serialize(nested));

    assertThatThrownBy(() -> cache.get("k")).hasMessageContaining("128 levels");
  }

  @Test
  void binaryCodecNeitherWritesNorReadsPastTheLimits() {
    var cache = instances.cache(server.uri(), UNTYPED, "redis.max-value-size=10KiB");
    Object nested = Stream.<Object>iterate(1, List::of).skip(129).findFirst().orElseThrow();
    cache.put("k", ((List<?>) nested).get(0));

    assertThatThrownBy(() -> cache.put("k", nested)).hasMessageContaining("128 levels");
    assertThatThrownBy(() -> cache.put("k", List.of("x".repeat(20_000))))
        .hasMessageContaining("max-value-size");
    plant(Forgery.recordOf(nested));
    assertThatThrownBy(() -> cache.get("k")).hasMessageContaining("128 levels");
  }

  @Test
  @SuppressWarnings("JdkObsolete")
  void fewBytesCannotAskForYearsOfHashing() {
    var cache = instances.cache(server.uri(), UNTYPED);
    cache.put("k", 1);
    Object doubling =
        Stream.<Object>iterate(1, half -> List.of(half, half)).skip(60).findFirst().orElseThrow();
    plant(Forgery.recordOf(new Vector<>(List.of(doubling))));
    rename("\u0009\u0004\u0001\u000cVector", "\n\u0004\u0001\u000eHashSet");

    assertThatThrownBy(() -> cache.get("k")).hasMessageContaining("far longer to hash");
  }

  @Test
  void streamThatMakesTheJdkThrowAnErrorCountsAsAbsent() throws IOException {
    var cache = instances.cache(server.uri(), UNTYPED);
    cache.put("k", 1);
    String list = new String(LayoutTest.serialize(List.of(1, 2, 3)), ISO_8859_1);
    // The tag of a list becomes that of a map, which then has a key without a value.
    plantSerialized(list.replace("xp\0\0\0\1w", "xp\0\0\0\3w").getBytes(ISO_8859_1));

    assertThat(cache.get("k")).isNull();
  }

  @ParameterizedTest
  @ValueSource(ints = {60_000, Integer.MAX_VALUE - 8})
  void fewBytesCannotAskForAHugeArray(int length) throws IOException {
    var cache = instances.cache(server.uri(), UNTYPED);
    // A class that has passed once must still meet the limits.
    cache.put("k", new long[1]);
    byte[] stream = LayoutTest.serialize(new long[0]);
    ByteBuffer.wrap(stream).putInt(stream.length - 4, length);
    plantSerialized(stream);

    assertThatThrownBy(() -> cache.get("k")).hasMessageContaining("far larger than its bytes");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "secret",
        ".l:secret",
        ".?:secret",
        ".j:secret",
        ".m:secret",
        ".n:secret",
        ".n: secret",
        ".c:secret ",
        ".rsecretsecretsecl:1",
        ".t00006secretl:1",
        ".kÿÿÿÿl:1",
        ".s:secret"
      })
  void damagedRecordCountsAsAbsentAndIsNeverQuoted(String record) {
    var cache = instances.cache(server.uri(), COUNTS);
    cache.put("k", 1L);
    plant(record.getBytes(ISO_8859_1));

    assertThat(cache.get("k")).isNull();
    assertThat(cache.putIfAbsent("k", 2L)).isTrue();
    assertThat(cache.get("k")).isEqualTo(2);
    assertThat(log.messages())
        .singleElement()
        .asString()
        .contains("'orders'")
        .doesNotContain("secret");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Version2", "Missing1"})
  void valueOfAnotherVersionIsLoadedAgain(String otherClass) {
    var source = new RecordingSource<Object, Object>(key -> "loaded");
    var cache = instances.cache(server.uri(), source.behind(UNTYPED), ALLOWED);
    cache.put("k", new Version1());
    rename(Version1.class.getSimpleName(), otherClass);

    assertThat(cache.containsKey("k")).isFalse();
    assertThat(cache.get("k")).isEqualTo("loaded");
    assertThat(cache.get("k")).isEqualTo("loaded");
    assertThat(source.drain()).containsOnlyOnce("load k");
    assertThat(log.messages()).singleElement().asString().contains(otherClass, "count as absent");
  }

  @Test
  void removalsReachWhatOnlyAnotherVersionCanRead() {
    var source = new RecordingSource<Object, Object>(key -> null);
    var cache = instances.cache(server.uri(), source.behind(UNTYPED), ALLOWED);
    Map<Object, Runnable> removals =
        Map.of(
            "k",
            () -> cache.remove("k"),
            "all",
            cache::removeAll,
            new Version1(),
            cache::removeAll);

    removals.forEach(
        (key, removal) -> {
          cache.put(key, new Version1());
          rename(Version1.class.getSimpleName(), Version2.class.getSimpleName());
          removal.run();
          assertThat(server.admin().dbSize()).isZero();
        });
  }

  @Test
  void keyThatIsNotAllowedNeverReachesTheWriter() {
    var source = new RecordingSource<Object, Object>(key -> null);
    var cache = instances.cache(server.uri(), source.behind(UNTYPED));

    assertThatThrownBy(() -> cache.put(new Line("a"), 1)).hasMessageContaining("allowed-classes");
    assertThat(source.drain()).isEmpty();
  }

  @Test
  void unreadableValueIsNeitherReplacedNorGivenMoreTime() {
    var cache = instances.cache(server.uri(), COUNTS);
    List<BooleanSupplier> calls =
        List.of(
            () -> cache.replace("k", 2L),
            () -> cache.getAndReplace("k", 2L) != null,
            () -> cache.expire("k", Duration.ofHours(1)));

    for (BooleanSupplier call : calls) {
      cache.put("k", 1L);
      plant(".s:text".getBytes(UTF_8));

      assertThat(call.getAsBoolean()).isFalse();
      assertThat(server.admin().dbSize()).isZero();
    }
  }
}
