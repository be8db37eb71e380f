package dev.mayfly.redis;

import static dev.mayfly.Lifetime.DEFAULT;
import static dev.mayfly.redis.Peer.SPRING_KEY;
import static dev.mayfly.redis.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.internal.cache.MethodCache;
import dev.mayfly.redis.format.Layout;
import dev.mayfly.testing.RecordingLog;
import dev.mayfly.testing.RedisServer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.clients.jedis.Jedis;

/** Broadcast caches while messages are late, lost or refused. */
@Tag("slow")
final class BroadcastFaultTest {
  private static final String IMPATIENT = "redis.timeout=500ms";

  @AutoClose private final RedisServer server = RedisServer.start();
  @AutoClose private final Jedis admin = Instances.connect(server);
  @AutoClose private final Relay relay = new Relay(server);
  @RegisterExtension final Instances instances = new Instances();
  @RegisterExtension final RecordingLog log = new RecordingLog();

  private final String logKey = Layout.broadcastKey(instances.namespace, "log");
  private final CompletableFuture<Boolean> released = new CompletableFuture<>();

  BroadcastFaultTest() throws IOException {}

  @AfterEach
  void releaseTheRelay() {
    released.complete(true);
  }

  private Member direct(String... settings) {
    return new Member(instances, server.uri(), settings);
  }

  private Member relayed(String... settings) {
    return new Member(instances, relay.uri(), settings);
  }

  /** Returns once the relay holds up a round trip, and so all later ones. */
  private void holdRequests() {
    var holding = new CompletableFuture<Void>();
    relay.requests =
        text -> {
          if (text.contains("members")) {
            holding.complete(null);
          }
          return released.join();
        };
    holding.join();
  }

  private static void awaitCaching(Member member, Object key) {
    eventually(
        () -> {
          member.fill(key);
          assertThat(member.cache.get(key)).isEqualTo("old");
        });
  }

  @Test
  void cacheHoldsNothingAndNoCallFailsWhileTheServerIsDown() {
    Member member = direct(IMPATIENT);
    awaitCaching(member, "held");

    server.kill();
    member.awaitAvailable(false);
    member.awaitMiss("held");

    member.cache.put("k", 1);
    member.cache.async().putAll(Map.of("k", 2)).join();
    MethodCache.of(member.cache).put("k", 3, DEFAULT, List.of());
    assertThat(member.cache.increment("n", 1, DEFAULT)).isOne();
    assertThat(member.cache.computeIfAbsent("k", DEFAULT, key -> 4)).isEqualTo(4);
    assertThat(member.cache.invalidateTag("tag")).isZero();
    assertThat(member.cache.size()).isZero();
    var source = new CompletableFuture<Object>();
    var first = member.cache.async().computeIfAbsent("k", DEFAULT, key -> source);
    var second = member.cache.async().computeIfAbsent("k", DEFAULT, key -> null);
    source.complete("shared");
    assertThat(List.of(first.join(), second.join())).containsOnly("shared");
    var late = new CompletableFuture<Object>();
    var spanning = member.cache.async().computeIfAbsent("late", DEFAULT, key -> late);

    server.restart();
    awaitCaching(member, "held");
    late.complete("stale");
    spanning.join();
    assertThat(member.cache.get("late")).isNull();
    assertThat(member.isAvailable()).isTrue();
    assertThat(log.messages()).anyMatch(message -> message.contains("hold nothing until"));
  }

  @Test
  void silentNetworkEndsServingLongBeforeTheTimeOutAndBlocksNoCall() {
    Member member = relayed("redis.timeout=5s");
    member.hear(direct());
    member.fill("k");
    holdRequests();

    assertThat(member.cache.async().put("other", 1)).isCompleted();
    member.awaitMiss("k");

    assertThat(log.messages()).anyMatch(message -> message.contains("not answered for 1000 ms"));
  }

