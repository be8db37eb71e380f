package dev.mayfly.redis;

import static dev.mayfly.redis.Clients.failureOf;
import static dev.mayfly.redis.Clients.get;
import static dev.mayfly.redis.Clients.increment;
import static dev.mayfly.redis.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.StoreUnavailableException.Outcome;
import dev.mayfly.redis.client.Client;
import dev.mayfly.redis.client.Request;
import dev.mayfly.redis.client.ServerException;
import dev.mayfly.testing.RecordingLog;
import dev.mayfly.testing.RedisServer;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.clients.jedis.Jedis;

/** A call that answers at once shows here as a future that has failed before it is returned. */
final class BreakerTest {
  @AutoClose private final RedisServer server = RedisServer.start();
  @RegisterExtension final RecordingLog log = new RecordingLog();
  @RegisterExtension final Clients clients = new Clients();

  static void assertFailsAtOnce(Client client, Request request) {
    assertThat(client.send(request)).isCompletedExceptionally();
    ServerException failure = failureOf(client, request);
    assertThat(failure.isOutage()).isTrue();
    assertThat(failure.outcome()).isEqualTo(Outcome.NOT_WRITTEN);
  }

  /** Returns once the server has been silent for long enough that one time-out proves it. */
  private static void awaitSilence() {
    Waiting.until(System.currentTimeMillis() + Clients.IMPATIENT.toMillis() / 2);
  }

  @Test
  void oneTimeOutOpensItHoweverManyCallAndRecoveryNeedsNoCall() throws InterruptedException {
    Client client = clients.openImpatient(server.uri());
    var recoveries = new Semaphore(0);
    client.addRecoveryListener(recoveries::release);
    int earlierLines = log.messages().size();
    server.signal("STOP");
    awaitSilence();

    var calls = IntStream.range(0, 5000).mapToObj(i -> client.send(get("k"))).toList();
    calls.forEach(call -> assertThatThrownBy(call::join).hasCauseInstanceOf(ServerException.class));

    assertThat(client.isAvailable()).isFalse();
    assertFailsAtOnce(client, increment("k"));
    server.signal("CONT");
    recoveries.acquire();
    assertThat(client.isAvailable()).isTrue();
    assertThat(log.messages().stream().skip(earlierLines).limit(3))
        .satisfiesExactly(
            line -> assertThat(line).contains(":" + server.port(), "is unavailable"),
            line -> assertThat(line).contains(":" + server.port(), "answers again"));
    eventually(() -> assertThat(client.call(get("k"))).isNull());
  }

  @Test
  void serverThatIsDownFromTheStartIsFoundOnceItIsUp() {
    server.kill();
    Client client = clients.open(server.uri(), Clients.IMPATIENT);

    assertThat(failureOf(client, increment("k")).outcome()).isEqualTo(Outcome.NOT_WRITTEN);
    assertFailsAtOnce(client, increment("k"));
    server.restart();

    eventually(() -> assertThat(client.isAvailable()).isTrue());
    eventually(() -> assertThat(client.call(get("k"))).isNull());
  }

  @Test
  void sentinelThatIsDownFromTheStartOpensItToo() {
    String watch = "sentinel monitor main %s %d 1\n".formatted(RedisServer.HOST, server.port());
    try (RedisServer sentinel = RedisServer.startWithFile(watch, "--sentinel")) {
      sentinel.kill();
      String uri = sentinel.uri().replace("redis:", "redis-sentinel:") + "?primary=main";
      Client client = clients.open(uri, Clients.IMPATIENT);

      failureOf(client, get("k"));
      assertFailsAtOnce(client, get("k"));
      sentinel.restart();

      eventually(() -> assertThat(client.call(get("k"))).isNull());
    }
  }

  @Test
  void callsWhileItIsOpenReachNoServerAndProbesComeOneAtATime() throws IOException {
    try (Relay relay = new Relay(server)) {
      Client client = clients.openImpatient(relay.uri());
      var probes = new AtomicInteger();
      // Connections come about, but reads get no reply.
      relay.rewriteReplies = text -> text.matches("(_|:0)\r\n") ? "" : text;
      relay.requests = text -> !text.contains("EXISTS") || probes.incrementAndGet() > 0;
      eventually(() -> assertThat(client.send(get("k"))).isCompletedExceptionally());

      eventually(
          () -> {
            assertFailsAtOnce(client, increment("k"));
            assertThat(probes).hasValueGreaterThan(1);
          });

      try (Jedis admin = Instances.connect(server)) {
        assertThat(admin.exists("k")).isFalse();
        // The operator's and the probe's.
        eventually(() -> assertThat(admin.clientList().lines()).hasSizeLessThan(3));
      }
    }
  }

  @Test
  void serverThatIsLoadingCountsAsDown() throws IOException {
    try (Relay relay = new Relay(server)) {
      Client client = clients.openImpatient(relay.uri());
      String loading = "-LOADING Redis is loading the dataset\r\n";

      // A time-out that strikes while a retry is on its way blames the silence instead.
      eventually(
          () -> {
            relay.rewriteReplies = text -> text;
            eventually(() -> client.call(get("k")));
            relay.rewriteReplies = text -> text.matches("(_|:0)\r\n") ? loading : text;
            assertThat(failureOf(client, get("k"))).hasMessageContaining("LOADING");
          });
      eventually(() -> assertFailsAtOnce(client, get("k")));
      relay.rewriteReplies = text -> text;

      eventually(() -> assertThat(client.call(get("k"))).isNull());
    }
  }

  @Test
  void refusalsAndAFullServerAreNoOutage() {
    Client client = clients.open(server.uri(), Clients.PATIENT);
    Client stranger = clients.open(server.uri().replace("//", "//nobody:x@"), Clients.PATIENT);
    try (Jedis admin = Instances.connect(server)) {
      admin.configSet("maxmemory", "1");
      admin.aclSetUser("default", "-get");
    }

    assertThat(
            List.of(
                failureOf(client, increment("k")),
                failureOf(client, get("k")),
                failureOf(stranger, get("k"))))
        .noneMatch(ServerException::isOutage)
        .map(ServerException::isFull)
        .containsExactly(true, false, false);
    assertThat(List.of(client, stranger)).allMatch(Client::isAvailable);
  }
}
