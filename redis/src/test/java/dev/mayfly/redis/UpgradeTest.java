package dev.mayfly.redis;

import static dev.mayfly.redis.Release010.DEADLINE;
import static dev.mayfly.redis.Release010.RENAMED_KEYS;
import static dev.mayfly.redis.Release010.USUAL_KEYS;
import static dev.mayfly.redis.Release010.VALUES;
import static dev.mayfly.testing.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.redis.KeysTest.FilterCodec;
import dev.mayfly.redis.OddKeys.Call;
import dev.mayfly.redis.OddKeys.Customer;
import dev.mayfly.redis.OddKeys.Filter;
import dev.mayfly.testing.RecordingListener;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javax.cache.Cache;
import javax.cache.CacheManager;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.cache.interceptor.SimpleKey;
import redis.clients.jedis.params.RestoreParams;

/** Opens a server that release 0.1.0 filled. {@link Release010} says how, and with what. */
final class UpgradeTest {
  @RegisterExtension static final SharedServer server = new SharedServer();
  @RegisterExtension final Instances instances = new Instances();

  @BeforeEach
  void restore() throws IOException {
    Base64.Decoder base64 = Base64.getDecoder();
    try (InputStream dump = getClass().getResourceAsStream("release-0.1.0.dump")) {
      for (String line : new String(dump.readAllBytes(), UTF_8).lines().toList()) {
        String[] columns = line.split(" ", 3);
        long deadline = Math.max(0, Long.parseLong(columns[1]));
        server
            .admin()
            .restore(
                base64.decode(columns[0]),
                deadline,
                base64.decode(columns[2]),
                new RestoreParams().absTtl());
      }
    }
  }

  private CacheManager manager(String... settings) {
    return Release010.manager(instances, server.uri(), settings);
  }

  private MayflyCache<Object, Object> open(String name, String... settings) {
    return Release010.cache(manager(settings), name);
  }

  private static void assertHolds(MayflyCache<Object, Object> cache, List<Object> keys) {
    for (Object key : keys) {
      assertThat(cache.get(key)).as("%s", key).isEqualTo(keys.indexOf(key));
      assertThat(cache.pexpireTime(key)).isEqualTo(DEADLINE.toEpochMilli());
    }
  }

  @Test
  void usualKeysKeepTheirNamesAndCostNoScan() {
    var cache = open("usual keys");
    Set<String> names = server.admin().keys("*");
    server.admin().configResetStat();

    assertHolds(cache, USUAL_KEYS);

    assertThat(server.admin().info("commandstats")).doesNotContain("cmdstat_scan");
    assertThat(server.admin().keys("*")).isEqualTo(names);
    assertThat(cache).map(Cache.Entry::getKey).containsExactlyInAnyOrderElementsOf(USUAL_KEYS);
  }

  @Test
  void valuesOpenWithTheirDeadlines() {
    var cache = open("values");

    for (int i = 0; i < VALUES.size(); i++) {
      assertThat(cache.get(i)).isEqualTo(VALUES.get(i));
      assertThat(cache.pexpireTime(i)).isEqualTo(DEADLINE.toEpochMilli());
    }
    assertThat(cache.increment("eternal", 1, Lifetime.FOREVER)).isEqualTo(42);
    assertThat(cache.pttl("eternal")).isEqualTo(-1);
  }

  @Test
  void configuredDeadlineIsKept() {
    assertThat(Instant.ofEpochMilli(open("rates").pexpireTime("configured")))
        .isBetween("2126-01-01T00:00:00Z", "2200-01-01T00:00:00Z");
  }

  @Test
  void entryThatHadAListenerStillGivesEvents() {
    var cache = open("heard");
    var listener = new RecordingListener<>();
    cache.registerCacheEntryListener(listener.synchronous());

    cache.expireAt("session", Instant.EPOCH);

    assertThat(listener.await(1)).singleElement().asString().contains("EXPIRED", "session", "open");
  }

  @Test
  void hibernateNeedsNoDatabaseForWhatItHadCached() {
    try (SessionFactory withoutTables = Release010.hibernate(manager(), "none")) {
      assertThat(withoutTables.fromTransaction(Release010::readTea))
          .containsExactly(10, List.of("grassy"), "green", "green");
    }
  }

