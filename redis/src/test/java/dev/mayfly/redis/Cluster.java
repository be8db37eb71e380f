package dev.mayfly.redis;

import static dev.mayfly.redis.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.testing.RedisServer;
import java.util.ArrayList;
import java.util.List;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.params.MigrateParams;

/** Three primaries on loopback, and a replica of the first. */
final class Cluster implements AutoCloseable {
  private static final int SLOTS = 16384;

  final List<RedisServer> nodes = new ArrayList<>();
  final List<Jedis> admins = new ArrayList<>();

  void start() {
    for (int i = 0; i < 4; i++) {
      String busPort = String.valueOf(RedisServer.freePort());
      // It fails over when told to, and not when the machine is busy.
      String configuration =
          "cluster-enabled yes\ncluster-node-timeout 600000\nrepl-diskless-sync-delay 0\n";
      RedisServer node = RedisServer.startWithFile(configuration, "--cluster-port", busPort);
      nodes.add(node);
      Jedis admin = Instances.connect(node);
      admin.clusterSetConfigEpoch(i + 1);
      if (i < 3) {
        admin.clusterAddSlotsRange(i * SLOTS / 3, (i + 1) * SLOTS / 3 - 1);
      }
      String port = String.valueOf(node.port());
      admins.forEach(a -> a.sendCommand(Command.CLUSTER, "MEET", RedisServer.HOST, port, busPort));
      admins.add(admin);
    }
    eventually(() -> admins.get(3).clusterReplicate(admins.get(0).clusterMyId()));
    for (Jedis admin : admins) {
      eventually(() -> assertThat(admin.clusterInfo()).contains("cluster_state:ok"));
      eventually(() -> assertThat(admin.clusterNodes()).contains("slave"));
    }
  }

  /** Names only one node, and not the first. */
  String uri() {
    return nodes.get(1).uri().replace("redis:", "redis-cluster:");
  }

  /** Moves a slot between primaries, and runs {@code midway} when one of its keys has moved. */
  void migrate(int slot, int from, int to, Runnable midway) {
    Jedis source = admins.get(from);
    Jedis target = admins.get(to);
    target.clusterSetSlotImporting(slot, source.clusterMyId());
    source.clusterSetSlotMigrating(slot, target.clusterMyId());
    moveKeys(slot, from, to, 1);
    midway.run();
    moveKeys(slot, from, to, 100_000);
    target.clusterSetSlotNode(slot, target.clusterMyId());
    source.clusterSetSlotNode(slot, target.clusterMyId());
  }

  private void moveKeys(int slot, int from, int to, int count) {
    String[] keys = admins.get(from).clusterGetKeysInSlot(slot, count).toArray(String[]::new);
    int port = nodes.get(to).port();
    if (keys.length > 0) {
      admins.get(from).migrate(RedisServer.HOST, port, 60_000, new MigrateParams(), keys);
    }
  }

  /** Kills the first primary, once its replica has all of its writes, and promotes that. */
  void failOver() {
    Jedis primary = admins.get(0);
    primary.set("{b}marker", "");
    assertThat(primary.waitReplicas(1, 60_000)).isEqualTo(1);
    nodes.get(0).kill();
    admins.get(3).sendCommand(Command.CLUSTER, "FAILOVER", "TAKEOVER");
  }

  @Override
  public void close() {
    nodes.forEach(RedisServer::close);
    admins.forEach(Jedis::close);
  }
}
