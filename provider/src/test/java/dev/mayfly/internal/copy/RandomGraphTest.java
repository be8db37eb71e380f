package dev.mayfly.internal.copy;

import static dev.mayfly.internal.copy.Graphs.describe;
import static dev.mayfly.internal.copy.Graphs.scramble;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import org.junit.jupiter.api.Test;

/** For a longer run: {@code -Dtest=RandomGraphTest -Dgraphs=200000}. */
class RandomGraphTest {
  private static final int GRAPHS = Integer.getInteger("graphs", 5_000);

  private final Copier<Object, Object> copier = new Copier<>("graphs", getClass().getClassLoader());

  @Test
  void everyReadEqualsARoundTripThroughSerializationWhateverElseIsChanged() throws Exception {
    int tapes = 0;
    for (int seed = 0; seed < GRAPHS; seed++) {
      Object original = RandomGraph.of(seed);
      String expected = describe(roundTrip(original));

      Object stored = copier.encode(original);
      Object key = copier.copyKey(original);
      scramble(original);
      Object firstRead = copier.decode(stored);
      assertThat(describe(key)).as("key of seed %d", seed).isEqualTo(expected);
      assertThat(describe(firstRead)).as("read of seed %d", seed).isEqualTo(expected);

      scramble(key);
      scramble(firstRead);
      assertThat(describe(copier.decode(stored))).as("reread of seed %d", seed).isEqualTo(expected);
      tapes += stored instanceof Object[] ? 1 : 0;
    }
    assertThat(tapes).as("graphs copied without serialization").isGreaterThan(GRAPHS / 2);
  }

  private static Object roundTrip(Object value) throws Exception {
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    }
    return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
  }
}
