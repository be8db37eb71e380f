package dev.mayfly.internal.heap;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.mayfly.internal.guard.GuardedCache;
import dev.mayfly.internal.guard.HeapGuard;
import dev.mayfly.internal.guard.Sheddable;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Shows a store to the heap guard. A scan takes entries in the order of their hashes, which needs
 * no bookkeeping in a cache without a bound and is as good as chance.
 */
final class Shedder<K> implements Sheddable {
  private static final double LEAST_SHARE = 1 / 256.0;

  private final String cacheName;
  private final Table<K> table;
  private final Occupancy<K> occupancy;
  private final Clock clock;

  /** Written under this object's monitor. An empty store need not trouble the guard. */
  private volatile @Nullable GuardedCache guarded;

  @GuardedBy("this")
  private boolean closed;

  Shedder(String cacheName, Table<K> table, Occupancy<K> occupancy, Clock clock) {
    this.cacheName = cacheName;
    this.table = table;
    this.occupancy = occupancy;
    this.clock = clock;
  }

  /** Gives the guard its turn after a write that added or replaced a value. It may wait. */
  void wrote(K key, Object storedValue) {
    GuardedCache admitted = guarded;
    if (admitted != null) {
      admitted.wrote(key, storedValue);
    } else {
      joinGuard(key, storedValue);
    }
  }

  private synchronized void joinGuard(K key, Object storedValue) {
    if (guarded == null && !closed) {
      guarded = HeapGuard.SHARED.admit(cacheName, this, key, storedValue);
    }
  }

  synchronized void close() {
    closed = true;
    if (guarded != null) {
      guarded.close();
    }
  }

  @Override
  public long size() {
    return occupancy.size();
  }

  @Override
  public void scan(BiPredicate<Object, Object> visitor) {
    visit(node -> true, visitor);
  }

  @Override
  public void reclaimDead() {
    for (Sweep<K> sweep = occupancy.sweep(clock.now()); sweep.step(); ) {}
  }

  @Override
  public void evict(double share, BiPredicate<Object, Object> visitor) {
    long now = clock.now();
    ThreadLocalRandom random = ThreadLocalRandom.current();
    // From all over the table: emptying one stretch would make a scan's sample unlike the rest.
    for (double next = Math.max(share, LEAST_SHARE); next < 2; next *= 2) {
      double chance = next;
      if (!visit(node -> random.nextDouble() < chance && occupancy.tryEvict(node, now), visitor)) {
        return;
      }
    }
  }

  /** Shows the entries on which {@code action} succeeds, and returns whether it got to the end. */
  private boolean visit(Predicate<Node<K>> action, BiPredicate<Object, Object> visitor) {
    for (Node<K> node : table) {
      K key = node.key;
      Object value = node.value();
      if (key != null && value != null && action.test(node) && !visitor.test(key, value)) {
        return false;
      }
    }
    return true;
  }
}
