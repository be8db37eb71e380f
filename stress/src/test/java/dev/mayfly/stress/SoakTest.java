package dev.mayfly.stress;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Runs the {@link Soak} in a small heap, for as long as the property {@code soak.seconds} says. */
class SoakTest {
  @Test
  void heapStaysFlatAndEveryEntryIsAccountedFor() throws Exception {
    String seconds = System.getProperty("soak.seconds", "5");

    String report =
        Jvm.runToSuccess(
            "soak", "-Xmx64m", "-XX:+ExitOnOutOfMemoryError", Soak.class.getName(), seconds);

    assertThat(report).containsPattern("Round (\\d+) of \\1:");
  }
}
