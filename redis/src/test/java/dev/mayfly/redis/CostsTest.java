package dev.mayfly.redis;

import static dev.mayfly.redis.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.internal.cache.MethodCache;
import dev.mayfly.redis.Meter.Traffic;
import dev.mayfly.testing.RecordingListener;
import dev.mayfly.testing.RecordingSource;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.clients.jedis.Jedis;

/** Pins the round trips that docs/redis.md lists, and which values each call moves. */
@Tag("slow")
final class CostsTest {
  private static final MayflyConfiguration<String, String> TEXTS =
      MayflyConfiguration.of(String.class, String.class);
  private static final String VALUE = "v".repeat(2000);
  private static final Map<String, String> PRESENT = entries("k");
  private static final Set<String> ABSENT = entries("absent").keySet();
  private static final Lifetime HOUR = Lifetime.of(Duration.ofHours(1));
  private static final int BUCKETS = 32;

  // What a request and its reply may take beside values. Most of it is the names of five keys.
  private static final int REQUEST_BYTES = 600;
  private static final int REPLY_BYTES = 100;

  @RegisterExtension static final SharedServer server = new SharedServer();
  @RegisterExtension final Instances instances = new Instances();

  private final Jedis admin = server.admin();
  @AutoClose private Meter meter;

  /** Reaches the server past the meter. */
  private MayflyCache<String, String> direct;

  private static Map<String, String> entries(String prefix) {
    return IntStream.range(0, 100).boxed().collect(Collectors.toMap(n -> prefix + n, n -> VALUE));
  }

  @BeforeEach
  void connect() throws IOException {
    meter = new Meter(server.process());
    direct = instances.cache(server.uri(), TEXTS, "redis.namespace=shop");
  }

  private MayflyCache<String, String> metered(MayflyConfiguration<String, String> configuration) {
    return instances.cache(meter.uri(), configuration, "redis.namespace=shop", "redis.lease=1h");
  }

  /** Measures a call's second run, since the first also connects and loads scripts. */
  private Traffic measure(Runnable call, int... trips) {
    refill();
    call.run();
    refill();
    return meter.measure(call, trips);
  }

  private void refill() {
    admin.flushAll();
    direct.putAll(PRESENT);
  }

  private DynamicTest row(String name, Runnable call, int valuesUp, int valuesDown, int... trips) {
    return dynamicTest(
        name,
        () -> {
          Traffic traffic = measure(call, trips);
          long up = (long) valuesUp * VALUE.length();
          long down = (long) valuesDown * VALUE.length();
          assertThat(traffic.sentBytes())
              .isBetween(up, up + (traffic.requests() + valuesDown + valuesUp) * REQUEST_BYTES);
          assertThat(traffic.receivedBytes())
              .isBetween(down, down + (traffic.requests() + valuesDown) * REPLY_BYTES);
        });
  }

