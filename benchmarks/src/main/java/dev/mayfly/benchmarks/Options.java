package dev.mayfly.benchmarks;

import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The command line. */
final class Options {
  /** The module's {@code target} folder, which holds the jar or the classes. */
  private static final Path TARGET =
      Path.of(
              URI.create(
                  Options.class.getProtectionDomain().getCodeSource().getLocation().toString()))
          .resolve("..")
          .normalize();

  @Option(
      names = "--rows",
      paramLabel = "REGEX",
      description = "Measures the rows whose whole name, or whose table's, matches.")
  @Nullable Pattern rows;

  @Option(
      names = "--contenders",
      split = ",",
      paramLabel = "NAME",
      description = "Measures only these, of ${COMPLETION-CANDIDATES}.")
  Set<Contender> contenders = EnumSet.allOf(Contender.class);

  @Option(
      names = "--threads",
      split = ",",
      paramLabel = "N",
      description = "Measures only the throughput rows with this many threads: 1, 2 or 8.")
  Set<Integer> threads = Set.of();

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "JVMs for each row and contender. Default: ${DEFAULT-VALUE}.")
  int rounds = 1;

  @Option(names = "--warm-up", paramLabel = "MS", description = "For each JVM. Default: 800.")
  private @Nullable Long warmUpMillis;

  @Option(names = "--measure", paramLabel = "MS", description = "For each JVM. Default: 400.")
  private @Nullable Long measureMillis;

  @Option(
      names = "--quick",
      description = "Measures briefly, by default the chart's rows, and keeps the results apart.")
  boolean quick;

  @Option(
      names = "--traces",
      paramLabel = "FOLDER",
      description = "For the hit ratio: .txt or .txt.gz files with one decimal key on each line.")
  @Nullable Path traces;

  @Option(
      names = "--redis-server",
      paramLabel = "BINARY",
      description = "For the Redis rows. Default: ${DEFAULT-VALUE}.")
  String redisServer = "redis-server";

  @Option(names = "--jvm-flag", paramLabel = "FLAG", description = "Passed to each measured JVM.")
  private List<String> extraJvmFlags = List.of();

  @Option(names = "--report", description = "Measures nothing, and reports the saved results.")
  boolean reportOnly;

  @Option(names = "--publish", description = "Also writes the tables and the chart into docs/.")
  boolean publish;

  @Option(names = "--list", description = "Lists the rows that would be measured.")
  boolean list;

  @Option(names = "--help", usageHelp = true, description = "Shows this.")
  boolean help;

  /** System properties for the measured JVMs. */
  final Map<String, String> properties = new LinkedHashMap<>();

  long warmUpMillis() {
    return warmUpMillis != null ? warmUpMillis : quick ? 400 : 800;
  }

  long measureMillis() {
    return measureMillis != null ? measureMillis : quick ? 200 : 400;
  }

  List<String> jvmFlags() {
    // Without touching the heap first, a short run would charge page faults to whoever allocates.
    var flags = new ArrayList<>(List.of("-XX:+UseG1GC", "-XX:+AlwaysPreTouch"));
    flags.addAll(extraJvmFlags);
    return flags;
  }

  List<String> jvmArguments(int heapMegabytes) {
    var arguments =
        new ArrayList<>(List.of("-Xms" + heapMegabytes + "m", "-Xmx" + heapMegabytes + "m"));
    // With a common pool of one thread, CompletableFuture starts a thread for each of Caffeine's
    // events.
    int poolThreads = Math.max(2, Runtime.getRuntime().availableProcessors() - 1);
    arguments.add("-Djava.util.concurrent.ForkJoinPool.common.parallelism=" + poolThreads);
    // Sends Hibernate's log where the others' go: nowhere.
    arguments.add("-Dorg.jboss.logging.provider=slf4j");
    arguments.addAll(jvmFlags());
    properties.forEach((name, value) -> arguments.add("-D" + name + "=" + value));
    return arguments;
  }

  Path outputFolder() {
    return TARGET.resolve(quick ? "quick" : "results");
  }

  Path output(String name) {
    return outputFolder().resolve(name);
  }

  static Path docs(String name) {
    return TARGET.resolve("../../docs").resolve(name).normalize();
  }
}
