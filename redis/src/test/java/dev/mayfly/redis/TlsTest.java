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
import dev.mayfly.testing.SelfSigned;
import java.nio.file.Path;
import java.security.KeyStore;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;

@Tag("slow")
final class TlsTest {
  private static final String SECRET = "hunter2";

  /** For the address 127.0.0.1 alone. */
  private static SelfSigned byAddress;

  /** For the name localhost alone. */
  private static SelfSigned byName;

  @RegisterExtension final Instances instances = new Instances();
  @RegisterExtension final Clients clients = new Clients();

  @BeforeAll
  static void makeCertificates(@TempDir Path one, @TempDir Path another) throws Exception {
    byAddress = SelfSigned.in(one, SECRET);
    byName = SelfSigned.in(another, SECRET, "dns:localhost");
  }

  private static String stores(SelfSigned keys) {
    return "?trust-store=%1$s&trust-store-password=%2$s&key-store=%1$s&key-store-password=%2$s"
        .formatted(keys.store(), SECRET);
  }

  private static SSLContext context(SelfSigned keys) throws Exception {
    KeyStore store = KeyStore.getInstance(keys.store().toFile(), SECRET.toCharArray());
    var identity = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    identity.init(store, SECRET.toCharArray());
    var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(identity.getKeyManagers(), trust.getTrustManagers(), null);
    return context;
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
    try (RedisServer server = byAddress.startServer()) {
      var listener = new RecordingListener<String, Long>();
      String uri = uri(RedisServer.HOST, server) + stores(byAddress);
      instances.cache(uri, COUNTS.withListener(listener.asynchronous()));

      instances.cache(uri, COUNTS).put("k", 1L);

      assertThat(listener.await(1)).containsExactly("CREATED k=1");
      assertRefused(uri(RedisServer.HOST, server));
      assertRefused(uri("localhost", server) + stores(byAddress));
    }
  }

  @Test
  void stalledServerEndsAWriteThatIsTooLargeToSend() {
    try (RedisServer server = byAddress.startServer()) {
      Client client = clients.openImpatient(uri(RedisServer.HOST, server) + stores(byAddress));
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
    try (RedisServer server = byName.startServer()) {
      clients.sslContext = context(byName);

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
        Jedis admin = connect(server, context(byName))) {
      admin.clusterAddSlotsRange(0, 16383);
      String uri = uri("localhost", server).replace("rediss", "rediss-cluster");

      Client client = clients.open(uri + stores(byName), Clients.PATIENT);

      assertThat(client.call(increment("k"))).isEqualTo(1L);
      assertRefused(uri.replace("localhost", RedisServer.HOST) + stores(byName));
    }
  }

  @Test
  void sentinelAndPrimaryEachGetTheirOwnLogin() {
    try (RedisServer primary =
        byName.startServer("user default off\nuser shop on >one ~* +@all\n")) {
      String configuration =
          """
          tls-cert-file "%1$s"
          tls-key-file "%1$s"
          tls-ca-cert-file "%1$s"
          user default off
          user watch on >two +@all
          sentinel monitor main %2$s %3$d 1
          """
              .formatted(byName.pem(), RedisServer.HOST, primary.port());
      try (RedisServer sentinel =
          RedisServer.startWithFile(
              configuration, "--sentinel", "--port", "0", "--tls-port", RedisServer.PORT)) {
        String uri =
            "rediss-sentinel://shop:one@localhost:%d/3%s&primary=main&sentinel-user=watch&sentinel-password=two"
                .formatted(sentinel.port(), stores(byName));

        assertThat(clients.open(uri, Clients.PATIENT).call(increment("k"))).isEqualTo(1L);
      }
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
