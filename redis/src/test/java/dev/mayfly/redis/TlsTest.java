package dev.mayfly.redis;

import static dev.mayfly.redis.Clients.failureOf;
import static dev.mayfly.redis.Clients.get;
import static dev.mayfly.redis.Clients.increment;
import static dev.mayfly.redis.Instances.COUNTS;
import static dev.mayfly.redis.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.redis.client.Client;
import dev.mayfly.redis.client.Request;
import dev.mayfly.redis.client.Script;
import dev.mayfly.redis.client.ServerException;
import dev.mayfly.testing.RecordingListener;
import dev.mayfly.testing.RedisServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;

final class TlsTest {
  private static final String SECRET = "hunter2";

  /** For the address 127.0.0.1 alone. */
  private static Certificate byAddress;

  /** For the name localhost alone. */
  private static Certificate byName;

  @RegisterExtension final Instances instances = new Instances();
  @RegisterExtension final Clients clients = new Clients();

  /** A self-signed certificate and its key: in a key store, and as a server wants them. */
  private record Certificate(Path store, Path pem) {
    String uriOptions() {
      return "?trust-store=%1$s&trust-store-password=%2$s&key-store=%1$s&key-store-password=%2$s"
          .formatted(store, SECRET);
    }

    SSLContext context() throws Exception {
      KeyStore keys = KeyStore.getInstance(store.toFile(), SECRET.toCharArray());
      var identity = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      identity.init(keys, SECRET.toCharArray());
      var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(keys);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(identity.getKeyManagers(), trust.getTrustManagers(), null);
      return context;
    }

    RedisServer startServer(String configuration) {
      String files =
          "tls-cert-file %1$s\ntls-key-file %1$s\ntls-ca-cert-file %1$s\n"
              .formatted("\"" + pem + "\"");
      return RedisServer.startWithFile(
          files + configuration, "--port", "0", "--tls-port", RedisServer.PORT);
    }
  }

  @BeforeAll
  static void makeCertificates(@TempDir Path folder) throws Exception {
    byAddress = selfSigned(folder.resolve("address"), "ip:" + RedisServer.HOST);
    byName = selfSigned(folder.resolve("name"), "dns:localhost");
  }

  private static Certificate selfSigned(Path folder, String subject) throws Exception {
    Path store = Files.createDirectory(folder).resolve("store.p12");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of("-genkeypair -alias a -keyalg EC -dname CN=test".split(" ")));
    command.addAll(List.of("-ext", "san=" + subject, "-storepass", SECRET));
    command.addAll(List.of("-keystore", store.toString()));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    KeyStore keys = KeyStore.getInstance(store.toFile(), SECRET.toCharArray());
    String pem =
        block("CERTIFICATE", keys.getCertificate("a").getEncoded())
            + block("PRIVATE KEY", keys.getKey("a", SECRET.toCharArray()).getEncoded());
    return new Certificate(store, Files.writeString(folder.resolve("all.pem"), pem));
  }

  private static String block(String kind, byte[] bytes) {
    return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
        .formatted(kind, Base64.getMimeEncoder().encodeToString(bytes));
  }

  private static String uri(String host, RedisServer server) {
    return "rediss://" + host + ":" + server.port();
  }

  private void assertRefused(String uri) {
    ServerException failure = failureOf(clients.open(uri, Clients.PATIENT), get("k"));
    assertThat(failure).hasMessageContaining("Check the certificates");
    assertThat(failure.isOutage()).isFalse();
  }

  @Test
  void serversCertificateIsCheckedAndTheClientsIsShown() {
    try (RedisServer server = byAddress.startServer("")) {
      var listener = new RecordingListener<String, Long>();
      String uri = uri(RedisServer.HOST, server) + byAddress.uriOptions();
      instances.cache(uri, COUNTS.withListener(listener.asynchronous()));

      instances.cache(uri, COUNTS).put("k", 1L);

      assertThat(listener.await(1)).containsExactly("CREATED k=1");
      assertRefused(uri(RedisServer.HOST, server));
      assertRefused(uri("localhost", server) + byAddress.uriOptions());
    }
  }

  @Test
  void stalledServerEndsAWriteThatIsTooLargeToSend() {
    try (RedisServer server = byAddress.startServer("")) {
      Client client = clients.openImpatient(uri(RedisServer.HOST, server) + byAddress.uriOptions());
      server.signal("STOP");

      Request large =
          Request.write(new Script("return 1"), new byte[][] {{'k'}}, (Object) new byte[15 << 20]);

      assertThat(failureOf(client, large)).hasMessageContaining("300 ms");
      server.signal("CONT");
      eventually(() -> client.call(get("k")));
    }
  }

  @Test
  void applicationsOwnContextIsUsedAndChecksTheHostName() throws Exception {
    try (RedisServer server = byName.startServer("")) {
      clients.sslContext = byName.context();

      Client client = clients.open(uri("localhost", server), Clients.PATIENT);

      assertThat(client.call(increment("k"))).isEqualTo(1L);
      assertRefused(uri(RedisServer.HOST, server));
      assertThatThrownBy(() -> clients.open(server.uri(), Clients.PATIENT))
          .hasMessageContaining("Start it with rediss");
    }
  }

  @Test
  void clusterThatAnnouncesAddressesIsCheckedByTheNameInTheUri() throws Exception {
    String cluster =
        "cluster-enabled yes\ntls-cluster yes\ncluster-announce-ip %s\ncluster-port %d\n"
            .formatted(RedisServer.HOST, RedisServer.freePort());
    try (RedisServer server = byName.startServer(cluster);
        Jedis admin = connect(server, byName.context())) {
      admin.clusterAddSlotsRange(0, 16383);
      String uri = uri("localhost", server).replace("rediss", "rediss-cluster");

      Client client = clients.open(uri + byName.uriOptions(), Clients.PATIENT);

      assertThat(client.call(increment("k"))).isEqualTo(1L);
      assertRefused(uri.replace("localhost", RedisServer.HOST) + byName.uriOptions());
    }
  }

  @SuppressWarnings("deprecation") // Its successor takes no context.
  private static Jedis connect(RedisServer server, SSLContext context) {
    return new Jedis(
        new HostAndPort("localhost", server.port()),
        DefaultJedisClientConfig.builder()
            .ssl(true)
            .sslSocketFactory(context.getSocketFactory())
            .timeoutMillis(60_000)
            .build());
  }
}
