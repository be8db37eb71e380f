package dev.mayfly.stress;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Runs the {@link Soak} in a small heap, for as long as the property {@code soak.seconds} says. */
class SoakTest {
  @Test
  void heapStaysFlatAndEveryEntryIsAccountedFor() throws Exception {
    String seconds = System.getProperty("soak.seconds", "5");

    int exit =
        Jvm.run("soak", "-Xmx64m", "-XX:+ExitOnOutOfMemoryError", Soak.class.getName(), seconds);

    assertThat(exit).as("the exit code of the soak").isZero();
  }
}
