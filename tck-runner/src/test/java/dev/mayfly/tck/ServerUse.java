package dev.mayfly.tck;

import java.util.regex.Pattern;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import redis.clients.jedis.Jedis;

/**
 * Counts the tests that really used a server, by the server's own command statistics. Many tests
 * create no cache, and those that store by reference stay on the heap.
 */
final class ServerUse implements TestExecutionListener {
  private static final Pattern CACHE_COMMAND =
      Pattern.compile("cmdstat_(eval|evalsha|m?get|scan):");

  /** The statistics include the commands that scripts run. */
  private static final Pattern ENTRY_COMMAND = Pattern.compile("cmdstat_(m?get|getrange|set):");

  private final Jedis connection;

  /** Includes the tests that only created and destroyed a cache. */
  int reachedServer;

  int usedEntries;

  ServerUse(Jedis connection) {
    this.connection = connection;
  }

  @Override
  public void executionStarted(TestIdentifier test) {
    if (test.isTest()) {
      connection.configResetStat();
    }
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    if (test.isTest()) {
      String statistics = connection.info("commandstats");
      reachedServer += CACHE_COMMAND.matcher(statistics).find() ? 1 : 0;
      usedEntries += ENTRY_COMMAND.matcher(statistics).find() ? 1 : 0;
    }
  }
}
