package dev.mayfly.redis.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.internal.config.RedisSettings;
import dev.mayfly.testing.RedisServer;
import io.lettuce.core.protocol.CommandType;
import java.net.PasswordAuthentication;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

final class ConnectorTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  @Test
  void openConnectionLogsInAgainWhenTheCredentialsChange() throws InterruptedException {
    var user = new AtomicReference<>("old");
    var asked = new Semaphore(0);
    Supplier<PasswordAuthentication> credentials =
        () -> {
          asked.release();
          return new PasswordAuthentication(user.get(), "token".toCharArray());
        };
    ExecutorService workers = Executors.newCachedThreadPool();
    try (RedisServer server =
        RedisServer.startWithFile("user old on >token +@all\nuser new on >token +@all\n")) {
      var settings =
          new RedisSettings(
              server.uri(),
              "shop",
              TIMEOUT,
              TIMEOUT,
              List.of(),
              1,
              Optional.empty(),
              Optional.of(credentials),
              Optional.empty());
      var connector =
          new Connector(
              new Address(settings),
              TIMEOUT,
              Duration.ofMillis(5),
              workers,
              getClass().getClassLoader());
      try {
        Connection connection =
            connector.connect(new Endpoint(RedisServer.HOST, server.port())).join();
        Request whoAmI = Request.keyless(CommandType.ACL, "WHOAMI");
        assertThat(Replies.text(connection.send(whoAmI).join())).isEqualTo("old");

        user.set("new");
        asked.drainPermits();
        asked.acquire(2);

        assertThat(Replies.text(connection.send(whoAmI).join())).isEqualTo("new");
      } finally {
        connector.close();
        workers.shutdownNow();
      }
    }
  }

  @Test
  void redirectionWithoutAHostMeansTheSameHost() {
    var speaker = new Endpoint("cache.internal", 6379);

    assertThat(Fault.error("MOVED 7 :6380").redirection(speaker))
        .isEqualTo(new Endpoint("cache.internal", 6380));
    assertThat(Fault.error("ASK 7 ::1:6380").redirection(speaker))
        .isEqualTo(new Endpoint("::1", 6380));
  }
}
