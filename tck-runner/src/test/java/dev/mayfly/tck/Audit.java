package dev.mayfly.tck;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/**
 * Counts what really ran. The TCK reports an excluded test as passed and says so only in its log,
 * and it excludes every annotation test when the container fails to start.
 */
public final class Audit implements TestExecutionListener {
  private static final Pattern EXCLUSION = Pattern.compile("EXCLUDING TEST '(.*)'\\s+'(.*)'");

  // Static because JUnit creates the listener, and a suite cannot reach that instance.
  private static final AtomicInteger passed = new AtomicInteger();
  private static final List<String> excluded = new CopyOnWriteArrayList<>();
  private static final Handler exclusions = new ExclusionHandler();

  /** Fails unless exactly this many tests passed, and exactly these among them were excluded. */
  static void expect(int tests, String... names) {
    assertThat(excluded).as("excluded tests").containsExactly(names);
    assertThat(passed.get()).as("passed tests").isEqualTo(tests);
  }

  @Override
  public void testPlanExecutionStarted(TestPlan plan) {
    // One run may start another.
    Logger.getLogger("").removeHandler(exclusions);
    Logger.getLogger("").addHandler(exclusions);
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    if (test.isTest() && result.getStatus() == TestExecutionResult.Status.SUCCESSFUL) {
      passed.incrementAndGet();
    }
  }

  private static final class ExclusionHandler extends Handler {
    @Override
    public void publish(LogRecord record) {
      Matcher exclusion = EXCLUSION.matcher(String.valueOf(record.getMessage()));
      if (exclusion.find()) {
        excluded.add(exclusion.group(1) + "#" + exclusion.group(2));
      }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }
}
