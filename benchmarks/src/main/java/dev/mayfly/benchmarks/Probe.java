package dev.mayfly.benchmarks;

import static dev.mayfly.benchmarks.Contender.CACHE2K;
import static dev.mayfly.benchmarks.Contender.CAFFEINE;
import static dev.mayfly.benchmarks.Contender.CAFFEINE_NATIVE;
import static dev.mayfly.benchmarks.Contender.EHCACHE;
import static dev.mayfly.benchmarks.Contender.MAP;
import static dev.mayfly.benchmarks.Contender.MAYFLY;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A measurement other than throughput. Mayfly's score should not exceed {@code limit}, or that many
 * times the score of the {@code rival} if there is one.
 */
record Probe(
    String id,
    String title,
    double limit,
    @Nullable Contender rival,
    int heapMegabytes,
    List<Contender> contenders,
    Body body)
    implements Measurement {
  private static final List<Contender> ALONE = List.of(MAYFLY);
  private static final List<Contender> PROVIDERS = List.of(MAYFLY, CAFFEINE, EHCACHE, CACHE2K);

  private static final List<Probe> EXPIRY =
      List.of(
          new Probe(
              "lag",
              "EXPIRED lag, 99th percentile, ms",
              150,
              1_024,
              PROVIDERS,
              contender -> Expiration.lagMillis(contender, Feature.SCHEDULER)),
          new Probe(
              "lag-hz-1000",
              "The same at `hz = 1000`, ms",
              10,
              1_024,
              ALONE,
              contender -> Expiration.lagMillis(contender, Feature.HZ_1000)),
          new Probe(
              "reclaim",
              "Reclaiming 1,000,000 entries with one deadline, ms",
              1_000,
              1_024,
              ALONE,
              contender -> Expiration.reclaimMillis()),
          new Probe(
              "sampler-idle",
              "The sampler with 10,000,000 entries and none due, % of a core",
              0.1,
              3_072,
              ALONE,
              contender -> Expiration.idleSamplerPercent()));

  private static final List<Probe> STALLS =
      List.of(
          new Probe(
              "stall-growth",
              "Longest put while growing to 10,000,000 entries, ms",
              10,
              3_072,
              List.of(MAYFLY, CAFFEINE, EHCACHE, CACHE2K, MAP),
              Stalls::whileGrowing),
          new Probe(
              "stall-expiry",
              "Longest get or put while 1,000,000 entries expire, ms",
              10,
              1_024,
              ALONE,
              contender -> Stalls.whileExpiring()));

  private static final List<Probe> MEMORY =
      List.of(
          new Probe(
              "memory-entry",
              "Bytes an entry, filled to a bound of 1,000,000",
              60,
              1_024,
              PROVIDERS,
              contender -> Footprint.bytesPerEntry(contender, 1)),
          new Probe(
              "memory-evicting",
              "The same after 1,000,000 evictions",
              60,
              1_024,
              PROVIDERS,
              contender -> Footprint.bytesPerEntry(contender, 2)),
          new Probe(
              "memory-refresh",
              "The same with refresh",
              68,
              1_024,
              List.of(Contender.MAYFLY),
              contender -> Footprint.bytesPerEntry(contender, 2, Feature.REFRESH)),
          new Probe(
              "memory-empty",
              "Bytes of an empty cache with that bound",
              2_000,
              1_024,
              PROVIDERS,
              Footprint::bytesPerEmptyCache));

  private static final List<Probe> CODEC_BYTES =
      Serialization.RESULTS.stream()
          .map(
              result ->
                  new Probe(
                      "bytes-" + result.name().toLowerCase(Locale.ROOT),
                      "Bytes of " + result.title + ", % of Java's",
                      50,
                      256,
                      Serialization.CONTENDERS,
                      contender -> Serialization.percentOfJavasBytes(contender, result)))
          .toList();

  private static final List<Probe> RESTARTS =
      List.of(
          restart("restart-save", "Putting 1,000,000 entries and closing, ms", Restart::saveMillis),
          restart("restart-load", "Opening and getting each once, ms", Restart::loadMillis));

  static final Probe BROADCAST_DELAY =
      new Probe(
          "broadcast-delay",
          "From a put to REMOVED in another process, 99th percentile, ms",
          5,
          256,
          ALONE,
          contender -> BroadcastDelay.millis());

  static final Map<String, List<Probe>> TABLES =
      new TreeMap<>(
          Map.of(
              "expiry",
              EXPIRY,
              "stalls",
              STALLS,
              "memory",
              MEMORY,
              "codec-bytes",
              CODEC_BYTES,
              "broadcast-delay",
              List.of(BROADCAST_DELAY),
              "restarts",
              RESTARTS));

  /** Has a metric for each trace and size instead of a score. */
  static final Probe HIT_RATIO =
      new Probe(
          "hit-ratio",
          "Hit ratio, %",
          Double.NaN,
          2_048,
          List.of(MAYFLY, CAFFEINE_NATIVE),
          HitRatio::onTraces);

  static final List<Probe> ALL =
      Stream.of(EXPIRY, STALLS, MEMORY, CODEC_BYTES, RESTARTS, List.of(BROADCAST_DELAY, HIT_RATIO))
          .flatMap(List::stream)
          .toList();

  Probe(
      String id,
      String title,
      double limit,
      int heapMegabytes,
      List<Contender> contenders,
      Body body) {
    this(id, title, limit, null, heapMegabytes, contenders, body);
  }

  private static Probe restart(String id, String title, Body body) {
    return new Probe(id, title, 0.5, EHCACHE, 1_024, List.of(MAYFLY, EHCACHE), body);
  }

  interface Body {
    /** Returns the value of each metric. */
    Map<String, Double> run(Contender contender) throws Exception;
  }

  @Override
  public Map<String, List<Double>> measure(Contender contender, Options options)
      throws IOException, InterruptedException {
    Path metrics = options.output("probe.tsv");
    var command = new ArrayList<String>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(options.jvmArguments(heapMegabytes));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Probe.class.getName()));
    command.addAll(List.of(id, contender.name(), metrics.toString()));
    int status = new ProcessBuilder(command).inheritIO().start().waitFor();
    if (status != 0) {
      throw new IOException("The probe's JVM ended with status " + status);
    }
    var samples = new LinkedHashMap<String, List<Double>>();
    for (String line : Files.readAllLines(metrics)) {
      String[] fields = line.split("\t", 2);
      samples.put(fields[0], List.of(Double.valueOf(fields[1])));
    }
    return samples;
  }

  /** The forked JVM, given a probe, a contender and a file for the metrics. */
  public static void main(String[] arguments) throws Exception {
    Probe probe = ALL.stream().filter(p -> p.id.equals(arguments[0])).findFirst().orElseThrow();
    Map<String, Double> metrics = probe.body.run(Contender.valueOf(arguments[1]));
    Files.write(
        Path.of(arguments[2]),
        metrics.entrySet().stream().map(each -> each.getKey() + "\t" + each.getValue()).toList());
    // A contender's threads need not be daemons.
    System.exit(0);
  }
}
