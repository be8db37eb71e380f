package dev.mayfly.internal.guard;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs {@link FullHeap} with default settings. -Dheap.size and -Dheap.times make it larger. */
class FullHeapTest {
  private static final String SHED_LARGE_ONLY = "small=1000 kept=true evicted=true";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"G1", "Parallel", "Serial", "Z"})
  void floodOfPutsShedsTheLargeCacheAndWarnsOnce(String collector) throws Exception {
    String output = run(collector, "flood", "4000");

    assertThat(output)
        .contains(SHED_LARGE_ONLY, "max-entries")
        .containsOnlyOnce("cache 'large' is shedding")
        .doesNotContain("cache 'small'");
  }

  @Test
  void hugeValuesAreNoticedInTime() throws Exception {
    assertThat(run("G1", "flood", "2000000")).contains(SHED_LARGE_ONLY);
  }

  @ParameterizedTest
  @ValueSource(strings = {"mixed", "objects", "opaque"})
  void valuesThatAreHardToSizeAreShedToo(String values) throws Exception {
    assertThat(run("G1", values)).contains(SHED_LARGE_ONLY);
  }

  @ParameterizedTest
  @ValueSource(strings = {"G1", "Parallel", "Serial", "Z"})
  void garbageShedsNothing(String collector) throws Exception {
    assertThat(run(collector, "garbage")).isEqualTo("small=1000 kept=true evicted=false");
  }

  @Test
  void applicationsOwnDataDoesNotEmptyItsSmallCaches() throws Exception {
    assertThat(run("G1", "own-data")).startsWith("small=1000 ");
  }

  @Test
  void idleCacheMakesWayForAGrowingApplication() throws Exception {
    assertThat(run("Serial", "idle-cache")).contains(SHED_LARGE_ONLY);
  }

  private String run(String collector, String... scenario) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-Xmx" + System.getProperty("heap.size", "128m"));
    command.add("-Dheap.times=" + System.getProperty("heap.times", "3"));
    command.addAll(List.of("-XX:+Use" + collector + "GC", "-XX:+ExitOnOutOfMemoryError"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), FullHeap.class.getName()));
    command.addAll(List.of(scenario));
    Path log = folder.resolve("output");
    Process process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      assertThat(process.waitFor(10, MINUTES)).as("finished").isTrue();
    } finally {
      process.destroyForcibly();
    }
    String output = Files.readString(log).strip();
    assertThat(process.exitValue()).as(output).isZero();
    return output;
  }
}
