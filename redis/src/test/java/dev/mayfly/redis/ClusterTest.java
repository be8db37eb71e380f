package dev.mayfly.redis;

import static dev.mayfly.redis.Clients.get;
import static dev.mayfly.redis.Clients.increment;
import static dev.mayfly.redis.Instances.COUNTS;
import static dev.mayfly.redis.Waiting.eventually;
import static dev.mayfly.redis.Waiting.inBackground;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.redis.client.Client;
import dev.mayfly.redis.client.Request;
import dev.mayfly.testing.RecordingListener;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.clients.jedis.Jedis;

@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("slow")
final class ClusterTest {
  @AutoClose private static final Cluster cluster = new Cluster();
  private static final Map<String, Long> ENTRIES = Instances.numbered(1000);

  @RegisterExtension final Instances instances = new Instances();
  @RegisterExtension final Clients clients = new Clients();
  private final RecordingListener<String, Long> listener = new RecordingListener<>();

  @BeforeAll
  static void startServers() {
    cluster.start();
  }

  /** Opens the cache in a fixed namespace, so that its buckets fall on the same nodes each time. */
  private MayflyCache<String, Long> open(MayflyConfiguration<String, Long> configuration) {
    return instances.cache(cluster.uri(), configuration, "redis.namespace=shop");
  }

  @BeforeEach
  void emptyServers() {
    cluster.admins.subList(0, 3).forEach(Jedis::flushAll);
  }

  private static String anEntryOn(int node) {
    return cluster.admins.get(node).keys("*:entry:*").iterator().next();
  }

  private static String keyIn(String entry) {
    return entry.substring(entry.lastIndexOf(':') + 1);
  }

  @Test
  void cacheSpreadsOverEveryPrimaryAndBulkCallsReachThemAll() {
    var cache = open(COUNTS);
    cache.putAll(ENTRIES);

    assertThat(cluster.admins.subList(0, 3)).allMatch(admin -> admin.dbSize() > 150);
    assertThat(cache.getAll(ENTRIES.keySet())).isEqualTo(ENTRIES);
    assertThat(cache).hasSize(1000);
    cache.clear();
    assertThat(cluster.admins.subList(0, 3)).allMatch(admin -> admin.dbSize() == 0);
  }

  @Test
  void eventsAndInvalidationsComeFromEveryPrimary() {
    var near = open(COUNTS.withNearCacheMaxEntries(1000).withListener(listener.asynchronous()));
    var writer = open(COUNTS);
    writer.putAll(ENTRIES);
    assertThat(listener.await(1000)).allMatch(line -> line.startsWith("CREATED"));
    assertThat(near.getAll(ENTRIES.keySet())).isEqualTo(ENTRIES);

    ENTRIES.keySet().forEach(key -> writer.expire(key, Duration.ofMillis(1)));

    assertThat(listener.await(1000)).allMatch(line -> line.startsWith("EXPIRED"));
    assertThat(near.getAll(ENTRIES.keySet())).isEmpty();
  }

  @Test
  void slotMigrationLosesAndRepeatsNothing() {
    var cache = open(COUNTS);
    cache.putAll(ENTRIES);
    open(COUNTS.withListener(listener.asynchronous()));
    String key = keyIn(anEntryOn(1));
    int slot = (int) cluster.admins.get(1).clusterKeySlot(anEntryOn(1));
    Instances.increment(cache, key, 10);
    List<CompletableFuture<Long>> writers = new ArrayList<>();

    cluster.migrate(
        slot,
        1,
        2,
        () -> {
          assertThat(cache.getAll(ENTRIES.keySet())).hasSize(1000);
          cluster.admins.get(1).configResetStat();
          writers.add(inBackground(() -> Instances.increment(cache, key, 50)));
          writers.add(inBackground(() -> Instances.increment(open(COUNTS), key, 50)));
          eventually(
              () ->
                  assertThat(cluster.admins.get(1).info("errorstats"))
                      .containsPattern("TRYAGAIN|ASK"));
        });
    writers.forEach(CompletableFuture::join);

    long start = ENTRIES.get(key);
    assertThat(cache.get(key)).isEqualTo(start + 110);
    assertThat(listener.await(110))
        .isEqualTo(
            LongStream.range(start, start + 110)
                .mapToObj(n -> "UPDATED " + key + "=" + n + ">" + (n + 1))
                .toList());
  }

  @Test
  void tagsAndPatternsReachEveryPrimary() {
    var cache = open(COUNTS);
    cache.tagged("a", "{b}").putAll(ENTRIES);

    assertThat(cache.keys("1*")).hasSize(111);
    assertThat(cache.invalidateMatching("1*")).isEqualTo(111);
    assertThat(cache.invalidateTag("{b}")).isEqualTo(889);
    assertThat(cluster.admins.subList(0, 3)).allMatch(admin -> admin.dbSize() == 0);
  }

  @Test
  void slidingReadsGoOnWhileTheirSlotMoves() {
    var cache = open(COUNTS.withExpireAfterAccess(Duration.ofHours(1)));
    cache.putAll(ENTRIES);
    int slot = (int) cluster.admins.get(1).clusterKeySlot(anEntryOn(1));

    cluster.migrate(
        slot,
        1,
        2,
        () -> {
          long now = System.currentTimeMillis();
          Waiting.until(now);
          assertThat(cache.getAll(ENTRIES.keySet())).isEqualTo(ENTRIES);
          assertThat(ENTRIES.keySet()).allMatch(key -> cache.pexpireTime(key) > now + 3_600_000);
        });
  }

