package dev.mayfly.internal.heap;

import dev.mayfly.internal.guard.GuardedCache;
import dev.mayfly.internal.guard.HeapGuard;
import dev.mayfly.internal.guard.Sheddable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Shows a store to the heap guard. Entries are taken in table order from a random start, which
 * needs no bookkeeping in a cache without a bound and is as good as chance.
 */
final class Shedder<K> implements Sheddable {
  private final String cacheName;
  private final Table<K> table;
  private final Occupancy<K> occupancy;
  private final Clock clock;

  // Written under this object's monitor. An empty store need not trouble the guard.
  private volatile @Nullable GuardedCache tenant;
  private boolean closed;

  Shedder(String cacheName, Table<K> table, Occupancy<K> occupancy, Clock clock) {
    this.cacheName = cacheName;
    this.table = table;
    this.occupancy = occupancy;
    this.clock = clock;
  }

  /** Gives the guard its turn after a write that added or replaced a value. It may wait. */
  void wrote(K key, Object storedValue) {
    GuardedCache admitted = tenant;
    if (admitted != null) {
      admitted.wrote();
    } else {
      joinGuard();
    }
  }

  private synchronized void joinGuard() {
    if (tenant == null && !closed) {
      tenant = HeapGuard.SHARED.admit(cacheName, this);
    }
  }

  synchronized void close() {
    closed = true;
    if (tenant != null) {
      tenant.close();
    }
  }

  @Override
  public long size() {
    return occupancy.size();
  }

  @Override
  public void sample(int limit, BiConsumer<Object, Object> visitor) {
    forSome(
        limit,
        node -> {
          K key = node.key;
          Object value = node.value();
          if (key == null || value == null) {
            return false;
          }
          visitor.accept(key, value);
          return true;
        });
  }

  @Override
  public void shed(long count) {
    long now = clock.now();
    long before = occupancy.size();
    for (Sweep<K> sweep = occupancy.sweep(now); sweep.step(); ) {}
    forSome(count - Math.max(0, before - occupancy.size()), node -> occupancy.tryEvict(node, now));
  }

  /** Applies {@code action} until it has succeeded {@code count} times or met every node. */
  private void forSome(long count, Predicate<Node<K>> action) {
    List<Node<K>> nodes = new ArrayList<>();
    int start = ThreadLocalRandom.current().nextInt();
    start &= (int) -table.segmentAt(start).span();
    long left = count;
    for (long offset = 0; left > 0 && offset < Directory.POSITIONS; nodes.clear()) {
      offset += table.copySegment((int) (start + offset), nodes);
      for (int i = 0; left > 0 && i < nodes.size(); i++) {
        left -= action.test(nodes.get(i)) ? 1 : 0;
      }
    }
  }
}
