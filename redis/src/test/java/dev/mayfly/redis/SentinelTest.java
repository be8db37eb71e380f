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
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.clients.jedis.Jedis;

@Tag("slow")
final class SentinelTest {
  @AutoClose
  private final RedisServer primary = RedisServer.start("--repl-diskless-sync-delay", "0");

  @AutoClose private final Sentinels sentinels = new Sentinels(primary);
  @RegisterExtension final Instances instances = new Instances();
  @RegisterExtension final Clients clients = new Clients();

  private void awaitReplication() {
    try (Jedis admin = Instances.connect(primary)) {
      admin.set("marker", "");
      assertThat(admin.waitReplicas(1, 60_000)).isEqualTo(1);
    }
  }

  @Test
  void entriesDeadlinesAndListenersSurviveThePrimarysDeath() {
    var listener = new RecordingListener<String, Long>();
    instances.cache(sentinels.uri("main"), COUNTS.withListener(listener.asynchronous()));
    var cache = instances.cache(sentinels.uri("main"), COUNTS);
    cache.set("k", 1L, Lifetime.of(Duration.ofHours(1)));
    long deadline = cache.pexpireTime("k");
    assertThat(listener.await(1)).containsExactly("CREATED k=1");
    awaitReplication();

    sentinels.failOver();
    primary.kill();

    assertThat(cache.increment("k", 1, Lifetime.FOREVER)).isEqualTo(2);
    assertThat(cache.pexpireTime("k")).isEqualTo(deadline);
    assertThat(listener.await(1)).containsExactly("UPDATED k=1>2");
  }

  @Test
  void cacheLeavesAnOldPrimaryThatStillAnswers() {
    var near = instances.cache(sentinels.uri("main"), COUNTS.withNearCacheMaxEntries(10));
    near.put("k", 1L);
    near.get("k");
    awaitReplication();

    sentinels.failOver();
    var direct = instances.cache(sentinels.replica.uri() + "/2", COUNTS);
    eventually(() -> direct.put("k", 2L));

    eventually(() -> assertThat(near.get("k")).isEqualTo(2));
    assertThatThrownBy(() -> instances.cache(sentinels.uri("misspelt"), COUNTS).get("k"))
        .hasMessageContaining("watches no primary named misspelt");
  }

  @Test
  void demotedPrimaryIsNotUsedThoughASentinelStillNamesIt() {
    Client client = clients.openImpatient(sentinels.uri("main"));
    Client patient = clients.open(sentinels.uri("main"), Clients.PATIENT);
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
