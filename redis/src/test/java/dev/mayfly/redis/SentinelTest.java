package dev.mayfly.redis;

import static dev.mayfly.redis.Clients.failureOf;
import static dev.mayfly.redis.Clients.get;
import static dev.mayfly.redis.Clients.increment;
import static dev.mayfly.redis.Instances.COUNTS;
import static dev.mayfly.redis.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.Lifetime;
import dev.mayfly.redis.client.Client;
import dev.mayfly.testing.RecordingListener;
import dev.mayfly.testing.RedisServer;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.clients.jedis.Jedis;

final class SentinelTest {
  @AutoClose
  private final RedisServer primary = RedisServer.start("--repl-diskless-sync-delay", "0");

  @AutoClose private RedisServer replica;
  @AutoClose private RedisServer sentinel;
  @RegisterExtension final Instances instances = new Instances();
  @RegisterExtension final Clients clients = new Clients();

  @BeforeEach
  void startServers() {
    replica = RedisServer.start("--replicaof", RedisServer.HOST, String.valueOf(primary.port()));
    try (Jedis admin = Instances.connect(replica)) {
      eventually(() -> assertThat(admin.info("replication")).contains("master_link_status:up"));
    }
    // It fails over when told to, and not when the machine is busy.
    sentinel =
        RedisServer.startWithFile(
            """
            requirepass watchword
            sentinel monitor main %s %d 1
            sentinel down-after-milliseconds main 600000
            """
                .formatted(RedisServer.HOST, primary.port()),
            "--sentinel");
  }

  private String uri(String primaryName) {
    return "redis-sentinel://%s:%d/2?sentinel-password=watchword&primary=%s"
        .formatted(RedisServer.HOST, sentinel.port(), primaryName);
  }

  private void awaitReplication() {
    try (Jedis admin = Instances.connect(primary)) {
      admin.set("marker", "");
      assertThat(admin.waitReplicas(1, 60_000)).isEqualTo(1);
    }
  }

  private void failOver() {
    try (Jedis admin = Instances.connect(sentinel)) {
      admin.auth("watchword");
      eventually(() -> admin.sentinelFailover("main"));
    }
  }

  @Test
  void entriesDeadlinesAndListenersSurviveThePrimarysDeath() {
    var listener = new RecordingListener<String, Long>();
    instances.cache(uri("main"), COUNTS.withListener(listener.asynchronous()));
    var cache = instances.cache(uri("main"), COUNTS);
    cache.set("k", 1L, Lifetime.of(Duration.ofHours(1)));
    long deadline = cache.pexpireTime("k");
    assertThat(listener.await(1)).containsExactly("CREATED k=1");
    awaitReplication();

    failOver();
    primary.kill();

    assertThat(cache.increment("k", 1, Lifetime.FOREVER)).isEqualTo(2);
    assertThat(cache.pexpireTime("k")).isEqualTo(deadline);
    assertThat(listener.await(1)).containsExactly("UPDATED k=1>2");
  }

  @Test
  void cacheLeavesAnOldPrimaryThatStillAnswers() {
    var near = instances.cache(uri("main"), COUNTS.withNearCacheMaxEntries(10));
    near.put("k", 1L);
    near.get("k");
    awaitReplication();

    failOver();
    var direct = instances.cache(replica.uri() + "/2", COUNTS);
    eventually(() -> direct.put("k", 2L));

    eventually(() -> assertThat(near.get("k")).isEqualTo(2));
    assertThatThrownBy(() -> instances.cache(uri("misspelt"), COUNTS).get("k"))
        .hasMessageContaining("watches no primary named misspelt");
  }

  @Test
  void demotedPrimaryIsNotUsedThoughASentinelStillNamesIt() {
    Client client = clients.openImpatient(uri("main"));
    Client patient = clients.open(uri("main"), Clients.PATIENT);
    patient.call(get("k"));
    try (Jedis admin = Instances.connect(primary)) {
      admin.replicaof(RedisServer.HOST, RedisServer.freePort());
      var write = patient.send(increment("k"));

      eventually(
          () ->
              assertThat(failureOf(client, increment("other")))
                  .hasMessageContainingAll("READONLY", "Nothing was written."));
      assertThat(failureOf(client, get("k")).isOutage()).isTrue();
      admin.replicaofNoOne();

      assertThat(write.join()).isEqualTo(1L);
      eventually(() -> assertThat(client.call(get("other"))).isNull());
    }
  }
}
