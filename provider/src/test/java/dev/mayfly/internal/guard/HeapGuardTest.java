package dev.mayfly.internal.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The guard's decisions, on a pretended heap that has room for 10,000 entries. */
class HeapGuardTest {
  private static final int ENTRY = 10_000;

  private final FakeHeap heap = new FakeHeap();
  private long nanos;
  private final HeapGuard guard = new HeapGuard(heap, () -> nanos += 1_000_000);

  @Test
  void growingCacheShedsAndOneThatHasStoppedKeepsEverything() {
    FakeStore stopped = new FakeStore().grow(4000);
    FakeStore growing = new FakeStore().grow(20_000);

    assertThat(stopped.size).isEqualTo(4000);
    assertThat(growing.size).isBetween(1000L, 3300L);
    assertThat(heap.mostLive).isLessThan(heap.max() * 75 / 100);
  }

  @Test
  void cacheUnderAMegabyteKeepsEverythingWhileItGrowsBesideAFlood() {
    FakeStore small = new FakeStore();
    FakeStore flooded = new FakeStore().grow(6000);
    for (int i = 0; i < 90; i++) {
      small.grow(1);
      flooded.grow(50);
    }

    assertThat(small.size).isEqualTo(90);
    assertThat(flooded.evictions).isPositive();
  }

  @Test
  void cachesUnderATenthOfTheHeapCauseNeitherCollectionNorShedding() {
    heap.own = 8500L * ENTRY;
    FakeStore store = new FakeStore().grow(800).overwrite(10_000);

    assertThat(heap.measurements).isZero();
    assertThat(store.evictions).isZero();
  }

  @Test
  void steadyCacheAmidGarbageCausesNoCollection() {
    FakeStore store = new FakeStore().grow(5000).overwrite(50_000);

    assertThat(heap.measurements).isZero();
    assertThat(store.evictions).isZero();
  }

  @Test
  void cacheThatGrowsAmidGarbageShedsNothing() {
    heap.garbage = 4500L * ENTRY;
    FakeStore store = new FakeStore().grow(5000);

    assertThat(heap.measurements).isOne();
    assertThat(store.evictions).isZero();
  }

  @Test
  void spikeElsewhereCostsABusyCacheNothing() {
    FakeStore store = new FakeStore().grow(3000);
    heap.own = 6500L * ENTRY;
    store.overwrite(5000).grow(100).overwrite(5000);

    assertThat(store.evictions).isZero();
  }

  @Test
  void cacheThatGrowsThroughASpikeGivesBackLittleMoreThanItGained() {
    FakeStore store = new FakeStore().grow(3000);
    heap.own = 5500L * ENTRY;
    while (store.evictions == 0) {
      store.grow(1);
    }

    assertThat(store.size).isBetween(2700L, 3600L);
  }

  @Test
  void cacheMayGrowAgainOnceTheApplicationLetsGo() {
    heap.own = 5000L * ENTRY;
    FakeStore store = new FakeStore().grow(5000);
    long squeezed = store.size;
    heap.own = 0;
    store.grow(3000);

    assertThat(squeezed).isLessThan(3000);
    assertThat(store.size).isEqualTo(squeezed + 3000);
  }

  @Test
  void floodOfValuesThatCannotBeSizedIsShedToo() {
    new FakeStore(new ByteArrayOutputStream()).grow(30_000);

    assertThat(heap.mostLive).isLessThan(heap.max() * 85 / 100);
  }

  @Test
  void entriesThatShareOneLargeObjectAreNotTakenForLarge() {
    heap.own = 8500L * ENTRY;
    byte[] shared = new byte[ENTRY];
    FakeStore store = new FakeStore(shared);
    store.entryBytes = 100;
    store.grow(5000).overwrite(50_000);

    assertThat(store.evictions).isZero();
  }

  @Test
  void writesAskNothingOfOtherCachesUntilTheHeapMoves() {
    List<FakeStore> others = Stream.generate(() -> new FakeStore().grow(1)).limit(500).toList();
    FakeStore store = new FakeStore().grow(1);
    store.entryBytes = 0;
    store.overwrite(1);
    others.forEach(other -> other.questions = 0);
    store.overwrite(100_000);

    // A real collection may clear the sampler's canary, which costs one look.
    assertThat(others).allMatch(other -> other.questions < 20);
  }

  @Test
  void writerKeepsItsInterruptAndStillSheds() {
    Thread.currentThread().interrupt();
    FakeStore store = new FakeStore().grow(9000);

    assertThat(Thread.interrupted()).isTrue();
    assertThat(store.evictions).isPositive();
  }

  private final class FakeStore implements Sheddable {
    private final Object sameValue;
    private final GuardedCache cache;
    private final Object written;
    long entryBytes = ENTRY;
    long size;
    long evictions;
    long questions;

    FakeStore() {
      this(null);
    }

    FakeStore(Object sameValue) {
      this.sameValue = sameValue;
      written = value();
      cache = guard.admit("fake", this, 0L, written);
    }

    private Object value() {
      return sameValue != null ? sameValue : new byte[ENTRY - 100];
    }

    FakeStore grow(int entries) {
      for (int i = 0; i < entries; i++) {
        size++;
        heap.allocate(entryBytes, 0);
        cache.wrote(size, written);
      }
      return this;
    }

    FakeStore overwrite(int entries) {
      for (int i = 0; i < entries; i++) {
        heap.allocate(0, entryBytes);
        cache.wrote(size, written);
      }
      return this;
    }

    @Override
    public long size() {
      questions++;
      return size;
    }

    @Override
    public void scan(BiPredicate<Object, Object> visitor) {
      for (long key = 0; key < size && visitor.test(key, value()); key++) {}
    }

    @Override
    public void reclaimDead() {}

    @Override
    public void evict(double share, BiPredicate<Object, Object> visitor) {
      do {
        size--;
        evictions++;
        heap.allocate(-entryBytes, entryBytes);
      } while (size > 0 && visitor.test(size, value()));
    }
  }

  private static final class FakeHeap implements Heap {
    long own;
    long cached;
    long garbage;
    long mostLive;
    int measurements;

    void allocate(long toCache, long toDrop) {
      cached += toCache;
      garbage = used() + toDrop > max() * 98 / 100 ? 0 : garbage + toDrop;
      mostLive = Math.max(mostLive, own + cached);
    }

    @Override
    public long max() {
      return 10_000L * ENTRY;
    }

    @Override
    public long usable() {
      return max();
    }

    @Override
    public long used() {
      return own + cached + garbage;
    }

    @Override
    public long measureLive(long enough) {
      measurements++;
      garbage = 0;
      return used();
    }
  }
}
