package dev.mayfly.redis;

import static dev.mayfly.redis.Clients.failureOf;
import static dev.mayfly.redis.Clients.get;
import static dev.mayfly.redis.Clients.increment;
import static dev.mayfly.redis.Instances.COUNTS;
import static dev.mayfly.redis.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.mayfly.Lifetime;
import dev.mayfly.redis.client.Client;
import dev.mayfly.testing.RecordingListener;
import dev.mayfly.testing.RecordingLog;
import dev.mayfly.testing.RedisServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.PasswordAuthentication;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import javax.cache.CacheException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.params.ClientKillParams;

@Tag("slow")
final class AccessTest {
  private static final String SECRET = "hunter2";

  @RegisterExtension final RecordingLog log = new RecordingLog();
  @RegisterExtension final Instances instances = new Instances();
  @RegisterExtension final Clients clients = new Clients();

  private static String at(RedisServer server) {
    return RedisServer.HOST + ":" + server.port();
  }

  @Test
  void passwordAndDatabaseComeFromTheUri() {
    try (RedisServer server = RedisServer.start("--requirepass", "p@ss+w/rd");
        Jedis admin = Instances.connect(server)) {
      instances.cache("redis://:p%40ss+w%2Frd@" + at(server) + "/3", COUNTS).put("k", 1L);

      admin.auth("p@ss+w/rd");
      assertThat(admin.info("keyspace")).contains("db3:keys=1");
    }
  }

  @Test
  void documentedAclRulesSuffice() throws IOException {
    String rules =
        Files.readAllLines(Path.of("../docs/redis.md")).stream()
            .filter(line -> line.startsWith("user shop "))
            .findFirst()
            .orElseThrow();
    try (RedisServer server = RedisServer.startWithFile("user default off\n" + rules)) {
      var listener = new RecordingListener<String, Long>();
      var configuration = COUNTS.withNearCacheMaxEntries(10).withListener(listener.synchronous());
      String uri = "redis://shop:change-me@" + at(server) + "/1";
      var cache = instances.cache(uri, configuration, "redis.namespace=shop");

      cache.set("k", 1L, Lifetime.of(Duration.ofMillis(1)));
      assertThat(listener.await(2)).containsExactly("CREATED k=1", "EXPIRED k=1");
      cache.put("k", 2L);
      assertThat(cache.getAll(Set.of("k", "absent"))).hasSize(1);
      cache.getCacheManager().destroyCache("orders");
      assertThat(log.messages()).isEmpty();

      assertThatThrownBy(() -> instances.cache(uri, COUNTS).get("private"))
          .hasMessageContainingAll("NOPERM", "ACL")
          .hasMessageNotContaining("private");
    }
  }

  @ParameterizedTest
  @CsvSource({"--requirepass other, password", "--rename-command HELLO OTHER, RESP3"})
  void passwordReachesNoMessageOrLog(String arguments, String explanation) {
    try (RedisServer server = RedisServer.start(arguments.split(" "))) {
      var listener = new RecordingListener<String, Long>();
      var configuration = COUNTS.withNearCacheMaxEntries(10).withListener(listener.synchronous());
      var cache = instances.cache("redis://:" + SECRET + "@" + at(server), configuration);

      Throwable failure = catchThrowable(() -> cache.put("k", 1L));

      assertThat(failure).hasMessageContainingAll(explanation, "Nothing was written.");
      assertHides(failure);
      eventually(() -> assertThat(log.messages()).anyMatch(line -> line.contains("invalidations")));
      assertThat(log.messages()).noneMatch(line -> line.contains(SECRET));
    }
  }

  private static void assertHides(Throwable failure) {
    var trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    assertThat(trace.toString()).doesNotContain(SECRET);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "http://:hunter2@127.0.0.1                          | not of the form",
        "redis://hunter2@127.0.0.1                          | not of the form",
        "redis://:hunter2@x@127.0.0.1                       | Percent-encode",
        "redis://:hunter2%@127.0.0.1                        | stray %",
        "redis://:hunter2                                   | name[:port]",
        "redis://:hunter2@127.0.0.1:70000                   | port outside",
        "redis://:hunter2@127.0.0.1:1,127.0.0.1:2           | several hosts",
        "redis://127.0.0.1?password=hunter2                 | has an option",
        "redis://127.0.0.1?trust-store-password=hunter2     | has an option",
        "redis-sentinel://:hunter2@127.0.0.1                | ?primary=NAME",
        "redis-cluster://:hunter2@127.0.0.1/1               | only 0",
        "rediss://:hunter2@127.0.0.1?trust-store=absent.p12 | absent.p12"
      })
  void badUriIsExplainedWithoutBeingQuoted(String uri, String explanation) {
    Throwable failure = catchThrowable(() -> instances.cache(uri, COUNTS));

    assertThat(failure)
        .isInstanceOf(CacheException.class)
        .hasMessageContainingAll("mayfly.redis.uri", explanation);
    assertHides(failure);
  }

  @Test
  void eachNewConnectionAsksForTheCredentials() {
    try (RedisServer server = RedisServer.start();
        Jedis admin = Instances.connect(server)) {
      var token = new AtomicReference<>("first");
      clients.credentials = () -> new PasswordAuthentication("shop", token.get().toCharArray());
      admin.aclSetUser("shop", "on", ">first", "~*", "+@all");
      Client client = clients.open(server.uri(), Clients.PATIENT);
      client.call(increment("k"));

      admin.aclSetUser("shop", "resetpass", ">second");
      admin.clientKill(ClientKillParams.clientKillParams().user("shop"));

      assertThat(failureOf(client, get("k"))).hasMessageContaining("WRONGPASS");
      token.set("second");
      assertThat(client.call(increment("k"))).isEqualTo(2L);
    }
  }

  @Test
  void supplierOfCredentialsThatFailsIsNamedAndAskedAgain() {
    try (RedisServer server = RedisServer.start("--requirepass", SECRET)) {
      var token = new AtomicReference<String>();
      clients.credentials = () -> new PasswordAuthentication(null, token.get().toCharArray());
      Client client = clients.open(server.uri(), Clients.PATIENT);

      assertThat(failureOf(client, increment("k")))
          .hasMessageContainingAll("supplier of credentials", "Nothing was written.");
      token.set(SECRET);
      assertThat(client.call(increment("k"))).isEqualTo(1L);
    }
  }
}
