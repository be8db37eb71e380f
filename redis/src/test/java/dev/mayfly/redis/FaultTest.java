package dev.mayfly.redis;

import static dev.mayfly.redis.Clients.failureOf;
import static dev.mayfly.redis.Clients.increment;
import static dev.mayfly.redis.Instances.COUNTS;
import static dev.mayfly.redis.Instances.UNTYPED;
import static dev.mayfly.redis.Waiting.eventually;
import static dev.mayfly.redis.Waiting.holdKey;
import static dev.mayfly.redis.Waiting.inBackground;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.Lifetime;
import dev.mayfly.StoreUnavailableException.Outcome;
import dev.mayfly.redis.client.Client;
import dev.mayfly.redis.client.Scan;
import dev.mayfly.testing.RecordingListener;
import dev.mayfly.testing.RecordingSource;
import dev.mayfly.testing.RedisServer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import javax.cache.CacheException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientPauseMode;

@Tag("slow")
final class FaultTest {
  private static final String IMPATIENT = "redis.timeout=300ms";

  @AutoClose private final RedisServer server = RedisServer.start();
  @RegisterExtension final Instances instances = new Instances();
  @RegisterExtension final Clients clients = new Clients();

  private void administer(Consumer<Jedis> action) {
    try (Jedis admin = Instances.connect(server)) {
      action.accept(admin);
    }
  }

  /** Unlike a stopped server, this one still answers its operator. */
  private void pauseWrites() {
    administer(admin -> admin.clientPause(3_600_000, ClientPauseMode.WRITE));
  }

  @Test
  void restartFromASnapshotKeepsDeadlines() {
    var cache = instances.cache(server.uri(), COUNTS);
    cache.set("live", 1L, Lifetime.of(Duration.ofHours(1)));
    cache.set("dying", 1L, Lifetime.of(Duration.ofMillis(300)));
    long deadline = cache.pexpireTime("live");
    long death = cache.pexpireTime("dying");
    administer(Jedis::save);

    server.kill();
    Waiting.until(death);
    server.restart();

    assertThat(cache.get("dying")).isNull();
    assertThat(cache.increment("live", 1, Lifetime.FOREVER)).isEqualTo(2);
    assertThat(cache.pexpireTime("live")).isEqualTo(deadline);
  }

  @Test
  void listenersAndNearCacheRecoverFromARestart() {
    var listener = new RecordingListener<String, Long>();
    var cache =
        instances.cache(
            server.uri(), COUNTS.withNearCacheMaxEntries(10).withListener(listener.synchronous()));
    cache.put("k", 1L);
    cache.get("k");

    server.restart();

    eventually(() -> assertThat(cache.get("k")).isNull());
    eventually(() -> administer(admin -> assertThat(admin.keys("*:control:*")).hasSize(32)));
    instances.cache(server.uri(), COUNTS).put("k", 2L);
    assertThat(listener.await(2)).containsExactly("CREATED k=1", "CREATED k=2");
  }

  @Test
  void cacheOpensWithoutItsServerAndWorksOnceThatIsUp() {
    server.kill();
    var listener = new RecordingListener<String, Long>();
    var cache =
        instances.cache(server.uri(), COUNTS.withListener(listener.synchronous()), IMPATIENT);

    assertThatThrownBy(() -> cache.put("k", 1L))
        .isInstanceOf(CacheException.class)
        .hasMessageContainingAll("'orders'", ":" + server.port(), "Nothing was written.");
    server.restart();
    eventually(() -> cache.put("k", 2L));
    assertThat(listener.await(1)).containsExactly("CREATED k=2");
  }

  @Test
  void holderWhoseLeaseARestartHasLostWritesNothing() {
    var cache = instances.cache(server.uri(), COUNTS);
    Runnable finish = holdKey(cache, "k", 1L);
    server.restart();
    assertThat(cache.get("k")).isNull();

    assertThatThrownBy(finish::run)
        .hasMessageContainingAll("lost its lease", "Nothing was written");
    assertThat(cache.get("k")).isNull();
  }

  @Test
  void writeWhoseReplyIsLostIsReportedAndNotRepeated() throws IOException {
    try (Relay relay = new Relay(server)) {
      var listener = new RecordingListener<String, Long>();
      var watcher = instances.cache(server.uri(), COUNTS.withListener(listener.synchronous()));
      var cache = instances.cache(relay.uri(), COUNTS);
      cache.put("k", 1L);
      cache.increment("k", 1, Lifetime.KEEP);

      relay.loseReplyTo(".l:3");
      assertThatThrownBy(() -> cache.increment("k", 1, Lifetime.KEEP))
          .isInstanceOf(CacheException.class)
          .hasMessageContaining("The write may have happened.");
      relay.loseReplyTo(".l:4");
      assertThatThrownBy(() -> cache.put("k", 4L)).hasMessageContaining("may have happened");

      watcher.remove("k");
      assertThat(listener.await(5))
          .containsExactly(
              "CREATED k=1", "UPDATED k=1>2", "UPDATED k=2>3", "UPDATED k=3>4", "REMOVED k=4");
    }
  }