  @Test
  void changesOfASenderThatWasCutOffArriveWhenItIsBack() {
    Member sender = relayed(IMPATIENT);
    Member other = direct();
    other.hear(sender);
    other.fill("k", "bystander");

    relay.requests = text -> false;
    sender.cache.put("k", "new");
    sender.awaitAvailable(false);
    assertThat(other.cache.get("k")).isEqualTo("old");
    relay.requests = text -> true;

    other.awaitMiss("k");
    assertThat(other.cache.get("bystander")).isEqualTo("old");
  }

  @Test
  void shortDisconnectionLosesNeitherMessagesNorEntries() {
    Member member = relayed();
    Member sender = direct();
    member.hear(sender);
    member.fill("k", "bystander");
    var cut = new AtomicBoolean();

    relay.replies = text -> !text.contains("orders") || cut.getAndSet(true);
    sender.cache.remove("k");

    member.awaitMiss("k");
    assertThat(cut).isTrue();
    assertThat(member.cache.get("bystander")).isEqualTo("old");
  }

  @Test
  void cacheHearsWhatWasSentBetweenItsOpeningAndItsFirstConnection() {
    Member sender = direct();
    Member witness = direct();
    relay.requests = text -> released.join();
    Member late = relayed();
    late.fill("k", "bystander");
    assertThat(late.cache.get("k")).isEqualTo("old");

    sender.cache.remove("k");
    witness.hear(sender);
    released.complete(true);

    late.awaitMiss("k");
    assertThat(late.cache.get("bystander")).isEqualTo("old");
  }

  @Test
  void burstSharesOneMessageAndOneBeyondTheBoundDropsTheCache() {
    Member sender = relayed();
    Member other = direct();
    var prices = sender.manager.createCache("prices", Instances.UNTYPED);
    var otherPrices = other.manager.createCache("prices", Instances.UNTYPED);
    other.hear(sender);
    other.fill(4_999, "bystander");
    otherPrices.putIfAbsent("bystander", "old");
    long before = admin.xlen(logKey);

    holdRequests();
    for (int i = 0; i < 50_000; i++) {
      sender.cache.remove(i % 5_000);
      prices.remove(i);
    }
    released.complete(true);

    other.awaitMiss(4_999);
    eventually(() -> assertThat(otherPrices.get("bystander")).isNull());
    assertThat(other.cache.get("bystander")).isEqualTo("old");
    assertThat(admin.xlen(logKey)).isEqualTo(before + 2);
  }

  @Test
  void logStaysSmallAndOnlyAReaderThatFellBehindItStartsAfresh() {
    Member slow = relayed();
    Member sender = direct();
    Member other = direct();
    slow.hear(sender);
    slow.fill("k");
    other.fill("k");

    holdRequests();
    for (int i = 0; i < 400; i++) {
      sender.cache.remove("x".repeat(20_000) + i);
      if (i % 25 == 0) {
        other.hear(sender);
      }
    }
    other.hear(sender);
    released.complete(true);

    slow.awaitMiss("k");
    other.hear(slow);
    assertThat(other.cache.get("k")).isEqualTo("old");
    long bytes =
        admin.xrange(logKey, "-", "+").stream()
            .mapToLong(entry -> entry.getFields().get("message").length())
            .sum();
    assertThat(bytes).isBetween(3L << 20, 5L << 20);
  }

  @Test
  void flushedServerEmptiesTheCache() {
    Member member = direct();
    member.hear(direct());
    member.fill("k");

    admin.flushAll();

    member.awaitMiss("k");
    awaitCaching(member, "k");
  }

  @Test
  void unreadableMessageEmptiesTheCache() {
    Member member = direct();
    member.hear(direct());
    member.fill("k");

    admin.eval(
        "redis.call('XADD', KEYS[1], '*', 'from', 'x', 'message', 'noise', 'offset', 0)",
        1,
        logKey);

    member.awaitMiss("k");
  }

