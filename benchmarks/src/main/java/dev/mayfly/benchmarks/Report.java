package dev.mayfly.benchmarks;

import static dev.mayfly.benchmarks.Contender.CAFFEINE_NATIVE;
import static dev.mayfly.benchmarks.Contender.MAYFLY;
import static dev.mayfly.benchmarks.Measurement.SCORE;
import static java.util.stream.Collectors.averagingDouble;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The results as Markdown tables. */
final class Report {
  private final Results results;

  Report(Results results) {
    this.results = results;
  }

  /** Returns, by name, each table of which something was measured. */
  Map<String, String> tables() {
    var tables = new LinkedHashMap<String, String>();
    Catalog.tables()
        .forEach(
            (name, rows) -> {
              if (anyMeasured(rows)) {
                tables.put(name, throughput(rows));
              }
            });
    Probe.TABLES.forEach(
        (name, probes) -> {
          if (anyMeasured(probes)) {
            tables.put(name, probes(probes));
          }
        });
    if (anyMeasured(List.of(Probe.HIT_RATIO))) {
      tables.put(Probe.HIT_RATIO.id(), hitRatios());
    }
    return tables;
  }

  /** Returns the page with each section in place of what stood between its markers. */
  static String insert(String page, Map<String, String> sections) {
    for (Map.Entry<String, String> section : sections.entrySet()) {
      String start = "<!-- results: " + section.getKey() + " -->";
      String end = "<!-- end -->";
      Matcher marked =
          Pattern.compile(Pattern.quote(start) + "[^<]*" + Pattern.quote(end)).matcher(page);
      if (!marked.find()) {
        throw new IllegalArgumentException("The page needs " + start + " followed by " + end);
      }
      page = marked.replaceFirst(Matcher.quoteReplacement(start + "\n" + section.getValue() + end));
    }
    return page;
  }

  private String throughput(List<Row> rows) {
    List<Contender> columns = contendersOf(rows.stream().flatMap(r -> Stream.of(r, r.base())));
    boolean hasPeer = columns.stream().anyMatch(Contender::isPeer);
    boolean hasMap = columns.stream().anyMatch(Contender::isMap);
    List<String> header = header("Calls a second", columns);
    if (hasPeer) {
      header.add("÷ fastest peer");
    }
    if (hasMap) {
      header.add("÷ map");
    }
    Collections.addAll(header, "Bytes a call", "Timing", "Target");

    var lines = new ArrayList<List<String>>();
    for (Row row : rows) {
      Scores scores = Scores.of(row, results);
      var line = new ArrayList<>(List.of(row.title));
      for (Contender column : columns) {
        line.add(scores.medians().containsKey(column) ? Figures.rate(scores.of(column)) : "");
      }
      if (hasPeer) {
        line.add(
            scores.fastest(Contender::isPeer).map(scores::ratioTo).map(Figures::times).orElse(""));
      }
      if (hasMap) {
        line.add(scores.limit().map(scores::ratioTo).map(Figures::times).orElse(""));
      }
      double bytes = results.median(row.id(), MAYFLY, Row.ALLOCATED);
      line.add(Double.isNaN(bytes) ? "" : Figures.number(Math.rint(bytes)));
      line.add(timing(row));
      line.add(verdicts(scores));
      lines.add(line);
    }
    return table(header, lines);
  }

  private String timing(Row row) {
    long rounds = results.rounds(row.id(), MAYFLY);
    String warmUp = Figures.number(results.median(row.id(), MAYFLY, Row.WARM_UP_SECONDS));
    String timed = Figures.number(results.median(row.id(), MAYFLY, Row.TIMED_SECONDS));
    return rounds == 0 ? "" : rounds + "×(" + warmUp + "+" + timed + ")";
  }

  static String verdicts(Scores scores) {
    return scores.row().targets.stream()
        .map(target -> target.goal(scores))
        .distinct()
        .map(
            goal ->
                verdict(
                    Figures.times(goal.factor()) + " " + goal.rival().title,
                    scores.ratioTo(goal.rival()),
                    goal.isMet(scores)))
        .collect(joining("; "));
  }

