package dev.mayfly.tck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.mayfly.testing.RedisServer;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import redis.clients.jedis.Jedis;

/** Runs the {@link CoreSuite} from a test, since a suite cannot be skipped for want of a server. */
final class CoreOnRedis {
  @Test
  void everyCoreTestPassesWithItsEntriesOnTheServer() {
    try (RedisServer server = RedisServer.start();
        Jedis admin = new Jedis(RedisServer.HOST, server.port(), 60_000)) {
      System.setProperty("mayfly.redis.uri", server.uri());
      System.setProperty("mayfly.redis.timeout", "30s");
      System.setProperty("mayfly.redis.allowed-classes", "domain.*,org.jsr107.tck.**");
      System.setProperty("mayfly.defaults.store", "redis");
      var results = new SummaryGeneratingListener();
      var use = new ServerUse(admin);

      LauncherFactory.create()
          .execute(
              LauncherDiscoveryRequestBuilder.request()
                  .selectors(selectClass(CoreSuite.class))
                  .build(),
              results,
              use);

      var failures = new StringWriter();
      results.getSummary().printFailuresTo(new PrintWriter(failures));
      assertThat(failures.toString()).isEmpty();
      assertThat(results.getSummary().getTestsSucceededCount()).isEqualTo(481);
      // Floors, since a command sent in the background counts for whichever test is running.
      assertThat(use.reachedServer).as("reached the server").isGreaterThanOrEqualTo(350);
      assertThat(use.usedEntries).as("read or wrote entries").isGreaterThanOrEqualTo(220);
    }
  }
}