  @TestFactory
  Stream<DynamicTest> eachCallTakesItsRoundTripsAndMovesOnlyItsValues() {
    var cache = metered(TEXTS);
    var sliding = metered(TEXTS.withExpireAfterAccess(Duration.ofHours(1)));
    var withSource = new RecordingSource<String, String>(key -> VALUE).behind(TEXTS);
    var backed = metered(withSource);
    var loading = metered(withSource.withWriteThrough(false));
    var methods = MethodCache.of(cache);
    return Stream.of(
        row("get", () -> cache.get("k0"), 0, 1, 1),
        row("get, async", () -> cache.async().get("k0").join(), 0, 1, 1),
        row("get, sliding", () -> sliding.get("k0"), 0, 1, 1),
        row("getAll", () -> cache.getAll(PRESENT.keySet()), 0, 100, 1),
        row("containsKey", () -> cache.containsKey("k0"), 0, 1, 1),
        row("ttl", () -> cache.ttl("k0"), 0, 0, 1),
        row("expire", () -> cache.expire("k0", Duration.ofHours(1)), 0, 1, 1),
        row("put", () -> cache.put("k0", VALUE), 1, 0, 1),
        row("put, tagged", () -> cache.tagged("a", "b").put("k0", VALUE), 1, 0, 1),
        row("put, with a writer", () -> backed.put("k0", VALUE), 1, 1, 1, 1),
        row("putIfAbsent", () -> cache.putIfAbsent("new", VALUE), 1, 0, 1),
        row("getAndPut", () -> cache.getAndPut("k0", VALUE), 1, 1, 1),
        row("putAll", () -> cache.putAll(PRESENT), 100, 0, 100),
        row("replace", () -> cache.replace("k0", VALUE), 1, 1, 1, 1),
        row("invoke", () -> cache.invoke("k0", (entry, none) -> entry.exists()), 0, 1, 1, 1),
        row("remove", () -> cache.remove("k0"), 0, 0, 1),
        row("removeAll of keys", () -> cache.removeAll(PRESENT.keySet()), 0, 0, 100),
        row("removeAll", cache::removeAll, 0, 0, BUCKETS, 1, 100),
        row("clear", cache::clear, 0, 0, BUCKETS, 1, 100),
        row("load", () -> cache.computeIfAbsent("new", HOUR, key -> VALUE), 1, 0, 1, 1, 1),
        row("load of 100", () -> loading.getAll(ABSENT), 100, 0, 1, 100, 100),
        row("method", () -> methods.begin("k0", false).value(), 0, 1, 1),
        row(
            "method that misses",
            () -> methods.begin("new", false).complete(VALUE, HOUR, List.of()),
            1,
            0,
            1,
            1,
            1),
        row("keys", () -> assertThat(cache.keys("k7")).hasSize(1), 0, 0, 1, 1),
        row("invalidateMatching", () -> cache.invalidateMatching("k7?"), 0, 0, BUCKETS, 1, 10, 1));
  }

  @Test
  void tagCostsARequestForEachBucketAndEachOfItsEntries() {
    var cache = metered(TEXTS);
    Runnable call =
        () -> {
          direct.tagged("a").putAll(Map.of("x", VALUE, "y", VALUE, "z", VALUE));
          assertThat(cache.invalidateTag("a")).isEqualTo(3);
        };

    assertThat(measure(call, BUCKETS, 3).receivedBytes()).isLessThan(VALUE.length());
    assertThat(direct.size()).isEqualTo(PRESENT.size());
  }

  @Test
  void taggedEntryIsReadWithAPlainCommandWhereTheServerDoesNotEvict() {
    direct.tagged("a").put("k", VALUE);

    eventually(
        () -> {
          admin.configResetStat();
          assertThat(direct.get("k")).isEqualTo(VALUE);
          assertThat(admin.info("commandstats")).contains("cmdstat_get:").doesNotContain("eval");
        });
  }

  @Test
  void logThatNobodyReadsIsBoundedInBytes() {
    var listener = new RecordingListener<String, String>().asynchronous();
    // The server goes on logging for a while, as it does for an instance that was killed.
    instances.cache(server.uri(), TEXTS.withListener(listener), "redis.namespace=shop").close();
    String large = "v".repeat(10_000);

    for (int i = 0; i < 400; i++) {
      direct.put("k", large);
    }

    String log = admin.keys("*:log:*").iterator().next();
    assertThat(admin.xlen(log) * 2 * large.length()).isBetween(1_000_000L, 2_200_000L);
  }

  @Test
  void idleListenerCostsUnderTenCommandsASecond() {
    direct.registerCacheEntryListener(new RecordingListener<String, String>().asynchronous());
    direct.set("k", VALUE, HOUR);
    // Each bucket's mark goes once the listener has settled in.
    eventually(
        () ->
            assertThat(admin.keys("*:control:*"))
                .noneMatch(control -> admin.hexists(control, "unindexed")));

    eventually(
        () -> {
          admin.configResetStat();
          Waiting.until(System.currentTimeMillis() + 3000);
          assertThat(commandsRun()).isBetween(10L, 29L);
        });
  }

  private long commandsRun() {
    return Pattern.compile("cmdstat_(?!config)\\S+:calls=(\\d+)")
        .matcher(admin.info("commandstats"))
        .results()
        .mapToLong(match -> Long.parseLong(match.group(1)))
        .sum();
  }
}
