package dev.mayfly.tck;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.testing.RedisServer;
import org.junit.platform.suite.api.AfterSuite;
import org.junit.platform.suite.api.BeforeSuite;
import org.junit.platform.suite.api.SelectClasses;
import org.junit.platform.suite.api.Suite;

/** The {@link CoreSuite} with {@code defaults.store = redis}, on a server of its own. */
@Suite
@SelectClasses(CoreSuite.class)
final class RedisSuite {
  private static RedisServer server;

  private RedisSuite() {}

  @BeforeSuite
  static void startServer() {
    server = RedisServer.start();
    System.setProperty("mayfly.redis.uri", server.uri());
    System.setProperty("mayfly.redis.allowed-classes", "domain.*,org.jsr107.tck.**");
    System.setProperty("mayfly.defaults.store", "redis");
    ServerUse.watch(server);
  }

  @AfterSuite
  static void theServerReallyHeldTheEntries() {
    if (server != null) {
      ServerUse.Counts counts = ServerUse.finish();
      server.close();
      System.out.println(counts);
      assertThat(counts.usedEntries()).as("tests that read or wrote entries").isEqualTo(220);
    }
  }
}
