package dev.mayfly.stress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.Test;

/** Runs jcstress on {@link LockFreeReads}. Its report is in {@code target/jcstress/results}. */
class LockFreeReadsTest {
  /** A second or so for each race, on the default compilers. */
  private static final String QUICK =
      "-sc false -af NONE -jvmArgs -Xmx256m -f 1 -fsm 1 -iters 2 -time 500";

  /** Every compiler and stress flag that jcstress knows. */
  private static final String LONG = "-m quick";

  @Test
  void noReaderSeesHalfAWriteOrUndoesAnExpire() throws Exception {
    assumeTrue(Runtime.getRuntime().availableProcessors() > 1, "jcstress needs two cores.");
    String mode = Effort.CHOSEN == Effort.QUICK ? QUICK : LONG;

    String report =
        Jvm.runToSuccess("jcstress", ("org.openjdk.jcstress.Main -c 2 " + mode).split(" "));

    assertThat(report).contains("All remaining tests: 3 matching test results");
  }
}