  @Test
  void renamedKeysAreMovedWithTheirDeadlines() {
    var cache = open("renamed");

    assertHolds(cache, RENAMED_KEYS);
    assertThat(cache.get(new Customer(2L, "Robert"))).isEqualTo("for ever");
    assertThat(cache.pttl(new Customer(2L, "Robert"))).isEqualTo(-1);
  }

  @Test
  void movedEntryKeepsItsDeadlineExplicit() {
    var cache = open("renamed", "defaults.expire-after-access=1h");

    assertHolds(cache, RENAMED_KEYS);
  }

  @Test
  void entryThatUnequalKeysSharedServesNeitherWrongly() {
    var cache = open("renamed");

    assertThat(cache.get(new SimpleKey(1, new Integer[] {1}))).isNull();
    assertThat(cache.get(new Call("c0"))).isNull();
    assertThat(cache.get(new Call((Object[]) null))).isNull();
    assertThat(cache).map(Cache.Entry::getValue).doesNotContain("an's");
  }

  @Test
  void keyThatNowNeedsACodecIsMovedOnceItHasOne() {
    assertHolds(open("renamed"), RENAMED_KEYS);

    var cache = open("renamed", "redis.key-codec=" + FilterCodec.class.getName());

    assertThat(cache.get(new Filter("a"))).isEqualTo("by identity");
  }

  @Test
  void evictedEntryStaysAwayThoughInstancesStartTogether() {
    List<MayflyCache<Object, Object>> caches =
        Stream.generate(() -> open("renamed")).limit(4).toList();

    List<CompletableFuture<Boolean>> removals =
        caches.stream()
            .map(cache -> CompletableFuture.supplyAsync(() -> cache.remove(new Customer(1L, "A"))))
            .toList();

    assertThat(removals).map(CompletableFuture::join).containsOnlyOnce(true);
    assertThat(open("renamed").get(new Customer(1L, "Ann"))).isNull();
  }

  @Test
  void asynchronousCallerDoesNotWaitForTheMove() {
    var cache = open("renamed").async();
    var key = new Customer(2L, "Robert");
    List<CompletableFuture<?>> calls;

    server.process().signal("STOP");
    try {
      calls = List.of(cache.get(key), cache.pttl(key), cache.setIfAbsent(key, 0, Lifetime.DEFAULT));
      assertThat(calls).noneMatch(CompletableFuture::isDone);
    } finally {
      server.process().signal("CONT");
    }

    assertThat(calls).<Object>map(CompletableFuture::join).containsExactly("for ever", -1L, false);
  }

  @Test
  void removalDuringAnOutageBeforeTheMoveStillCounts() {
    var cache = open("renamed", "defaults.on-outage=bypass", "redis.timeout=1s");
    server.process().signal("STOP");
    try {
      assertThat(cache.get(new Customer(1L, "Ann"))).isNull();
      cache.remove(new Customer(1L, "Ann"));
    } finally {
      server.process().signal("CONT");
    }

    // The key could not be named without the server, so the whole cache may have been cleared.
    eventually(
        "the server is used again",
        () -> {
          cache.put(new Customer(2L, "Bob"), "new");
          return cache.get(new Customer(2L, "Bob")) != null;
        });
    assertThat(cache.get(new Customer(1L, "Ann"))).isNull();
  }

  @Test
  void laterInstancesDoNotScanAgain() {
    assertHolds(open("renamed"), RENAMED_KEYS);
    server.admin().configResetStat();

    assertHolds(open("renamed"), RENAMED_KEYS);

    assertThat(server.admin().info("commandstats")).doesNotContain("cmdstat_scan");
  }

  @Test
  void destroyingAMovedCacheLeavesNothing() {
    CacheManager manager = manager();
    assertHolds(Release010.cache(manager, "renamed"), RENAMED_KEYS);

    manager.destroyCache("renamed");

    assertThat(server.admin().keys("*{renamed:*")).isEmpty();
  }
}
