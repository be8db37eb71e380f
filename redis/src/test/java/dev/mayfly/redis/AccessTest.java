package dev.mayfly.redis;

import static dev.mayfly.redis.Instances.COUNTS;
import static dev.mayfly.redis.Instances.UNTYPED;
import static dev.mayfly.redis.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.mayfly.Lifetime;
import dev.mayfly.testing.RecordingListener;
import dev.mayfly.testing.RecordingLog;
import dev.mayfly.testing.RedisServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import javax.cache.CacheException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import redis.clients.jedis.Jedis;

final class AccessTest {
  private static final String SECRET = "hunter2";

  @RegisterExtension final RecordingLog log = new RecordingLog();
  @RegisterExtension final Instances instances = new Instances();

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
  @CsvSource({"--requirepass other, password", "--rename-command HELLO OTHER, HELLO"})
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
  void tlsChecksTheServersCertificateAndShowsTheClients(@TempDir Path folder) throws Exception {
    Path store = folder.resolve("store.p12");
    Path pem = selfSigned(store, folder.resolve("all.pem"));
    String tls =
        "tls-cert-file %1$s\ntls-key-file %1$s\ntls-ca-cert-file %1$s".formatted("\"" + pem + "\"");
    try (RedisServer server =
        RedisServer.startWithFile(tls, "--port", "0", "--tls-port", RedisServer.PORT)) {
      String stores =
          "?trust-store=%1$s&trust-store-password=%2$s&key-store=%1$s&key-store-password=%2$s"
              .formatted(store, SECRET);
      var listener = new RecordingListener<String, Long>();
      String uri = "rediss://" + at(server) + stores;
      instances.cache(uri, COUNTS.withListener(listener.asynchronous()));
      var impatient = instances.cache(uri, UNTYPED, "redis.timeout=500ms");

      eventually(() -> impatient.put("k", 1L));
      assertThat(listener.await(1)).containsExactly("CREATED k=1");
      String untrusted = "rediss://" + at(server);
      String otherName = "rediss://localhost:" + server.port() + stores;
      for (String refused : List.of(untrusted, otherName)) {
        assertThatThrownBy(() -> instances.cache(refused, COUNTS).get("k"))
            .hasMessageContaining("Check the certificates");
      }

      eventually(() -> impatient.get("k"));
      server.signal("STOP");
      assertThatThrownBy(() -> impatient.put("k", new byte[15 << 20]))
          .hasMessageContaining("500 ms");
      assertThatThrownBy(() -> impatient.get("k")).hasMessageContaining("500 ms");
    }
  }

  /** Makes a key store for 127.0.0.1, and the same key and certificate as the server wants them. */
  private static Path selfSigned(Path store, Path pem) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of("-genkeypair -alias a -keyalg EC -dname CN=test".split(" ")));
    command.addAll(List.of("-ext", "san=ip:" + RedisServer.HOST, "-storepass", SECRET));
    command.addAll(List.of("-keystore", store.toString()));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    KeyStore keys = KeyStore.getInstance(store.toFile(), SECRET.toCharArray());
    return Files.writeString(
        pem,
        block("CERTIFICATE", keys.getCertificate("a").getEncoded())
            + block("PRIVATE KEY", keys.getKey("a", SECRET.toCharArray()).getEncoded()));
  }

  private static String block(String kind, byte[] bytes) {
    return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
        .formatted(kind, Base64.getMimeEncoder().encodeToString(bytes));
  }
}
