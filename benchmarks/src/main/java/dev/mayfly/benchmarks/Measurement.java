package dev.mayfly.benchmarks;

import java.util.List;
import java.util.Map;

/** One line of the report, which is measured in a new JVM for each contender and round. */
interface Measurement {
  /** The metric that a line is about; others only accompany it. */
  String SCORE = "score";

  String id();

  List<Contender> contenders();

  /** Returns one round's samples of each metric. */
  Map<String, List<Double>> measure(Contender contender, Options options) throws Exception;
}
