package dev.mayfly.benchmarks;

import java.util.Comparator;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** A row's median for each contender that belongs on it: NaN for one that was not measured. */
record Scores(Row row, Map<Contender, Double> medians) {
  static Scores of(Row row, Results results) {
    var medians = new EnumMap<Contender, Double>(Contender.class);
    for (Row source : new Row[] {row.base(), row}) {
      for (Contender contender : source.contenders()) {
        medians.put(contender, results.median(source.id(), contender, Measurement.SCORE));
      }
    }
    return new Scores(row, medians);
  }

  double of(Contender contender) {
    return medians.getOrDefault(contender, Double.NaN);
  }

  double ratioTo(Contender contender) {
    return of(Contender.MAYFLY) / of(contender);
  }

  /** Returns the fastest candidate, or one that was not measured, since it might be. */
  Optional<Contender> fastest(Predicate<Contender> candidates) {
    return medians.keySet().stream().filter(candidates).max(Comparator.comparing(this::of));
  }

  /** Returns the map that does the least that this row needs. */
  Optional<Contender> limit() {
    return medians.containsKey(Contender.MAP_WITH_CLOCK)
        ? Optional.of(Contender.MAP_WITH_CLOCK)
        : fastest(Contender::isMap);
  }
}
