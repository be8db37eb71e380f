package dev.mayfly.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import javax.cache.Cache;

/** Replays access traces on a bounded cache: a get for each key, and a put when it misses. */
final class HitRatio {
  /** The system property that tells a forked JVM the folder of traces. */
  static final String TRACES = "benchmarks.traces";

  private HitRatio() {}

  /** Returns the percentage of hits for each {@code trace/bound}. */
  static Map<String, Double> onTraces(Contender contender) throws IOException {
    var percentages = new LinkedHashMap<String, Double>();
    for (Path file : traces(Path.of(System.getProperty(TRACES)))) {
      long[] trace = read(file);
      String name = file.getFileName().toString().replaceFirst("\\.txt(\\.gz)?$", "");
      for (long bound : bounds(trace)) {
        try (Cache<Object, Object> cache = open(contender, Setup.of(bound))) {
          percentages.put(name + "/" + bound, replay(trace, cache));
        }
      }
    }
    return percentages;
  }

  /** Returns 1%, 5%, 20% and 50% of the distinct keys, and at least 100. */
  static long[] bounds(long[] trace) {
    long keys = Arrays.stream(trace).distinct().count();
    return LongStream.of(1, 5, 20, 50)
        .map(percent -> Math.max(100, keys * percent / 100))
        .distinct()
        .toArray();
  }

  static double replay(long[] trace, Cache<Object, Object> cache) {
    long hits = 0;
    for (Long key : trace) {
      if (cache.get(key) != null) {
        hits++;
      } else {
        cache.put(key, true);
      }
    }
    return 100.0 * hits / trace.length;
  }

  private static Cache<Object, Object> open(Contender contender, Setup setup) {
    // Left to its pool, Caffeine would run over its bound and drop some of its records of reads.
    return contender == Contender.CAFFEINE_NATIVE
        ? new MapCache(Caches.nativeCaffeine(setup).executor(Runnable::run).build().asMap(), false)
        : Caches.open(contender, setup);
  }

  private static List<Path> traces(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      List<Path> traces =
          files
              .filter(file -> file.getFileName().toString().matches("(?!LICENSE).*\\.txt(\\.gz)?"))
              .sorted()
              .toList();
      if (traces.isEmpty()) {
        throw new IOException(folder + " has no .txt or .txt.gz file with one key on each line");
      }
      return traces;
    }
  }

  private static long[] read(Path file) throws IOException {
    try (InputStream raw = Files.newInputStream(file);
        InputStream bytes = file.toString().endsWith(".gz") ? new GZIPInputStream(raw) : raw;
        var text = new BufferedReader(new InputStreamReader(bytes, UTF_8))) {
      return text.lines()
          .filter(line -> !line.isBlank())
          .mapToLong(line -> Long.parseLong(line.strip()))
          .toArray();
    } catch (NumberFormatException e) {
      throw new IOException(file + " must have one decimal 64-bit key on each line", e);
    }
  }
}