  @Test
  void messageThatAFailoverLosesIsMadeUpForByItsSender() {
    Member other = relayed();
    Member sender = direct();
    other.hear(sender);
    other.fill("k");
    holdRequests();
    long before = admin.xlen(logKey);

    sender.cache.remove("k");
    eventually(() -> assertThat(admin.xlen(logKey)).isGreaterThan(before));
    // What a replica that lagged would have. The reader's own place in the log is still there.
    admin.xdel(logKey, admin.xrevrange(logKey, "+", "-", 1).get(0).getID());
    released.complete(true);

    other.awaitMiss("k");
  }

  @Test
  void documentedAclRuleIsEnoughEvenOnAFullServerAndWithoutTracking() {
    String rule = "on >secret ~%s:* +@read +@write +@scripting +@connection -@dangerous +time";
    admin.aclSetUser("shop", rule.formatted(instances.namespace).split(" "));
    admin.aclSetUser("shop", "-client|tracking");
    admin.configSet("maxmemory", "1");
    String uri = server.uri().replace("//", "//shop:secret@");
    Member sender = new Member(instances, uri);
    Member other = new Member(instances, uri);
    other.fill("k", "bystander");

    sender.cache.remove("k");

    other.awaitMiss("k");
    assertThat(other.cache.get("bystander")).isEqualTo("old");
  }

  @Test
  void refusalIsExplainedAndTheCacheHoldsNothing() {
    admin.aclSetUser("shop", "on", ">secret", "~other:*", "+@all");
    Member member = new Member(instances, server.uri().replace("//", "//shop:secret@"));

    eventually(() -> assertThat(log.messages()).anyMatch(text -> text.contains("ACL rules")));
    member.awaitAvailable(false);
    member.fill("k");
    assertThat(member.cache.get("k")).isNull();
  }

  @Test
  void processesHearEachOtherAndOneThatDiesWithAMessageEmptiesTheOthers() throws IOException {
    Member member = direct();
    try (Peer peer = BroadcastPeer.start(relay.uri(), instances.namespace, "2s")) {
      assertThat(peer.ask("fill")).isEqualTo("old");
      member.cache.put(SPRING_KEY, "new");
      eventually(() -> assertThat(peer.ask("read")).isEqualTo("null"));
      peer.ask("write");
      member.awaitMiss(SPRING_KEY);

      relay.requests = text -> false;
      member.fill(SPRING_KEY);
      peer.ask("write");
    }

    member.awaitMiss(SPRING_KEY);
  }

  @Test
  void processesOutliveASentinelFailover() throws IOException {
    admin.configSet("repl-diskless-sync-delay", "0");
    try (Sentinels sentinels = new Sentinels(server);
        Peer peer = BroadcastPeer.start(sentinels.uri("main"), instances.namespace, "1h")) {
      Member member = new Member(instances, sentinels.uri("main"));
      outlive(
          member,
          peer,
          () -> {
            sentinels.failOver();
            server.kill();
          });
    }
  }

  @Test
  void processesOutliveAClusterFailover() throws IOException {
    try (Cluster cluster = new Cluster()) {
      cluster.start();
      try (Peer peer = BroadcastPeer.start(cluster.uri(), "b", "1h")) {
        outlive(new Member(instances, cluster.uri(), "redis.namespace=b"), peer, cluster::failOver);
        // This namespace's log was on the primary that failed.
        assertThat(cluster.admins.get(3).exists(Layout.broadcastKey("b", "log"))).isTrue();
      }
    }
  }

  private static void outlive(Member member, Peer peer, Runnable failover) {
    member.fill(SPRING_KEY);
    peer.ask("write");
    member.awaitMiss(SPRING_KEY);

    failover.run();
    member.cache.put(SPRING_KEY, "newer");
    eventually(() -> assertThat(peer.ask("read")).isEqualTo("null"));

    eventually(
        () -> {
          member.fill(SPRING_KEY);
          assertThat(member.cache.get(SPRING_KEY)).isNotNull();
        });
    peer.ask("write");
    member.awaitMiss(SPRING_KEY);
    member.manager.close();
  }
}