  @Test
  void readsAndClaimsWhoseReplyIsLostAreRepeated() throws IOException {
    try (Relay relay = new Relay(server)) {
      var cache = instances.cache(relay.uri(), COUNTS, "redis.lease=1h");
      cache.increment("k", 1, Lifetime.FOREVER);

      relay.loseReplyTo("GET");
      assertThat(cache.get("k")).isEqualTo(1);
      relay.loseReplyTo("EVALSHA");
      assertThat(cache.increment("k", 1, Lifetime.KEEP)).isEqualTo(2);
    }
  }

  @Test
  void keyWhoseCommitNeverArrivedIsFreedWithoutWaitingForItsLease() throws IOException {
    try (Relay relay = new Relay(server)) {
      var cache = instances.cache(relay.uri(), COUNTS, "redis.lease=1h");
      relay.requests = request -> !request.contains(".l:5");

      assertThatThrownBy(() -> cache.increment("k", 5, Lifetime.FOREVER))
          .hasMessageContaining("may have happened");
      assertThat(cache.increment("k", 1, Lifetime.FOREVER)).isEqualTo(1);
    }
  }

  @Test
  void cacheFollowsAnAddressThatNowLeadsToANewPrimary() throws IOException {
    try (Relay relay = new Relay(server);
        RedisServer promoted = RedisServer.start()) {
      var cache = instances.cache(relay.uri(), COUNTS);
      cache.put("k", 1L);
      relay.server = promoted;
      administer(admin -> admin.replicaof(RedisServer.HOST, promoted.port()));

      cache.put("k", 2L);

      assertThat(instances.cache(promoted.uri(), COUNTS).get("k")).isEqualTo(2);
    }
  }

  @Test
  void fullServerRefusesWritesButLetsEntriesBeReadAndRemoved() {
    var listener = new RecordingListener<String, Long>();
    var plain = instances.cache(server.uri(), COUNTS);
    var claiming = instances.cache(server.uri(), COUNTS.withListener(listener.synchronous()));
    plain.putAll(Map.of("a", 1L, "b", 1L));
    administer(admin -> admin.configSet("maxmemory", "1"));

    for (var cache : List.of(plain, claiming)) {
      assertThatThrownBy(() -> cache.put("a", 2L))
          .isInstanceOf(CacheException.class)
          .hasMessageContainingAll("'orders'", "OOM", "Nothing was written.", "maxmemory");
      assertThat(cache.get("a")).isEqualTo(1);
      assertThat(cache.expire("a", Duration.ofHours(1))).isTrue();
    }
    assertThat(plain.remove("a")).isTrue();
    assertThat(claiming.remove("b")).isTrue();
    plain.clear();
    administer(admin -> admin.configSet("maxmemory", "0"));
    claiming.put("a", 3L);
    assertThat(listener.await(5)).contains("REMOVED a=1", "REMOVED b=1", "CREATED a=3");
  }

  @Test
  void stalledServerEndsEveryCallAndServesAgainAfterwards() {
    var cache = instances.cache(server.uri(), UNTYPED, IMPATIENT);
    eventually(() -> cache.put("k", 1));

    server.signal("STOP");
    // Too large for the sockets' buffers, so that it blocks in sending.
    assertThatThrownBy(() -> cache.put("large", new byte[15 << 20]))
        .isInstanceOf(CacheException.class)
        .hasMessageContaining("300 ms");
    assertThatThrownBy(() -> cache.get("k")).hasMessageContaining("Nothing was written.");
    assertThatThrownBy(cache::clear).hasMessageContaining("may have happened");
    server.signal("CONT");

    eventually(() -> assertThat(cache.get("k")).isEqualTo(1));
  }

  @Test
  void closingTheManagerEndsCallsThatWaitForTheServer() {
    var cache = instances.cache(server.uri(), COUNTS, "redis.timeout=1h");
    cache.put("k", 1L);
    pauseWrites();
    var call = inBackground(() -> cache.getAndPut("k", 2L));
    eventually(() -> administer(a -> assertThat(a.info("clients")).contains("blocked_clients:1")));

    cache.getCacheManager().close();

    assertThatThrownBy(call::join).hasMessageContaining("may have happened");
  }

