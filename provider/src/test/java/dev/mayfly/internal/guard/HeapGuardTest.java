package dev.mayfly.internal.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

/** The guard's decisions, on a pretended heap that has room for 10,000 entries. */
class HeapGuardTest {
  private static final int ENTRY = 10_000;

  private final FakeHeap heap = new FakeHeap();
  private final HeapGuard guard = new HeapGuard(heap);

  @Test
  void largestCacheShedsAndSmallerOnesKeepEverything() {
    FakeStore smaller = new FakeStore().grow(1500);
    FakeStore largest = new FakeStore().grow(20_000);

    assertThat(smaller.size).isEqualTo(1500);
    assertThat(largest.size).isBetween(4000L, 6800L);
    assertThat(heap.mostLive).isLessThan(heap.max() * 85 / 100);
  }

  @Test
  void steadyCacheAmidGarbageCausesNoCollection() {
    FakeStore store = new FakeStore().grow(5000);
    for (int cycle = 0; cycle < 10; cycle++) {
      heap.collect();
      heap.garbage = 4900L * ENTRY;
      store.overwrite();
    }

    assertThat(heap.measurements).isZero();
    assertThat(store.size).isEqualTo(5000);
  }

  @Test
  void garbageThatSurvivedAYoungCollectionShedsNothing() {
    FakeStore store = new FakeStore().grow(5000);
    heap.garbage = 4400L * ENTRY;
    heap.listeners.forEach(Runnable::run);

    assertThat(heap.measurements).isOne();
    assertThat(store.size).isEqualTo(5000);
  }

  @Test
  void smallCacheInAFullHeapCausesNeitherCollectionNorShedding() {
    FakeStore store = new FakeStore().grow(100);
    heap.own = 9600L * ENTRY;
    store.overwrite();
    heap.collect();

    assertThat(heap.measurements).isZero();
    assertThat(store.size).isEqualTo(100);
  }

  @Test
  void cacheThatOnlyGrewBesideTheApplicationLosesOneProbe() {
    FakeStore store = new FakeStore();
    store.opaque = true;
    store.grow(16);
    heap.own = 400L * ENTRY;
    store.overwrite();
    heap.own = 8800L * ENTRY;
    store.grow(144);
    heap.collect();
    heap.collect();

    assertThat(store.size).isBetween(150L, 160L);
  }

  @Test
  void cacheMayGrowAgainOnceTheApplicationLetsGo() {
    heap.own = 5000L * ENTRY;
    FakeStore store = new FakeStore().grow(5000);
    long squeezed = store.size;
    heap.own = 0;
    heap.collect();
    store.grow(3000);

    assertThat(squeezed).isLessThan(3300);
    assertThat(store.size).isEqualTo(squeezed + 3000);
  }

  @Test
  void lastCacheToCloseEndsTheWatchOnTheCollectors() {
    FakeStore store = new FakeStore().grow(1000);
    assertThat(heap.listeners).hasSize(1);

    store.tenant.close();
    assertThat(heap.listeners).isEmpty();
  }

  private final class FakeStore implements Sheddable {
    final GuardedCache tenant = guard.admit("fake", this);
    long size;
    boolean opaque;

    FakeStore grow(int entries) {
      for (int i = 0; i < entries; i++) {
        size++;
        heap.cached += ENTRY;
        heap.mostLive = Math.max(heap.mostLive, heap.own + heap.cached);
        tenant.wrote();
      }
      return this;
    }

    void overwrite() {
      tenant.alert();
      tenant.wrote();
    }

    @Override
    public long size() {
      return size;
    }

    @Override
    public void sample(int limit, BiConsumer<Object, Object> visitor) {
      for (long key = 0; key < Math.min(size, 4); key++) {
        visitor.accept(key, opaque ? new ByteArrayOutputStream() : new byte[ENTRY - 90]);
      }
    }

    @Override
    public void shed(long count) {
      size -= count;
      heap.cached -= count * ENTRY;
      heap.garbage += count * ENTRY;
    }
  }

  private static final class FakeHeap implements Heap {
    final List<Runnable> listeners = new ArrayList<>();
    long own;
    long cached;
    long garbage;
    long mostLive;
    int measurements;

    void collect() {
      garbage = 0;
      listeners.forEach(Runnable::run);
    }

    @Override
    public long max() {
      return 10_000L * ENTRY;
    }

    @Override
    public long used() {
      return own + cached + garbage;
    }

    @Override
    public long measureLive() {
      measurements++;
      garbage = 0;
      return used();
    }

    @Override
    public Runnable watch(Runnable listener) {
      listeners.add(listener);
      return () -> listeners.remove(listener);
    }
  }
}
