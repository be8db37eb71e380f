package dev.mayfly.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

final class PlanTest {
  @Test
  void eachRoundStartsWithAnotherContender() {
    assertThat(forks("--rows=put", "--contenders=MAYFLY,MAP", "--rounds=2"))
        .containsExactly("put MAYFLY", "put MAP", "put MAP", "put MAYFLY");
  }

  @Test
  void aCommandRunsTogetherWithItsRelative() {
    assertThat(forks("--rows=set|mix", "--contenders=MAYFLY,EHCACHE"))
        .containsExactly("mix MAYFLY", "mix EHCACHE", "put MAYFLY", "put EHCACHE", "set MAYFLY");
  }

  @Test
  void aTableCanBeNarrowedByThreads() {
    assertThat(forks("--rows=variations", "--threads=8", "--contenders=MAP"))
        .containsExactly("get-8-threads MAP", "put-8-threads MAP");
  }

  @Test
  void byDefaultEverythingRunsUnderItsOwnName() {
    List<String> everything =
        Stream.<Measurement>concat(Catalog.rows().stream(), Probe.ALL.stream())
            .map(measurement -> measurement.id() + " MAYFLY")
            .toList();

    assertThat(forks("--contenders=MAYFLY"))
        .doesNotHaveDuplicates()
        .containsExactlyInAnyOrderElementsOf(everything);
  }

  private static List<String> forks(String... arguments) {
    return Plan.forks(CommandLine.populateCommand(new Options(), arguments)).stream()
        .map(fork -> fork.measurement().id() + " " + fork.contender())
        .toList();
  }
}
