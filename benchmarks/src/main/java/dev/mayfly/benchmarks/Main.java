package dev.mayfly.benchmarks;

import static java.util.stream.Collectors.joining;

import dev.mayfly.benchmarks.Plan.Fork;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Measures what the command line selects, and reports it with the results of earlier runs. */
@Command(
    name = "benchmarks/run",
    sortOptions = false,
    sortSynopsis = false,
    description = "Measures Mayfly beside its peers. docs/performance.md gives the method.")
public final class Main implements Callable<Integer> {
  @Mixin private final Options options = new Options();
  private final List<String> failures = new ArrayList<>();

  private Main() {}

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Main()).setCaseInsensitiveEnumValuesAllowed(true).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<Fork> forks = new ArrayList<>(Plan.forks(options));
    if (forks.isEmpty()) {
      System.err.println("Nothing matches. --list shows the rows, and --help the options.");
      return 2;
    }
    if (options.list) {
      forks.stream().map(fork -> fork.measurement().id()).distinct().forEach(System.out::println);
      return 0;
    }
    Files.createDirectories(options.outputFolder());
    Results results = Results.load(options.output("samples.tsv"));
    if (!options.reportOnly) {
      Files.writeString(options.output("machine.md"), Machine.describe(options));
      provideTracesOrSkip(forks);
      provideRedisOrSkip(forks);
      measure(forks, results);
    }
    report(results);
    if (!failures.isEmpty()) {
      System.err.println("Failed: " + String.join(", ", failures));
    }
    return failures.isEmpty() ? 0 : 1;
  }

  private void provideTracesOrSkip(List<Fork> forks) {
    if (options.traces != null) {
      options.properties.put(HitRatio.TRACES, options.traces.toString());
    } else if (forks.removeIf(fork -> fork.measurement().equals(Probe.HIT_RATIO))) {
      System.out.println("Skipping the hit ratio: name a folder of traces with --traces.");
    }
  }

  private void provideRedisOrSkip(List<Fork> forks) throws IOException, InterruptedException {
    Predicate<Fork> needsRedis =
        fork ->
            fork.measurement().equals(Probe.BROADCAST_DELAY)
                || (fork.measurement() instanceof Row row && row.workload.needsRedis());
    if (forks.stream().noneMatch(needsRedis)) {
      return;
    }
    Optional<String> uri = LocalRedis.start(options.redisServer, options.output("redis.log"));
    if (uri.isPresent()) {
      options.properties.put(Caches.REDIS_URI, uri.get());
    } else {
      forks.removeIf(needsRedis);
      System.out.printf(
          "Skipping the Redis rows: cannot run '%s'. Install it, or name one with --redis-server.%n",
          options.redisServer);
    }
  }

  private void measure(List<Fork> forks, Results results) throws IOException {
    long startNanos = System.nanoTime();
    for (int i = 0; i < forks.size(); i++) {
      Fork fork = forks.get(i);
      String id = fork.measurement().id();
      long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startNanos);
      System.out.printf(
          "%3d/%d %3d:%02d  %-26s %-17s",
          i + 1, forks.size(), seconds / 60, seconds % 60, id, fork.contender().title);
      if (fork.round() == 0) {
        results.forget(id, fork.contender());
      }
      try {
        Map<String, List<Double>> metrics = fork.measurement().measure(fork.contender(), options);
        results.add(id, fork.contender(), metrics);
        // In the order taken: figures that still climb ask for a longer warm-up.
        List<Double> scores = metrics.getOrDefault(Measurement.SCORE, List.of());
        System.out.println(scores.stream().map(Figures::rate).collect(joining("  ")));
      } catch (Exception e) {
        failures.add(id + " on " + fork.contender().title);
        System.out.println("failed");
        e.printStackTrace(System.out);
      }
      results.save(options.output("samples.tsv"));
    }
  }

  private void report(Results results) throws IOException {
    Map<String, String> sections = new LinkedHashMap<>();
    if (Files.exists(options.output("machine.md"))) {
      sections.put("machine", Files.readString(options.output("machine.md")));
    }
    sections.putAll(new Report(results).tables());
    var report = new StringBuilder();
    sections.forEach((name, text) -> report.append("## " + name + "\n\n" + text + "\n"));
    write(options.output("report.md"), report);
    if (options.publish) {
      Path page = Options.docs("performance.md");
      write(page, Report.insert(Files.readString(page), sections));
    }

    List<Scores> panels =
        Catalog.HEADLINES.stream()
            .map(id -> Scores.of(Catalog.row(id), results))
            .filter(Chart::canDraw)
            .toList();
    if (!panels.isEmpty()) {
      write(options.output("performance.svg"), Chart.draw(panels));
      if (options.publish) {
        write(Options.docs("performance.svg"), Chart.draw(panels));
      }
    }
  }

  private static void write(Path file, CharSequence text) throws IOException {
    Files.writeString(file, text);
    System.out.println("Wrote " + file);
  }
}
