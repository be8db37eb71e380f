package dev.mayfly.internal.copy;

import static dev.mayfly.internal.copy.Graphs.describe;
import static dev.mayfly.internal.copy.Graphs.scramble;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.testing.RecordingLog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** For a longer run: {@code -Dtest=RandomGraphTest -Dgraphs=200000}. */
class RandomGraphTest {
  private static final int GRAPHS = Integer.getInteger("graphs", 5_000);

  @RegisterExtension final RecordingLog log = new RecordingLog();

  private final Copier<Object, Object> copier = new Copier<>("graphs", getClass().getClassLoader());

  @Test
  void everyReadIsLikeTheOriginalWhateverElseIsChanged() {
    int tapes = 0;
    int trees = 0;
    for (int seed = 0; seed < GRAPHS; seed++) {
      Object original = RandomGraph.of(seed);
      String expected = describe(original);

      Object stored = copier.encodeOrShare(original);
      scramble(original);
      Object firstRead = copier.decode(stored);
      assertThat(describe(firstRead)).as("read of seed %d", seed).isEqualTo(expected);

      scramble(firstRead);
      assertThat(describe(copier.decode(stored))).as("reread of seed %d", seed).isEqualTo(expected);
      tapes += stored instanceof Tape ? 1 : 0;
      trees += stored instanceof Template && !(stored instanceof Tape) ? 1 : 0;
    }
    assertThat(log.messages()).as("graphs kept by reference").isEmpty();
    assertThat(tapes).isGreaterThan(GRAPHS / 10);
    assertThat(trees).isGreaterThan(GRAPHS / 10);
  }
}
