package dev.mayfly.redis;

import static dev.mayfly.redis.Instances.COUNTS;
import static dev.mayfly.redis.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.redis.client.Servers;
import dev.mayfly.redis.client.Watcher;
import dev.mayfly.testing.RecordingLog;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.clients.jedis.args.ClientType;
import redis.clients.jedis.params.ClientKillParams;

/** How an instance hears of changes. NearCacheTest has what a near cache makes of that. */
final class TrackingTest {
  @RegisterExtension static final SharedServer server = new SharedServer();
  @RegisterExtension final RecordingLog log = new RecordingLog();
  @RegisterExtension final Instances instances = new Instances();
  @RegisterExtension final Clients clients = new Clients();

  private static final class RecordingWatcher implements Watcher {
    final BlockingQueue<String> news = new LinkedBlockingQueue<>();
    final Semaphore heartbeats = new Semaphore(0);
    volatile CompletableFuture<Void> gate = CompletableFuture.completedFuture(null);
    private final String prefix;

    RecordingWatcher(String prefix) {
      this.prefix = prefix;
    }

    @Override
    public List<String> prefixes() {
      return List.of(prefix);
    }

    @Override
    public void changed(String key) {
      news.add(key);
      gate.join();
    }

    @Override
    public void changedAll() {
      news.add("all");
    }

    @Override
    public void trustUntil(long nanos) {
      heartbeats.release();
    }
  }

  private static RecordingWatcher watch(Servers servers, String prefix)
      throws InterruptedException {
    var watcher = new RecordingWatcher(prefix);
    servers.invalidations().add(watcher);
    assertThat(watcher.news.take()).isEqualTo("all");
    return watcher;
  }

  @Test
  void watcherThatComesOrGoesCostsTheOthersNothing() throws InterruptedException {
    Servers servers = clients.servers(server.uri(), Clients.PATIENT);
    var first = watch(servers, "a:");

    servers.invalidations().remove(watch(servers, "b:"));
    var again = watch(servers, "b:");
    server.admin().mset("a:1", "", "b:1", "");

    assertThat(first.news.take()).isEqualTo("a:1");
    assertThat(again.news.take()).isEqualTo("b:1");
  }

  @Test
  void watcherIsToldWhenItMayHaveMissedAChange() throws InterruptedException {
    var watcher = watch(clients.servers(server.uri(), Clients.PATIENT), "a:");

    server.admin().clientKill(ClientKillParams.clientKillParams().type(ClientType.NORMAL));

    assertThat(watcher.news.take()).isEqualTo("all");
    server.admin().set("a:1", "");
    assertThat(watcher.news.take()).isEqualTo("a:1");
  }

  @Test
  void watcherThatFallsFarBehindStartsAfresh() throws InterruptedException {
    var watcher = watch(clients.servers(server.uri(), Clients.PATIENT), "a:");
    watcher.gate = new CompletableFuture<>();

    try {
      server.admin().set("a:1", "");
      assertThat(watcher.news.take()).isEqualTo("a:1");
      // Each flush is a message of its own.
      server.admin().eval("for i = 1, 60000 do redis.call('FLUSHDB') end");

      eventually(() -> assertThat(server.admin().clientList()).doesNotContain("flags=tB"));
    } finally {
      watcher.gate.complete(null);
    }
    eventually(() -> assertThat(server.admin().clientList()).contains("flags=tB"));
  }

  @Test
  void idleWatchersCostThreeCommandsASecondBetweenThem() throws InterruptedException {
    Servers servers = clients.servers(server.uri(), Clients.PATIENT);
    watch(servers, "a:");
    var watcher = watch(servers, "b:");
    long startNanos = System.nanoTime();
    server.admin().configResetStat();

    watcher.heartbeats.drainPermits();
    watcher.heartbeats.acquire(3);

    long commands = statistic("total_commands_processed");
    double seconds = (System.nanoTime() - startNanos) / 1e9;
    // The reset counts itself, and a heartbeat can fall on each end.
    assertThat(commands - 3.0).isLessThan(3 * seconds);
  }

  @Test
  void serverThatRefusesTrackingGetsOneWarningAndNoFurtherConnections() {
    server.admin().aclSetUser("untracked", "on", ">secret", "~*", "+@all", "-client|tracking");
    server.admin().configResetStat();
    String uri = server.uri().replace("//", "//untracked:secret@");
    var near = instances.cache(uri, COUNTS.withNearCacheMaxEntries(10));
    near.put("k", 1L);
    eventually(() -> assertThat(log.messages()).isNotEmpty());

    Waiting.until(System.currentTimeMillis() + 800);

    assertThat(statistic("total_connections_received")).isEqualTo(2);
    assertThat(log.messages()).singleElement().asString().contains("no invalidations", "NOPERM");
    near.get("k");
    instances.cache(server.uri(), COUNTS).put("k", 2L);
    assertThat(near.get("k")).isEqualTo(2);
  }

  private static long statistic(String name) {
    return Long.parseLong(
        server.admin().info("stats").replaceAll("(?s).*" + name + ":(\\d+).*", "$1"));
  }
}
