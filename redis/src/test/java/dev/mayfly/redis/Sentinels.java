package dev.mayfly.redis;

import static dev.mayfly.redis.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.testing.RedisServer;
import redis.clients.jedis.Jedis;

/** A replica and a Sentinel for a primary, which the Sentinel calls "main". */
final class Sentinels implements AutoCloseable {
  final RedisServer replica;
  private final RedisServer sentinel;

  Sentinels(RedisServer primary) {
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

  String uri(String primaryName) {
    return "redis-sentinel://%s:%d/2?sentinel-password=watchword&primary=%s"
        .formatted(RedisServer.HOST, sentinel.port(), primaryName);
  }

  void failOver() {
    try (Jedis admin = Instances.connect(sentinel)) {
      admin.auth("watchword");
      eventually(() -> admin.sentinelFailover("main"));
    }
  }

  @Override
  public void close() {
    sentinel.close();
    replica.close();
  }
}
