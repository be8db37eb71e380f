package dev.mayfly.benchmarks;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Which JVMs to fork, and in which order. */
final class Plan {
  record Fork(Measurement measurement, Contender contender, int round) {}

  private Plan() {}

  /**
   * Figures that are compared are taken one after another, so that a machine whose speed drifts
   * treats them alike, and each round starts with another contender.
   */
  static List<Fork> forks(Options options) {
    var forks = new ArrayList<Fork>();
    for (Set<Measurement> compared : select(options)) {
      for (int round = 0; round < options.rounds; round++) {
        var turns = new ArrayList<Fork>();
        for (Measurement measurement : compared) {
          for (Contender contender : measurement.contenders()) {
            if (options.contenders.contains(contender)) {
              turns.add(new Fork(measurement, contender, round));
            }
          }
        }
        Collections.rotate(turns, -round);
        forks.addAll(turns);
      }
    }
    return forks;
  }

  /** Groups each selected row with the one whose figures stand beside it. */
  private static List<Set<Measurement>> select(Options options) {
    Map<Measurement, Set<Measurement>> groups = new LinkedHashMap<>();
    Catalog.tables()
        .forEach(
            (table, rows) -> {
              for (Row row : rows) {
                if (isNamed(options, table, row)
                    && (options.threads.isEmpty() || options.threads.contains(row.threads))) {
                  groups
                      .computeIfAbsent(row.base(), base -> new LinkedHashSet<>(Set.of(base)))
                      .add(row);
                }
              }
            });
    if (options.threads.isEmpty()) {
      Probe.TABLES.forEach(
          (table, probes) ->
              probes.stream()
                  .filter(probe -> isNamed(options, table, probe))
                  .forEach(probe -> groups.put(probe, Set.of(probe))));
      if (isNamed(options, Probe.HIT_RATIO.id(), Probe.HIT_RATIO)) {
        groups.put(Probe.HIT_RATIO, Set.of(Probe.HIT_RATIO));
      }
    }
    return List.copyOf(groups.values());
  }

  private static boolean isNamed(Options options, String table, Measurement measurement) {
    if (options.rows == null) {
      return !options.quick || Catalog.HEADLINES.contains(measurement.id());
    }
    return options.rows.matcher(measurement.id()).matches()
        || options.rows.matcher(table).matches();
  }
}
