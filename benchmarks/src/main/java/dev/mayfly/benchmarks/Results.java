package dev.mayfly.benchmarks;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Every sample taken. Its file has a line for each measurement, contender, metric and round. */
final class Results {
  private record Round(String id, Contender contender, String metric, List<Double> samples) {
    static Round parse(String line) {
      List<String> fields = List.of(line.split("\t", -1));
      List<Double> samples = fields.stream().skip(3).map(Double::valueOf).toList();
      return new Round(fields.get(0), Contender.valueOf(fields.get(1)), fields.get(2), samples);
    }

    String format() {
      return Stream.concat(Stream.of(id, contender.name(), metric), samples.stream())
          .map(String::valueOf)
          .collect(joining("\t"));
    }

    boolean isOf(String id, Contender contender) {
      return this.id.equals(id) && this.contender == contender;
    }
  }

  private final List<Round> rounds = new ArrayList<>();

  static Results load(Path file) throws IOException {
    var results = new Results();
    if (Files.exists(file)) {
      Files.readAllLines(file).forEach(line -> results.rounds.add(Round.parse(line)));
    }
    return results;
  }

  void save(Path file) throws IOException {
    Files.write(file, rounds.stream().map(Round::format).toList());
  }

  void add(String id, Contender contender, Map<String, List<Double>> metrics) {
    metrics.forEach((metric, samples) -> rounds.add(new Round(id, contender, metric, samples)));
  }

  void forget(String id, Contender contender) {
    rounds.removeIf(round -> round.isOf(id, contender));
  }

  List<String> metrics(String id, Contender contender) {
    return rounds.stream()
        .filter(round -> round.isOf(id, contender))
        .map(Round::metric)
        .distinct()
        .toList();
  }

  long rounds(String id, Contender contender) {
    return find(id, contender, Measurement.SCORE).count();
  }

  /** Returns the median over all rounds, or NaN if there is no sample. */
  double median(String id, Contender contender, String metric) {
    return median(find(id, contender, metric).flatMap(round -> round.samples.stream()).toList());
  }

  static double median(List<Double> samples) {
    List<Double> sorted = samples.stream().sorted().toList();
    int size = sorted.size();
    return size == 0 ? Double.NaN : (sorted.get((size - 1) / 2) + sorted.get(size / 2)) / 2;
  }

  private Stream<Round> find(String id, Contender contender, String metric) {
    return rounds.stream()
        .filter(round -> round.isOf(id, contender) && round.metric.equals(metric));
  }
}
