package dev.mayfly.snapshot;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.MayflyCache;
import dev.mayfly.snapshot.Instance.Step;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Kills an {@link Instance}, runs it out of space, and shares its directory. */
@Tag("slow")
@DisabledOnOs(OS.WINDOWS)
final class SnapshotProcessTest extends SnapshotFixture {
  private final StringBuilder output = new StringBuilder();
  private Process process;

  @BeforeEach
  void saveOldValues() {
    try (var cache = open()) {
      IntStream.range(0, Instance.ENTRIES).forEach(key -> cache.put(key, "old"));
    }
  }

  @AfterEach
  void kill() throws InterruptedException {
    if (process != null) {
      process.destroyForcibly().waitFor();
    }
  }

  private MayflyCache<Object, Object> open() {
    return open(new Instance(Step.CLOSED).cache());
  }

  private void runUntil(Step step, String... launcher) throws IOException {
    var command = new ArrayList<>(List.of(launcher));
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(Instance.class.getName(), directory.toString(), step.name()));
    process = new ProcessBuilder(command).redirectErrorStream(true).start();
    BufferedReader lines = process.inputReader();
    for (String line = lines.readLine(); !step.name().equals(line); line = lines.readLine()) {
      assertThat(line).as("the line after: %s", output).isNotNull();
      output.append(line);
    }
  }

  private void finish() throws Exception {
    process.getOutputStream().close();
    assertThat(process.waitFor(2, MINUTES)).isTrue();
    assertThat(process.exitValue()).isZero();
  }

  private void assertStartsWithNewValues() {
    assertThat(contentsOf(open()).values()).hasSize(Instance.ENTRIES).containsOnly("new");
  }

  @ParameterizedTest
  @EnumSource(names = {"LOADING", "RUNNING", "SAVING"})
  void killBeforeTheEndOfSavingGivesAColdStartAndNoLitter(Step step) throws Exception {
    runUntil(step);
    kill();

    try (var cache = open()) {
      assertThat(cache).isEmpty();
      cache.put(1, "later");
    }
    assertThat(kindsOfFiles()).containsExactly("snapshot");
    assertThat(open().get(1)).isEqualTo("later");
  }

  @Test
  void killAfterClosingLosesNothing() throws Exception {
    runUntil(Step.CLOSED);
    kill();

    assertStartsWithNewValues();
  }

  /** A limit on the size of files fails a write as a full disk does, and needs no privilege. */
  @Test
  void fullDiskGivesAWarningAndLeavesNoFile() throws Exception {
    runUntil(Step.CLOSED, "sh", "-c", "ulimit -f 100 && exec \"$@\"", "sh");
    finish();

    assertThat(output).contains("loaded 10000", "could not save", "will start cold");
    assertThat(files()).isEmpty();
  }

  @Test
  void secondInstanceStartsColdAndLeavesTheSavingToTheFirst() throws Exception {
    runUntil(Step.RUNNING);

    try (var second = open()) {
      assertThat(second).isEmpty();
      second.put("own", "entry");
    }
    assertThat(kindsOfFiles()).containsExactly("draft");
    finish();

    assertStartsWithNewValues();
  }

  @Test
  void dataOfAnInstanceThatClosedEarlierNeverComesBack() throws Exception {
    var first = open();
    // Another manager of this JVM must not make it lose its lock.
    open().close();
    runUntil(Step.RUNNING);
    assertThat(output).contains("another instance has it open");

    first.close();
    kill();

    assertThat(open()).isEmpty();
  }

  @Test
  void snapshotThatAppearsWhileAnotherInstanceRunsIsNeverLoaded() throws Exception {
    runUntil(Step.SAVING);
    var running = open();
    finish();
    assertThat(kindsOfFiles()).containsExactlyInAnyOrder("draft", "snapshot");

    assertThat(open()).isEmpty();
    assertThat(running).isEmpty();
  }
}
