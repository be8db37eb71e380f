package dev.mayfly.internal.copy;

import static dev.mayfly.internal.copy.Graphs.describeWithoutTransients;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.internal.binary.Admission;
import dev.mayfly.internal.binary.BinaryCodec;
import javax.cache.CacheException;
import org.junit.jupiter.api.Test;

/** Gives the binary codec the copier's graphs. For a longer run: {@code -Dgraphs=200000}. */
final class BinaryGraphTest {
  private static final int GRAPHS = Integer.getInteger("graphs", 2_000);

  private final ClassLoader loader = getClass().getClassLoader();
  private final BinaryCodec writer = new BinaryCodec("graphs", loader, Admission.TRUSTING);
  private final BinaryCodec reader = new BinaryCodec("graphs", loader, Admission.TRUSTING);

  @Test
  void graphComesBackLikeTheOriginalOrItsCycleIsRefused() {
    int refused = 0;
    for (int seed = 0; seed < GRAPHS; seed++) {
      Object original = RandomGraph.of(seed);
      String expected = describeWithoutTransients(original);
      // This comparator keeps its direction in a transient field, which no codec stores.
      if (expected.contains(Samples.Descending.class.getName())) {
        continue;
      }
      byte[] bytes;
      try {
        bytes = writer.encode(original);
      } catch (CacheException e) {
        assertThat(e).as("seed %d", seed).hasMessageContaining("a cycle");
        refused++;
        continue;
      }
      assertThat(describeWithoutTransients(reader.decode(bytes, 0)))
          .as("seed %d", seed)
          .isEqualTo(expected);
    }
    assertThat(refused).isLessThan(GRAPHS / 100);
  }
}
