package dev.mayfly.tck;

import dev.mayfly.testing.RedisServer;
import java.util.regex.Pattern;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import redis.clients.jedis.Jedis;

/**
 * Counts the tests that really used a server, by the server's own command statistics. Many tests
 * create no cache, and those that store by reference stay on the heap.
 */
public final class ServerUse implements TestExecutionListener {
  /**
   * Numbers of tests.
   *
   * @param reachedServer includes those that only created and destroyed a cache
   */
  record Counts(int reachedServer, int usedEntries) {}

  private static final Pattern CACHE_COMMAND =
      Pattern.compile("cmdstat_(eval|evalsha|m?get|scan):");

  /** The statistics include the commands that scripts run. */
  private static final Pattern ENTRY_COMMAND = Pattern.compile("cmdstat_(m?get|getrange|set):");

  // Static because JUnit creates the listener, and a suite cannot reach that instance.
  private static Jedis connection;
  private static int reachedServer;
  private static int usedEntries;

  static void watch(RedisServer server) {
    connection = new Jedis(RedisServer.HOST, server.port(), 60_000);
  }

  static Counts finish() {
    connection.close();
    connection = null;
    return new Counts(reachedServer, usedEntries);
  }

  @Override
  public void executionStarted(TestIdentifier test) {
    if (connection != null && test.isTest()) {
      connection.configResetStat();
    }
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    if (connection != null && test.isTest()) {
      String statistics = connection.info("commandstats");
      reachedServer += CACHE_COMMAND.matcher(statistics).find() ? 1 : 0;
      usedEntries += ENTRY_COMMAND.matcher(statistics).find() ? 1 : 0;
    }
  }
}
