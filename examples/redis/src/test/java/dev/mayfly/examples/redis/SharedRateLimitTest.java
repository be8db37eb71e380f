package dev.mayfly.examples.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SharedRateLimitTest {
  @Test
  void twoProcessesAllowTenRequestsBetweenThemAndPrintNothingElse() throws Exception {
    List<String> lines = new CopyOnWriteArrayList<>();
    try {
      SharedRateLimit.run(lines::add);
    } catch (IllegalStateException noServer) {
      assumeTrue(Boolean.getBoolean("mayfly.require-redis"), noServer.getMessage());
      throw noServer;
    }

    assertThat(lines)
        .map(line -> line.replaceAll("^Instance [AB]: | for \\d+ s$", ""))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.rangeClosed(1, 16)
                .mapToObj(n -> "request " + n + (n <= 10 ? " allowed" : " refused"))
                .toList());
  }
}