  @Test
  void bulkCallThatCommitsOnlySomeKeysSaysThatItMayHaveWritten() {
    var cache = instances.cache(server.uri(), COUNTS);
    cache.put("b", 0L);
    var losingALease =
        instances.cache(
            server.uri(),
            COUNTS
                .withLifetime(
                    (key, value) -> {
                      administer(
                          admin ->
                              admin.keys("*:control:*").forEach(hash -> admin.hdel(hash, "s:b")));
                      return Lifetime.FOREVER;
                    })
                .withListener(new RecordingListener<String, Long>().synchronous()));

    assertThatThrownBy(() -> losingALease.putAll(Map.of("b", 1L)))
        .hasMessageContainingAll("lost its lease", "Nothing was written.");
    assertThatThrownBy(() -> losingALease.putAll(new TreeMap<>(Map.of("a", 1L, "b", 1L))))
        .hasMessageContainingAll("lost its lease", "may have happened");
    assertThat(cache.getAll(Set.of("a", "b"))).isEqualTo(Map.of("a", 1L, "b", 0L));
  }

  @Test
  void removalOfEverythingWhoseScanFailsSaysThatItMayHaveWritten() {
    var cache = instances.cache(server.uri(), COUNTS);
    administer(admin -> admin.aclSetUser("default", "-scan"));

    assertThatThrownBy(cache::removeAll).hasMessageContainingAll("NOPERM", "may have happened");
  }

  @Test
  void bulkLoadSendsNoMoreCommitsAfterOneHasTimedOut() throws IOException {
    try (Relay relay = new Relay(server)) {
      var source = new RecordingSource<String, Long>(key -> 7000 + Long.parseLong(key));
      var cache = instances.cache(relay.uri(), source.behind(COUNTS), "redis.timeout=1s");
      eventually(() -> cache.put("warm", 1L));
      Set<String> commits = ConcurrentHashMap.newKeySet();
      relay.requests =
          request -> {
            if (request.contains(".l:70")) {
              commits.add(request);
              Waiting.until(System.currentTimeMillis() + 5000);
            }
            return true;
          };

      assertThatThrownBy(() -> cache.getAll(Instances.numbered(5).keySet()))
          .hasMessageContaining("1000 ms");
      assertThat(commits).hasSizeLessThan(2);
    }
  }

  @Test
  void threadsThatWaitForAKeyFailWithItsHoldersTimeOut() {
    var cache = instances.cache(server.uri(), COUNTS, "redis.timeout=1s");
    eventually(() -> cache.put("k", 1L));
    Runnable finish = holdKey(cache, "k", 2L);
    var increment = new FutureTask<>(() -> cache.increment("k", 1, Lifetime.KEEP));
    Thread waiter = new Thread(increment);
    waiter.start();
    eventually(() -> assertThat(waiter.getState()).isEqualTo(Thread.State.TIMED_WAITING));

    pauseWrites();
    assertThatThrownBy(finish::run).hasMessageContaining("may have happened");
    administer(Jedis::clientUnpause);

    assertThatThrownBy(increment::get).hasMessageContaining("Nothing was written.");
  }

  @Test
  void fullServerLetsLoadedValuesThroughUnstored() {
    var cache =
        instances.cache(server.uri(), new RecordingSource<String, Long>(key -> 7L).behind(COUNTS));
    administer(admin -> admin.configSet("maxmemory", "1"));

    assertThat(cache.get("a")).isEqualTo(7);
    assertThat(cache.getAll(Set.of("a", "b"))).isEqualTo(Map.of("a", 7L, "b", 7L));
    assertThat(cache.containsKey("a")).isFalse();
    assertThatThrownBy(() -> cache.put("a", 1L)).hasMessageContaining("OOM");
  }

  @Test
  void scanThatMeetsARestartMissesNoKeyAndCountsNoneTwice() {
    administer(
        admin -> {
          admin.eval("for i = 1, 5000 do redis.call('SET', 'k' .. i, '') end");
          admin.save();
        });
    Scan scan = clients.open(server.uri(), Clients.PATIENT).scan("k*".getBytes(UTF_8));
    Set<ByteBuffer> found = new HashSet<>();
    while (found.size() < 2500) {
      scan.next().forEach(key -> found.add(ByteBuffer.wrap(key)));
    }

    server.restart();

    scan.forEachRemaining(page -> page.forEach(key -> found.add(ByteBuffer.wrap(key))));
    assertThat(found).hasSize(5000);
    assertThat(scan.count()).isEqualTo(5000);
  }

  @Test
  void writeWhoseReplyIsLostIsNotRepeatedOnAClusterEither() throws IOException {
    String busPort = String.valueOf(RedisServer.freePort());
    try (RedisServer node =
            RedisServer.start("--cluster-enabled", "yes", "--cluster-port", busPort);
        Relay relay = new Relay(node);
        Jedis admin = Instances.connect(node)) {
      admin.configSet("cluster-announce-port", relay.uri().replaceFirst(".*:", ""));
      admin.clusterAddSlotsRange(0, 16383);
      Client client =
          clients.open(relay.uri().replace("redis:", "redis-cluster:"), Clients.PATIENT);
      client.call(increment("k"));

      relay.loseReplyTo("EVALSHA");

      assertThat(failureOf(client, increment("k")).outcome()).isEqualTo(Outcome.UNKNOWN);
      assertThat(client.call(increment("k"))).isEqualTo(3L);
    }
  }
}
