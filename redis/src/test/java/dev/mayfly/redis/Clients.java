package dev.mayfly.redis;

import static dev.mayfly.redis.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.mayfly.internal.config.RedisSettings;
import dev.mayfly.redis.client.Client;
import dev.mayfly.redis.client.Request;
import dev.mayfly.redis.client.Script;
import dev.mayfly.redis.client.ServerException;
import dev.mayfly.redis.client.Servers;
import io.lettuce.core.protocol.CommandType;
import java.net.PasswordAuthentication;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Opens clients with no cache above them. Keep it in a field marked {@code @RegisterExtension}. */
final class Clients implements AfterEachCallback {
  static final Duration PATIENT = Duration.ofSeconds(30);
  static final Duration IMPATIENT = Duration.ofMillis(300);

  private static final Script INCREMENT = new Script("return redis.call('INCR', KEYS[1])");

  private final List<Servers> opened = new ArrayList<>();

  // For the clients that are opened next.
  Supplier<PasswordAuthentication> credentials;
  SSLContext sslContext;

  static Request get(String key) {
    return Request.command(CommandType.GET, key.getBytes(UTF_8));
  }

  static Request increment(String key) {
    return Request.write(INCREMENT, new byte[][] {key.getBytes(UTF_8)});
  }

  static ServerException failureOf(Client client, Request request) {
    ServerException failure =
        catchThrowableOfType(ServerException.class, () -> client.call(request));
    assertThat(failure).isNotNull();
    return failure;
  }

  RedisSettings settings(String uri, Duration timeout) {
    return new RedisSettings(
        uri,
        "shop",
        timeout,
        PATIENT,
        List.of(),
        Long.MAX_VALUE,
        Optional.empty(),
        Optional.ofNullable(credentials),
        Optional.ofNullable(sslContext));
  }

  Servers servers(String uri, Duration timeout) {
    Servers servers = new Servers(settings(uri, timeout), getClass().getClassLoader());
    opened.add(servers);
    return servers;
  }

  Client open(String uri, Duration timeout) {
    return servers(uri, timeout).clientFor("orders");
  }

  /** Opens a client with a short time-out, and waits until it has a connection. */
  Client openImpatient(String uri) {
    Client client = open(uri, IMPATIENT);
    eventually(() -> client.call(get("k")));
    return client;
  }

  @Override
  public void afterEach(ExtensionContext context) {
    opened.forEach(Servers::close);
  }
}
