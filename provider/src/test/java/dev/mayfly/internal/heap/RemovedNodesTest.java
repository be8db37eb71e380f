package dev.mayfly.internal.heap;

import static dev.mayfly.testing.Eventually.afterCollection;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.internal.copy.Copier;
import dev.mayfly.internal.store.Selection;
import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.store.Waits;
import dev.mayfly.internal.store.WriteMode;
import dev.mayfly.internal.time.Expiry;
import dev.mayfly.testing.FakeClock;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A bounded cache's queues must let go of removed nodes, though no eviction ever turns them. */
class RemovedNodesTest {
  private static final int KEYS = 50_000;

  private final FakeClock time = new FakeClock();
  private final Clock clock = new Clock(time, /* cached= */ false);
  private final HeapStore<Integer, String> store =
      new HeapStore<>(
          "orders",
          MayflyConfiguration.of(Integer.class, String.class).withMaxEntries(2 * KEYS),
          new Table<>(),
          new Copier<>("orders", getClass().getClassLoader()),
          new IdleObserver<>(),
          clock,
          new Sampler(clock, /* hz= */ 0, Thread::new),
          new Waits("orders", Duration.ofMinutes(1)));
  private final List<WeakReference<Node<Integer>>> nodes = new ArrayList<>();

  @AfterEach
  void close() {
    store.close();
  }

  private void assertNearlyAllNodesAreCollected() {
    afterCollection(
        "the nodes are collected",
        () -> nodes.stream().filter(node -> !node.refersTo(null)).count() < KEYS / 20);
  }

  private void add(int key) {
    store.write(key, "v", WriteMode.ALWAYS, Expiry.afterMillis(1), Expiry.KEEP, List.of());
    nodes.add(new WeakReference<>(store.table.find(key, Table.hash(key))));
  }

  private void remove(int key) {
    store.write(key, null, WriteMode.ALWAYS, Expiry.KEEP, Expiry.KEEP, List.of());
  }

  private void fill() {
    for (int key = 0; key < KEYS; key++) {
      add(key);
    }
  }

  @Test
  void afterRemovalOfTheNewestFirst() {
    fill();
    for (int key = KEYS - 1; key > 0; key--) {
      remove(key);
    }
    assertNearlyAllNodesAreCollected();
  }

  @Test
  void afterEachWasRemovedBehindALastingEntry() {
    add(-1);
    for (int key = 0; key < KEYS; key++) {
      add(key);
      remove(key);
    }
    assertNearlyAllNodesAreCollected();
  }

  @Test
  void afterExpiry() {
    fill();
    time.advance(Duration.ofMillis(1));
    for (Sweep<?> sweep = store.occupancy.sweep(time.millis()); sweep.step(); ) {}
    assertNearlyAllNodesAreCollected();
  }

  @Test
  void afterClearing() {
    fill();
    store.drop(Selection.ALL, Store.Drop.SILENTLY);
    assertNearlyAllNodesAreCollected();
  }
}
