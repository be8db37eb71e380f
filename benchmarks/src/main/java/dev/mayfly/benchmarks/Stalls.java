package dev.mayfly.benchmarks;

import static dev.mayfly.benchmarks.Expiration.MILLION;

import dev.mayfly.MayflyCache;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.cache.Cache;
import jdk.jfr.Event;
import jdk.jfr.Recording;
import jdk.jfr.StackTrace;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/**
 * The longest that one operation takes, less the collector's pauses during it. Flight Recorder
 * times both on one clock, and sees the pauses that the collectors' MBeans leave out.
 */
final class Stalls {
  /** The metric for the longest pause of the collector. */
  static final String PAUSE = "pause";

  private static final String PAUSE_EVENT = "jdk.GCPhasePause";
  private static final int LIVE_KEYS = 1_024;

  private Stalls() {}

  static Map<String, Double> whileGrowing(Contender contender) throws IOException {
    Cache<Object, Object> cache = Caches.open(contender, Setup.of(Setup.UNBOUNDED, Feature.TTL));
    // The first calls load classes, which is not the table's doing.
    IntStream.range(0, LIVE_KEYS).forEach(i -> cache.put(Data.LONGS.key(i), true));
    try (Recording recording = startRecording()) {
      for (int i = LIVE_KEYS; i < 10 * MILLION; i++) {
        timePut(cache, Data.LONGS.key(i));
      }
      return longest(recording);
    }
  }

  static Map<String, Double> whileExpiring() throws IOException {
    MayflyCache<Object, Object> cache = Expiration.openMayfly();
    List<Object> live = IntStream.range(0, LIVE_KEYS).mapToObj(i -> Data.LONGS.key(~i)).toList();
    live.forEach(key -> cache.put(key, true));
    live.forEach(cache::get);
    try (Recording recording = startRecording()) {
      recording.disable(PAUSE_EVENT);
      Instant deadline = Expiration.fillWithOneDeadline(cache);
      recording.enable(PAUSE_EVENT);
      while (cache.size() > LIVE_KEYS) {
        Expiration.requireProgress(deadline);
        for (Object key : live) {
          timeGet(cache, key);
          timePut(cache, key);
        }
      }
      return longest(recording);
    }
  }

  private static void timeGet(Cache<Object, Object> cache, Object key) {
    var call = new Call();
    call.begin();
    cache.get(key);
    call.commit();
  }

  private static void timePut(Cache<Object, Object> cache, Object key) {
    var call = new Call();
    call.begin();
    cache.put(key, true);
    call.commit();
  }

  private static Recording startRecording() {
    var recording = new Recording();
    recording.enable(PAUSE_EVENT);
    recording.enable(Call.class).withThreshold(Duration.ofNanos(20_000));
    recording.start();
    return recording;
  }

  private static Map<String, Double> longest(Recording recording) throws IOException {
    recording.stop();
    Path file = Files.createTempFile("stalls", ".jfr");
    try {
      recording.dump(file);
      Map<Boolean, List<Span>> spans =
          RecordingFile.readAllEvents(file).stream()
              .collect(
                  Collectors.partitioningBy(
                      event -> event.getEventType().getName().equals(PAUSE_EVENT),
                      Collectors.mapping(Span::of, Collectors.toList())));
      List<Span> calls = spans.getOrDefault(false, List.of());
      List<Span> pauses = spans.getOrDefault(true, List.of());
      return Map.of(
          Measurement.SCORE, longestMillis(calls, pauses), PAUSE, longestMillis(pauses, List.of()));
    } finally {
      Files.delete(file);
    }
  }

  /** Returns the length of the longest span, not counting its overlap with the pauses. */
  static double longestMillis(List<Span> spans, List<Span> pauses) {
    return spans.stream()
        .mapToDouble(span -> span.millis() - pauses.stream().mapToDouble(span::overlapMillis).sum())
        .max()
        .orElse(0);
  }

  record Span(Instant start, Instant end) {
    static Span of(RecordedEvent event) {
      return new Span(event.getStartTime(), event.getEndTime());
    }

    double millis() {
      return Duration.between(start, end).toNanos() / 1e6;
    }

    double overlapMillis(Span other) {
      Instant from = Collections.max(List.of(start, other.start));
      Instant to = Collections.min(List.of(end, other.end));
      return Math.max(0, new Span(from, to).millis());
    }
  }

  @StackTrace(false)
  static final class Call extends Event {}
}
