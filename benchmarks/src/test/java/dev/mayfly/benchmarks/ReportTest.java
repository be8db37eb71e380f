package dev.mayfly.benchmarks;

import static dev.mayfly.benchmarks.Contender.CAFFEINE;
import static dev.mayfly.benchmarks.Contender.CAFFEINE_NATIVE;
import static dev.mayfly.benchmarks.Contender.MAYFLY;
import static dev.mayfly.benchmarks.Measurement.SCORE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class ReportTest {
  private final Results results = new Results();

  @Test
  void savedResultsGiveTheMedianOfAllRounds(@TempDir Path folder) throws IOException {
    results.add("put", MAYFLY, Map.of(SCORE, List.of(1.0, 9.0), Row.ALLOCATED, List.of()));
    results.add("put", MAYFLY, Map.of(SCORE, List.of(2.0, 4.0)));

    results.save(folder.resolve("samples"));

    assertThat(Results.load(folder.resolve("samples")).median("put", MAYFLY, SCORE)).isEqualTo(3);
  }

  @Test
  void aRerunReplacesOnlyItsOwnFigures() {
    score("put", MAYFLY, 1);
    score("put", CAFFEINE, 2);
    score("mix", MAYFLY, 3);

    results.forget("put", MAYFLY);

    assertThat(results.median("put", MAYFLY, SCORE)).isNaN();
    assertThat(results.median("put", CAFFEINE, SCORE)).isEqualTo(2);
    assertThat(results.median("mix", MAYFLY, SCORE)).isEqualTo(3);
  }

  @Test
  void aCommandStandsBesideThePeersOfItsRelative() {
    Catalog.row("put").contenders().forEach(contender -> score("put", contender, 2e6));
    score("set", MAYFLY, 5e6);

    assertThat(new Report(results).tables().get("commands"))
        .contains("| set (beside put) | 5M | 2M | 2M | 2M | 2M | 2M | 2M | 2.5x | 2.5x |");
  }

  @Test
  void eventsThatNeverCameMissTheTarget() {
    score("lag", MAYFLY, Double.POSITIVE_INFINITY);

    assertThat(new Report(results).tables().get("expiry"))
        .contains("| never | ? | ? | ? | at most 150: **missed** |");
  }

  @Test
  void everyTraceWeighsTheSameInTheMeanHitRatio() {
    results.add("hit-ratio", MAYFLY, Map.of("a/1", List.of(10.0), "a/2", List.of(30.0)));
    results.add("hit-ratio", MAYFLY, Map.of("b/1", List.of(60.0)));
    results.add("hit-ratio", CAFFEINE_NATIVE, Map.of("a/1", List.of(13.0), "a/2", List.of(27.0)));
    results.add("hit-ratio", CAFFEINE_NATIVE, Map.of("b/1", List.of(50.0)));

    assertThat(new Report(results).tables().get("hit-ratio"))
        .contains("| 40.0 | 35.0 | +5.0 | 1 point ahead: met; nowhere 2 behind: **missed** |");
  }

  @Test
  void publishingReplacesOnlyTheMarkedSection() {
    String page =
        "a\n<!-- results: x -->\n%s\n<!-- end -->\nb\n<!-- results: y -->\nc\n<!-- end -->";

    assertThat(Report.insert(page.formatted("old"), Map.of("x", "$1\n")))
        .isEqualTo(page.formatted("$1"));
  }

  @Test
  void publishingRefusesASectionWithoutAnEnd() {
    String page = "<!-- results: x -->\ntext\n<!-- results: y -->\n<!-- end -->";

    assertThatIllegalArgumentException()
        .isThrownBy(() -> Report.insert(page, Map.of("x", "")))
        .withMessageContaining("<!-- results: x -->");
  }

  @Test
  void thePageHasAPlaceForEveryTable() throws IOException {
    Catalog.rows().forEach(row -> score(row.id(), MAYFLY, 1));
    Probe.ALL.forEach(probe -> results.add(probe.id(), MAYFLY, Map.of("a/1", List.of(1.0))));
    Map<String, String> tables = new Report(results).tables();

    String page = Report.insert(Files.readString(Options.docs("performance.md")), tables);

    assertThat(page).contains(tables.values());
  }

  private void score(String id, Contender contender, double score) {
    results.add(id, contender, Map.of(SCORE, List.of(score)));
  }
}
