package dev.mayfly.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class TargetTest {
  private static final List<Contender> COLUMNS =
      List.of(
          Contender.MAYFLY,
          Contender.CAFFEINE,
          Contender.EHCACHE,
          Contender.CACHE2K,
          Contender.MAP,
          Contender.MAP_WITH_CLOCK);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # row          | Mayfly, Caffeine, Ehcache, cache2k, map, map with clock
          replace        | 20 5 10 3 100 50   | 2x Ehcache: met
          replace        | 19 5 10 3 100 15   | 2x Ehcache: **missed**
          replace        | 14 5 10 3 19 15    | 0.9x Map + clock: met
          replace        | 13 5 10 3 19 15    | 0.9x Map + clock: **missed**
          replace        | 19 5 3 10 100 15   | 2x cache2k: **missed**
          contains-key   | 19 5 3 30 100 20   | 0.9x Map + clock: met
          contains-key   | 60 5 3 30 100 90   | 2x cache2k: met
          get-eternal    | 30 5 9 20 100      | 2x cache2k: **missed**; 2x Ehcache: met
          get-eternal    | 30 5 9 20 32       | 0.9x Map: met; 2x Ehcache: met
          churn          | 9 1 2 5            | 2x cache2k: **missed**; 2x Ehcache: met
          get-statistics | 14 5 4 30          | 3x Caffeine: **missed**
          replace        | 90 5 10            | 0.9x Map: not measured
          replace        | 19 5 10 3          | 0.9x Map: not measured
          churn          | 90 5 10            | 2x cache2k: not measured; 2x Ehcache: met
          """)
  void theVerdictFollowsTheRule(String id, String figures, String verdict) {
    var results = new Results();
    String[] scores = figures.split(" ", -1);
    for (int i = 0; i < scores.length; i++) {
      results.add(
          id, COLUMNS.get(i), Map.of(Measurement.SCORE, List.of(Double.valueOf(scores[i]))));
    }

    assertThat(Report.verdicts(Scores.of(Catalog.row(id), results))).isEqualTo(verdict);
  }
}
