package dev.mayfly.internal.heap;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.internal.copy.Copier;
import dev.mayfly.internal.store.Observer;
import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.store.StoreFactory;
import dev.mayfly.internal.store.Waits;
import java.time.Duration;
import java.time.InstantSource;

/**
 * Opens one heap store whose table resizes after a few keys, and whose sampler has no thread: a
 * test calls {@link #sweep} instead.
 */
public final class TinyStores implements StoreFactory {
  private static final Thread NEVER_STARTED = new Thread();

  private final Clock clock;
  private final Table<?> table;
  private HeapStore<?, ?> store;

  public TinyStores(InstantSource time, int segmentBuckets) {
    this(time, new Table<>(segmentBuckets));
  }

  private TinyStores(InstantSource time, Table<?> table) {
    clock = new Clock(time, /* cached= */ false);
    this.table = table;
  }

  /** Returns a way into the same entries for a thread that read the clock at another moment. */
  public TinyStores at(InstantSource time) {
    return new TinyStores(time, table);
  }

  @Override
  @SuppressWarnings("unchecked") // A table serves one cache.
  public <K, V> Store<K, V> open(
      String name, MayflyConfiguration<K, V> configuration, Observer<K> observer) {
    HeapStore<K, V> opened =
        new HeapStore<>(
            name,
            configuration,
            (Table<K>) table,
            new Copier<>(name, getClass().getClassLoader()),
            observer,
            clock,
            new Sampler(clock, /* hz= */ 0, task -> NEVER_STARTED),
            new Waits(name, Duration.ofMinutes(5)));
    store = opened;
    return opened;
  }

  /** Does one pass of the sampler. */
  public void sweep() {
    Sweep<?> sweep = store.occupancy.sweep(clock.now());
    while (sweep.step()) {}
  }

  /** Whether any key has a claim or a ticket. */
  public boolean hasKeyInUse() {
    for (Node<?> node : table) {
      if (NodeState.is(node.state(), NodeState.CLAIMED | NodeState.TICKET | NodeState.LOADING)) {
        return true;
      }
    }
    return false;
  }

  /** Returns the number of buckets in the table. */
  public int buckets() {
    int buckets = 0;
    for (long cursor = 0;
        cursor < Directory.POSITIONS;
        cursor += table.segmentAt((int) cursor).span()) {
      buckets += table.segmentAt((int) cursor).bucketCount();
    }
    return buckets;
  }

  /** Whether the keys that share this one's hash code have formed a bin. */
  public boolean isCrowded(Object key) {
    int hash = Table.hash(key);
    return startsWithCrowd(table.segmentAt(table.position(hash)), hash);
  }

  private static <K> boolean startsWithCrowd(Segment<K> segment, int hash) {
    return segment.after(segment.before(hash), hash) instanceof CollisionBin;
  }

  @Override
  public void close() {}
}
