package dev.mayfly.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** A workload whose calls per second JMH counts. Only {@link Catalog} sets its properties. */
final class Row implements Measurement {
  /** The metric for bytes allocated by one call. */
  static final String ALLOCATED = "allocated";

  /** The metrics that record how long a round took, which may differ between runs. */
  static final String WARM_UP_SECONDS = "warm-up";

  static final String TIMED_SECONDS = "timed";

  private static final int WARM_UP_WINDOWS = 2;
  private static final int WINDOWS = 5;

  final String title;
  final Workload workload;
  private final String id;
  private final List<Contender> contenders;

  List<Target> targets = List.of(Target.GENERAL);
  int threads = 2;
  @Nullable Row relative;
  boolean refills;
  private int heapMegabytes = 512;
  private int warmUpFactor = 1;

  Row(String id, String title, Workload workload, List<Contender> contenders) {
    this.id = id;
    this.title = title;
    this.workload = workload;
    this.contenders = contenders;
  }

  Row targets(Target... targets) {
    this.targets = List.of(targets);
    return this;
  }

  Row threads(int threads) {
    this.threads = threads;
    return this;
  }

  /** Shows the other contenders' figures from a row that they can run. */
  Row beside(Row relative) {
    this.relative = relative;
    return this;
  }

  Row refillingBeforeEachCall() {
    refills = true;
    return threads(1);
  }

  Row heapMegabytes(int heapMegabytes) {
    this.heapMegabytes = heapMegabytes;
    return this;
  }

  /** Lengthens the warm-up, for a row with much code to compile. */
  Row warmUpTimes(int factor) {
    warmUpFactor = factor;
    return this;
  }

  /** Returns the row on which the other contenders are measured. */
  Row base() {
    return relative == null ? this : relative;
  }

  boolean has(Feature feature) {
    return workload instanceof CacheWorkload cache && cache.features().contains(feature);
  }

  /** Returns whether cache2k trusts its timer here, where an exact cache reads the clock. */
  boolean cache2kSkipsTheClock() {
    return base().has(Feature.TTL)
        && base().workload instanceof CacheWorkload cache
        && cache.operation().mostlyReads();
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public List<Contender> contenders() {
    return contenders;
  }

  @Override
  public Map<String, List<Double>> measure(Contender contender, Options options)
      throws RunnerException {
    // A map has little to compile.
    long warmUpMillis = options.warmUpMillis() * warmUpFactor / (contender.isMap() ? 2 : 1);
    String method = Throughput.class.getName() + (refills ? ".callAfterRefill" : ".call");
    var jmh =
        new OptionsBuilder()
            .include(Pattern.quote(method) + "$")
            .param("row", id)
            .param("contender", contender.name())
            .forks(1)
            .threads(threads)
            .warmupIterations(WARM_UP_WINDOWS)
            .warmupTime(TimeValue.milliseconds(warmUpMillis / WARM_UP_WINDOWS))
            .measurementIterations(WINDOWS)
            .measurementTime(TimeValue.milliseconds(options.measureMillis() / WINDOWS))
            .addProfiler(GCProfiler.class)
            .jvmArgs(options.jvmArguments(heapMegabytes).toArray(String[]::new))
            // Threads that a contender leaves running would keep the JVM for half a minute.
            .jvmArgsAppend("-Djmh.shutdownTimeout=1", "-Djmh.shutdownTimeout.step=1")
            .output(options.output("jmh.log").toString())
            .shouldFailOnError(true)
            .build();
    var scores = new ArrayList<Double>();
    var allocated = new ArrayList<Double>();
    for (IterationResult window :
        new Runner(jmh).runSingle().getAggregatedResult().getIterationResults()) {
      scores.add(window.getPrimaryResult().getScore());
      var bytes = window.getSecondaryResults().get("gc.alloc.rate.norm");
      // The profiler would count the refill too.
      if (bytes != null && !refills) {
        allocated.add(bytes.getScore());
      }
    }
    return Map.of(
        SCORE,
        scores,
        ALLOCATED,
        allocated,
        WARM_UP_SECONDS,
        List.of(warmUpMillis / 1e3),
        TIMED_SECONDS,
        List.of(options.measureMillis() / 1e3));
  }
}
