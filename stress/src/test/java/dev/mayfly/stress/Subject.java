package dev.mayfly.stress;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.internal.cache.Caches;
import dev.mayfly.internal.heap.TinyStores;
import java.time.Instant;
import org.jetbrains.lincheck.datastructures.Validate;

/**
 * A cache whose operations Lincheck interleaves, starting at time 1. Each result must be one that
 * the same calls give in some order on one thread; the contract suite says what those are.
 */
public abstract class Subject {
  /** Without eviction it stays out of the heap guard, whose state would span interleavings. */
  static final MayflyConfiguration<Object, Long> PLAIN =
      MayflyConfiguration.of(Object.class, Long.class).withEviction(false);

  final Time time = new Time(1);
  final TinyStores stores;
  final MayflyCache<Object, Long> cache;

  Subject(MayflyConfiguration<Object, Long> configuration, int segmentBuckets) {
    stores = new TinyStores(time, segmentBuckets);
    cache = Caches.open(configuration, stores);
  }

  static Lifetime until(long deadline) {
    return Lifetime.until(Instant.ofEpochMilli(deadline));
  }

  /** No race may hide a deadline from the sampler, leave the count wrong, or leak a ticket. */
  @Validate
  public void samplerReclaimsAllButTheEternal() {
    time.advance(1000);
    stores.sweep();
    long counted = cache.size();
    long alive = 0;
    for (var entries = cache.iterator(); entries.hasNext(); entries.next()) {
      alive++;
    }
    if (counted != alive) {
      throw new AssertionError("size() is " + counted + " after a sweep, with " + alive + " alive");
    } else if (stores.hasKeyInUse()) {
      throw new AssertionError("A claim or a ticket is left.");
    }
  }
}
