package dev.mayfly.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.benchmarks.Stalls.Span;
import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

final class ProbeTest {
  @Test
  void aStallLeavesOutOnlyThePausesDuringIt() {
    List<Span> calls = List.of(span(0, 100), span(200, 205));
    List<Span> pauses = List.of(span(10, 60), span(62, 120));

    assertThat(Stalls.longestMillis(calls, pauses)).isEqualTo(12);
  }

  @Test
  void boundsFollowTheDistinctKeysOfATrace() {
    long[] trace = LongStream.range(0, 3_000).map(key -> key % 1_000).toArray();

    assertThat(HitRatio.bounds(trace)).containsExactly(100, 200, 500);
  }

  @Test
  void aReplayPutsWhatItMissed() {
    var cache = Caches.open(Contender.MAP, Setup.of(Setup.UNBOUNDED));

    assertThat(HitRatio.replay(new long[] {1, 2, 1, 3}, cache)).isEqualTo(25);
  }

  private static Span span(long startMillis, long endMillis) {
    return new Span(Instant.ofEpochMilli(startMillis), Instant.ofEpochMilli(endMillis));
  }
}