  @Test
  void taggedEntriesAreReadWhileTheirSlotMovesAndInvalidatedAfterwards() {
    var near = open(COUNTS.withNearCacheMaxEntries(1));
    near.tagged("a").putAll(ENTRIES);
    int slot = (int) cluster.admins.get(1).clusterKeySlot(anEntryOn(1));
    List<CompletableFuture<Long>> invalidations = new ArrayList<>();

    cluster.migrate(
        slot,
        1,
        2,
        () -> {
          assertThat(near).hasSize(1000);
          assertThat(near.getAll(ENTRIES.keySet())).isEqualTo(ENTRIES);
          invalidations.add(near.async().invalidateTag("a"));
        });

    assertThat(invalidations.get(0).join()).isEqualTo(1000);
    assertThat(cluster.admins.subList(0, 3)).allMatch(admin -> admin.dbSize() == 0);
  }

  @Test
  void stalledPrimaryCostsNoLeaseOnAnother() {
    var cache =
        instances.cache(
            cluster.uri(), COUNTS, "redis.namespace=shop", "redis.lease=1s", "redis.timeout=1h");
    cache.putAll(ENTRIES);
    String key = keyIn(anEntryOn(1));
    List<Runnable> holders =
        List.of(Waiting.holdKey(cache, key, 1L), Waiting.holdKey(cache, keyIn(anEntryOn(2)), 1L));
    Jedis sound = cluster.admins.get(1);
    String control = sound.keys("*:control:*").iterator().next();

    cluster.nodes.get(2).signal("STOP");
    try {
      for (int renewals = 0; renewals < 3; renewals++) {
        String lease = sound.hget(control, "s:" + key);
        eventually(() -> assertThat(sound.hget(control, "s:" + key)).isGreaterThan(lease));
      }
    } finally {
      cluster.nodes.get(2).signal("CONT");
    }
    holders.forEach(Runnable::run);
  }

  @Test
  void primaryThatIsDownLeavesTheOthersInUse() {
    // These two keys' slots are on the second and the third primary.
    Request sound = get("c");
    Request stalled = get("a");
    Client client = clients.openImpatient(cluster.uri());

    cluster.nodes.get(2).signal("STOP");
    try {
      eventually(() -> BreakerTest.assertFailsAtOnce(client, stalled));
      eventually(() -> assertThat(client.call(sound)).isNull());
      assertThat(client.isAvailable()).isFalse();
      assertThat(client.isAvailable(stalled)).isFalse();
      assertThat(client.isAvailable(sound)).isTrue();
    } finally {
      cluster.nodes.get(2).signal("CONT");
    }
    eventually(() -> assertThat(client.call(stalled)).isNull());
  }

  @Test
  void keysAndNamesWithBracesStayInTheirBuckets() {
    var braces = Map.of("}", 1L, "{", 2L, "{}", 3L, "{a}:{b}", 4L, "a}:s:b", 5L);
    var configuration = COUNTS.withNearCacheMaxEntries(10).withListener(listener.asynchronous());
    var near = instances.manager(cluster.uri()).createCache("}{a}", configuration);
    var writer = instances.manager(cluster.uri()).createCache("}{a}", COUNTS);

    writer.putAll(braces);

    assertThat(listener.await(5)).contains("CREATED a}:s:b=5");
    assertThat(near.getAll(braces.keySet())).isEqualTo(braces);
    assertThat(near).map(entry -> entry.getKey()).hasSameElementsAs(braces.keySet());
    writer.clear();
    eventually(() -> assertThat(near.getAll(braces.keySet())).isEmpty());
  }

  @Test
  void nodesThatAnnounceNoHostAreFoundOnTheirInformantsHost() {
    String setting = "cluster-preferred-endpoint-type";
    cluster.admins.forEach(admin -> admin.configSet(setting, "unknown-endpoint"));
    try {
      Client client = clients.open(cluster.uri(), Clients.PATIENT);
      client.call(increment("c"));
      int slot = (int) cluster.admins.get(1).clusterKeySlot("c");

      cluster.migrate(slot, 1, 2, () -> assertThat(client.call(increment("c"))).isEqualTo(2L));
      cluster.migrate(slot, 2, 1, () -> assertThat(client.call(increment("c"))).isEqualTo(3L));
    } finally {
      cluster.admins.forEach(admin -> admin.configSet(setting, "ip"));
    }
  }

  @Test
  void plainUriOfAClusterNodeIsExplained() {
    var cache = instances.cache(cluster.nodes.get(1).uri(), COUNTS);

    assertThatThrownBy(() -> cache.putAll(ENTRIES)).hasMessageContaining("redis-cluster://");
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void cacheFollowsAFailover() {
    var cache = open(COUNTS);
    cache.putAll(ENTRIES);
    var near = open(COUNTS.withNearCacheMaxEntries(1000).withListener(listener.asynchronous()));
    String key = keyIn(anEntryOn(0));
    long value = near.get(key);

    var begun = cache.iterator();

    cluster.failOver();

    assertThat(begun).toIterable().hasSize(1000);
    assertThat(cache.getAll(ENTRIES.keySet())).isEqualTo(ENTRIES);
    cache.put(key, -1L);
    assertThat(listener.await(1)).containsExactly("UPDATED " + key + "=" + value + ">-1");
    assertThat(near.get(key)).isEqualTo(-1);
  }
}