  private String probes(List<Probe> probes) {
    List<Contender> columns = contendersOf(probes.stream());
    var lines = new ArrayList<List<String>>();
    for (Probe probe : probes) {
      double score = results.median(probe.id(), MAYFLY, SCORE);
      Contender rival = probe.rival();
      double limit = probe.limit() * (rival == null ? 1 : results.median(probe.id(), rival, SCORE));
      String target =
          "at most "
              + (rival == null
                  ? Figures.number(limit)
                  : Figures.times(probe.limit()) + " " + rival.title);
      lines.add(
          line(
              probe,
              SCORE,
              probe.title(),
              columns,
              verdict(target, Double.isNaN(limit) ? limit : score, score <= limit)));
      if (results.metrics(probe.id(), MAYFLY).contains(Stalls.PAUSE)) {
        lines.add(line(probe, Stalls.PAUSE, "Longest collector pause meanwhile, ms", columns, ""));
      }
      if (results.metrics(probe.id(), MAYFLY).contains(Restart.ALONE)) {
        lines.add(line(probe, Restart.ALONE, "Of that, without the puts or gets, ms", columns, ""));
      }
    }
    List<String> header = header("", columns);
    header.add("Target");
    return table(header, lines);
  }

  private List<String> line(
      Probe probe, String metric, String title, List<Contender> columns, String verdict) {
    var line = new ArrayList<>(List.of(title));
    for (Contender column : columns) {
      double median = results.median(probe.id(), column, metric);
      line.add(probe.contenders().contains(column) ? Figures.number(median) : "");
    }
    line.add(verdict);
    return line;
  }

  private String hitRatios() {
    String id = Probe.HIT_RATIO.id();
    List<String> cases = results.metrics(id, MAYFLY);
    ToDoubleFunction<String> mayfly = each -> results.median(id, MAYFLY, each);
    ToDoubleFunction<String> caffeine = each -> results.median(id, CAFFEINE_NATIVE, each);
    var lines = new ArrayList<List<String>>();
    double worst = Double.POSITIVE_INFINITY;
    for (String each : cases) {
      double ours = mayfly.applyAsDouble(each);
      double theirs = caffeine.applyAsDouble(each);
      worst = Math.min(worst, ours - theirs);
      lines.add(hitRatios(each.replace("/", ", bound "), ours, theirs, ""));
    }
    double ours = meanOfTraces(cases, mayfly);
    double theirs = meanOfTraces(cases, caffeine);
    String verdicts =
        verdict("1 point ahead", ours - theirs, ours - theirs >= 1)
            + "; "
            + verdict("nowhere 2 behind", worst, worst >= -2);
    lines.add(hitRatios("**Mean of the traces**", ours, theirs, verdicts));
    return table(List.of("Hit ratio, %", "Mayfly", "Caffeine", "Points ahead", "Target"), lines);
  }

  private static List<String> hitRatios(String title, double ours, double theirs, String verdict) {
    return List.of(
        title,
        String.format(Locale.ROOT, "%.1f", ours),
        String.format(Locale.ROOT, "%.1f", theirs),
        String.format(Locale.ROOT, "%+.1f", ours - theirs),
        verdict);
  }

  private static double meanOfTraces(List<String> cases, ToDoubleFunction<String> percentage) {
    return cases.stream()
        .collect(
            groupingBy(each -> each.substring(0, each.indexOf('/')), averagingDouble(percentage)))
        .values()
        .stream()
        .collect(averagingDouble(mean -> mean));
  }

  private boolean anyMeasured(List<? extends Measurement> measurements) {
    return measurements.stream()
        .anyMatch(
            each ->
                each.contenders().stream().anyMatch(c -> !results.metrics(each.id(), c).isEmpty()));
  }

  private static String verdict(String target, double figure, boolean met) {
    return target + ": " + (Double.isNaN(figure) ? "not measured" : met ? "met" : "**missed**");
  }

  private static List<Contender> contendersOf(Stream<? extends Measurement> measurements) {
    return measurements.flatMap(each -> each.contenders().stream()).distinct().sorted().toList();
  }

  private static List<String> header(String first, List<Contender> columns) {
    var header = new ArrayList<>(List.of(first));
    columns.forEach(column -> header.add(column.title));
    return header;
  }

  /** The first and last columns are text, and the others figures. */
  private static String table(List<String> header, List<List<String>> lines) {
    return cells(header)
        + ("|---|" + "--:|".repeat(header.size() - 2) + "---|\n")
        + lines.stream().map(Report::cells).collect(joining());
  }

  private static String cells(List<String> line) {
    return "| " + String.join(" | ", line) + " |\n";
  }
}
