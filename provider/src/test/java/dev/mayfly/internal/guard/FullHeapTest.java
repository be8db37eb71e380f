package dev.mayfly.internal.guard;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Runs {@link FullHeap} with default settings. -Dheap.size and -Dheap.times make it larger, and
 * -Dheap.all plays every scenario on every collector.
 */
@Tag("slow")
class FullHeapTest {
  private static final String FLOODS =
      "arrays region-thirds region-halves twenty-fifths tenths objects lopsided-lists mixed opaque"
          + " opaque-tenths sudden-tenths swelling many-caches beside-own-data";
  private static final String FALSE_ALARMS = "garbage bounded spike";

  @TempDir Path folder;

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "G1, lopsided-lists twenty-fifths region-thirds sudden-tenths mixed many-caches",
    "Parallel, tenths swelling",
    "Serial, opaque-tenths beside-own-data",
    "Z, tenths opaque",
    "Shenandoah, region-thirds tenths"
  })
  void floodShedsTheGrowingCacheOnly(String collector, String chosen) throws Exception {
    String scenarios = Boolean.getBoolean("heap.all") ? FLOODS : chosen;

    assertThat(run(scenarios, use(collector)).lines())
        .containsAll(results(scenarios, "small=1000 shed=true"));
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "G1, bounded spike",
    "Parallel, garbage",
    "Serial, spike",
    "Z, garbage",
    "Shenandoah, garbage"
  })
  void falseAlarmShedsNothing(String collector, String chosen) throws Exception {
    String scenarios = Boolean.getBoolean("heap.all") ? FALSE_ALARMS : chosen;

    assertThat(run(scenarios, use(collector)).lines())
        .containsAll(results(scenarios, "small=1000 shed=false"));
  }

  @Test
  void garbageThatAConcurrentCycleLeavesShedsNothing() throws Exception {
    assertThat(run("garbage", use("G1"), "-XX:+ExplicitGCInvokesConcurrent"))
        .contains("garbage: small=1000 shed=false");
  }

  @Test
  void floodWithoutJdkManagementShedsAndWarnsOnce() throws Exception {
    assertThat(run("arrays", "--limit-modules=java.base,java.management,jdk.unsupported"))
        .contains("arrays: small=1000 shed=true", "max-entries")
        .containsOnlyOnce("cache 'large0' is shedding")
        .doesNotContain("cache 'small'");
  }

  private static String use(String collector) {
    return "-XX:+Use" + collector + "GC";
  }

  private static List<String> results(String scenarios, String result) {
    return Stream.of(scenarios.split(" ")).map(name -> name + ": " + result).toList();
  }

  private String run(String scenarios, String... options) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-Xmx" + System.getProperty("heap.size", "128m"));
    command.add("-Dheap.times=" + System.getProperty("heap.times", "2"));
    command.add("-XX:+ExitOnOutOfMemoryError");
    command.addAll(List.of(options));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), FullHeap.class.getName()));
    command.addAll(List.of(scenarios.split(" ")));
    Path log = folder.resolve("output");
    Process process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      assertThat(process.waitFor(10, MINUTES)).as("finished").isTrue();
    } finally {
      process.destroyForcibly();
    }
    String output = Files.readString(log).strip();
    // Some builds of the JDK leave a collector out.
    assumeThat(output).doesNotContainPattern("Option -XX:\\+Use\\w+GC not supported");
    assertThat(process.exitValue()).as(output).isZero();
    return output;
  }
}
