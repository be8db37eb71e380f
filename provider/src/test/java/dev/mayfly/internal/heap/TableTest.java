package dev.mayfly.internal.heap;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableTest {
  private final Table<Long> table = new Table<>(32);
  private final Map<Long, Node<Long>> model = new HashMap<>();

  private void add(long key) {
    Node<Long> node = new Node<>(Table.hash(key), key, NodeState.FRESH);
    assertThat(table.linkIfAbsent(key, node)).isSameAs(model.putIfAbsent(key, node));
  }

  private void remove(long key) {
    Node<Long> node = model.remove(key);
    if (node != null) {
      table.unlink(node);
      node.endAsGone();
    }
  }

  private long buckets() {
    long buckets = 0;
    for (long cursor = 0;
        cursor < Directory.POSITIONS;
        cursor += table.segmentAt((int) cursor).span()) {
      buckets += table.segmentAt((int) cursor).bucketCount();
    }
    return buckets;
  }

  /** A long's hash code is its halves XORed, so the keys share {@code hashCodes} of them. */
  @ParameterizedTest
  @ValueSource(ints = {1, 50, 1000, Integer.MAX_VALUE})
  void behavesLikeAMapWhileItGrowsAndShrinks(int hashCodes) {
    Random random = new Random(hashCodes);
    for (int step = 0; step < 60_000; step++) {
      long id = random.nextInt(3000);
      long key = id << 32 | (id ^ (id % hashCodes));
      boolean growing = step / 15_000 % 2 == 0;
      if (random.nextInt(100) < (growing ? 90 : 1)) {
        add(key);
      } else {
        remove(key);
      }
      assertThat(table.find(key, Table.hash(key))).isSameAs(model.get(key));
    }
    assertThat(table)
        .filteredOn(node -> !node.isGone())
        .containsExactlyInAnyOrderElementsOf(model.values());
  }

  @Test
  void givesItsBucketsBackAfterMassRemoval() {
    LongStream.range(0, 10_000).forEach(this::add);
    long full = buckets();
    LongStream.range(0, 10_000).forEach(this::remove);

    assertThat(buckets()).isLessThanOrEqualTo(full / 8);
  }

  @Test
  void iterationSeesEachLastingNodeOnceWhileTheTableGrows() {
    LongStream.range(0, 500).forEach(this::add);
    List<Long> seen = new ArrayList<>();
    long extra = 500;
    for (Iterator<Node<Long>> nodes = table.iterator(); nodes.hasNext(); ) {
      seen.add(nodes.next().key);
      for (int i = 0; i < 10 && extra < 10_000; i++) {
        add(extra++);
      }
    }
    assertThat(seen).doesNotHaveDuplicates().containsAll(LongStream.range(0, 500).boxed().toList());
  }
}
