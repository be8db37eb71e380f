package dev.mayfly.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs each example on the real clock, and so expects nothing that depends on its speed. */
@Timeout(120)
class MainMethodsTest {
  @Test
  void quickStartPrintsATtlAndThenAMiss() throws Exception {
    assertLinesMatch(List.of("\\d+", "null"), outputOf(QuickStart::main));
  }

  @Test
  void sessionStoreLogsInAndOut() throws Exception {
    assertThat(outputOf(SessionStore::main)).containsExactly("Logged in: ada", "Logged in: nobody");
  }

  @Test
  void rateLimiterRefusesTheFourthRequest() throws Exception {
    assertLinesMatch(
        List.of("Allowed", "Allowed", "Allowed", "Refused for \\d+ ms"),
        outputOf(RateLimiter::main));
  }

  @Test
  void leaseLockObeysOnlyItsOwner() throws Exception {
    assertThat(outputOf(LeaseLock::main))
        .containsExactly(
            "A rival acquires: false",
            "A rival releases: false",
            "The owner renews: true",
            "The owner releases: true");
  }

  @Test
  void oneTimeCodeIsAcceptedOnce() throws Exception {
    assertThat(outputOf(OneTimeCodes::main))
        .containsExactly("First use accepted: true", "Second use accepted: false");
  }

  @Test
  void demoShowsKeysDyingAndTheSamplerFindingTheUnread() throws Exception {
    assertThat(outputOf(Demo::main))
        .contains("  after 3 s:  code -2   session -2   motto -1")
        .endsWith("The sampler reclaimed 3 entries, and readers 0.")
        .filteredOn(line -> line.contains("EXPIRED"))
        .hasSize(3);
  }

  @Test
  void warmRestartRendersOnlyInItsFirstRun(@TempDir Path directory) throws Exception {
    Main run = args -> WarmRestart.main(new String[] {directory.toString()});

    assertThat(outputOf(run)).containsExactly("Rendering home", "<h1>home</h1>");
    assertThat(outputOf(run)).containsExactly("<h1>home</h1>");
  }

  private interface Main {
    void run(String[] args) throws Exception;
  }

  private static List<String> outputOf(Main main) throws Exception {
    PrintStream console = System.out;
    var output = new ByteArrayOutputStream();
    System.setOut(new PrintStream(output, true, UTF_8));
    try {
      main.run(new String[0]);
    } finally {
      System.setOut(console);
    }
    return output.toString(UTF_8).lines().toList();
  }
}
