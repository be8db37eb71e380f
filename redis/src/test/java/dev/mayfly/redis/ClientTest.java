package dev.mayfly.redis;

import static dev.mayfly.redis.Clients.failureOf;
import static dev.mayfly.redis.Clients.get;
import static dev.mayfly.redis.Clients.increment;
import static dev.mayfly.redis.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.mayfly.StoreUnavailableException.Outcome;
import dev.mayfly.redis.client.Client;
import dev.mayfly.redis.client.Request;
import dev.mayfly.redis.client.Script;
import dev.mayfly.redis.client.ServerException;
import dev.mayfly.redis.client.Servers;
import java.io.IOException;
import java.net.PasswordAuthentication;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The calls that do not block, on which all others stand. */
final class ClientTest {
  @RegisterExtension static final SharedServer server = new SharedServer();
  @RegisterExtension final Clients clients = new Clients();

  /** Keeps the next client from connecting until the returned future is completed. */
  private CompletableFuture<Void> holdConnections() {
    var released = new CompletableFuture<Void>();
    clients.credentials =
        () -> {
          released.join();
          return new PasswordAuthentication("default", "any".toCharArray());
        };
    return released;
  }

  @Test
  void sendsWaitForNoConnectionAndThenLeaveTogetherInOrder() throws IOException {
    try (Relay relay = new Relay(server.process())) {
      var released = holdConnections();
      Client client = clients.open(relay.uri(), Clients.PATIENT);
      List<String> packets = new CopyOnWriteArrayList<>();
      relay.requests = packets::add;

      var replies = IntStream.range(0, 5000).mapToObj(i -> client.send(increment("k"))).toList();
      assertThat(replies).noneMatch(CompletableFuture::isDone);
      released.complete(null);

      assertThat(replies.stream().map(client::await).toList())
          .isEqualTo(LongStream.rangeClosed(1, 5000).boxed().toList());
      assertThat(packets).hasSizeLessThan(1000);
    }
  }

  @Test
  void writeThatTimesOutUnsentIsNeverSent() {
    var released = holdConnections();
    Client client = clients.open(server.uri(), Clients.PATIENT);

    ServerException failure = failureOf(client.within(1_000_000), increment("k"));
    released.complete(null);

    assertThat(failure.outcome()).isEqualTo(Outcome.NOT_WRITTEN);
    assertThat(failure.isOutage()).isTrue();
    assertThat(client.isAvailable()).isTrue();
    assertThat(client.call(increment("k"))).isEqualTo(1L);
  }

  @Test
  void stageThatWaitsForTheServerOnTheIoThreadFailsInsteadOfHanging() {
    var released = holdConnections();
    Client client = clients.open(server.uri(), Clients.PATIENT);
    var nested = client.send(get("k")).thenApply(reply -> client.call(get("k")));
    var failure = nested.handle((reply, thrown) -> thrown.getCause());
    released.complete(null);

    // Not by join(), with which this thread could run the stages itself.
    eventually(() -> assertThat(failure).isDone());
    assertThat(failure.join()).hasMessageContainingAll("'orders'", "would never finish");
  }

  @Test
  void longListThatFailsLateSaysThatItMayHaveWritten() {
    Client client = clients.open(server.uri(), Clients.PATIENT);
    server.admin().lpush("list", "item");
    List<Request> requests = new ArrayList<>(Collections.nCopies(512, increment("k")));
    requests.add(get("list"));

    Throwable failure = client.sendAll(requests).handle((replies, thrown) -> thrown).join();

    assertThat(failure).isInstanceOf(ServerException.class);
    assertThat(((ServerException) failure).outcome()).isEqualTo(Outcome.UNKNOWN);
    assertThat(server.admin().get("k")).isEqualTo("512");
  }

  @Test
  void largeWritesTakeTurnsInsteadOfFillingDirectMemory() throws IOException {
    try (Relay relay = new Relay(server.process())) {
      Client client = clients.open(relay.uri(), Clients.PATIENT);
      var count = new Script("return redis.call('INCR', KEYS[1])");
      Request large = Request.write(count, new byte[][] {{'k'}}, (Object) new byte[1 << 20]);
      client.call(large);
      relay.rewriteReplies = text -> "";

      var replies = client.within(1_000_000_000).sendAll(Collections.nCopies(10, large));

      assertThatThrownBy(replies::join).hasCauseInstanceOf(ServerException.class);
      assertThat(Long.parseLong(server.admin().get("k"))).isLessThanOrEqualTo(1 + 2);
    }
  }

  @Test
  void scriptThatTheServerHasForgottenRunsOnce() {
    Client client = clients.open(server.uri(), Clients.PATIENT);
    client.call(increment("k"));
    server.admin().scriptFlush();

    assertThat(client.call(increment("k"))).isEqualTo(2L);
  }

  @Test
  void repliesKeepTheirShape() {
    Client client = clients.open(server.uri(), Clients.PATIENT);
    var nested = new Script("return {{}, {{1}, false}, {{{2}}}, 3}");

    Object reply = client.call(Request.repeatable(nested, new byte[][] {{'k'}}));

    assertThat(reply).hasToString("[[], [[1], null], [[[2]]], 3]");
  }

  @Test
  void callAfterClosingFailsAtOnce() {
    Servers servers = clients.servers(server.uri(), Clients.PATIENT);
    servers.close();

    assertThat(failureOf(servers.clientFor("orders"), increment("k")))
        .hasMessageContainingAll("manager is closed", "Nothing was written.");
  }

  @Test
  void thousandsOfVirtualThreadsAreAllServed() throws Exception {
    assumeTrue(Runtime.version().feature() >= 21, "Virtual threads came with Java 21");
    Client client = clients.open(server.uri(), Clients.PATIENT);
    var threads =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);

    var calls =
        IntStream.range(0, 20_000)
            .mapToObj(
                i -> CompletableFuture.supplyAsync(() -> client.call(increment("k")), threads))
            .toList();

    assertThat(new HashSet<>(calls.stream().map(CompletableFuture::join).toList())).hasSize(20_000);
  }
}
