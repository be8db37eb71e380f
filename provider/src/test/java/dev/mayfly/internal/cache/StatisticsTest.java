package dev.mayfly.internal.cache;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class StatisticsTest {
  /** A multiple of four, so that it leaves the marks in a start as they are. */
  private static final long SECOND_NANOS = 1_000_000_000;

  @Test
  void slowFirstCallsWeighNoMoreThanTheirShare() {
    var statistics = new Statistics();
    statistics.setEnabled(true);

    for (int call = 0; call < 128; call++) {
      statistics.read(statistics.start() - 1000 * SECOND_NANOS, true);
    }
    for (int call = 128; call < 128_000; call++) {
      statistics.read(statistics.start(), true);
    }

    // The true mean is a second. As plain samples, the first calls would make it over a hundred.
    assertThat(statistics.getAverageGetTime()).isBetween(0.5e6f, 2e6f);
  }
}
