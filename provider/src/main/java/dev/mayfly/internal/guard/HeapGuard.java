package dev.mayfly.internal.guard;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Makes the JVM's caches shed entries before they fill its heap.
 *
 * <p>Heap use alone cannot say when: until a full collection it includes garbage, and by the time
 * the JVM runs one by itself there may be nothing left to run on. So the guard asks for one, but
 * only when the use after the last collection plus the caches' growth since would nearly fill the
 * heap. If what is alive confirms that, the largest caches shed. Caches that are small, or large
 * and not growing, cause no collection in a healthy application.
 *
 * <p>Writers drive it, since nothing else can keep up with them, and they wait while it works. It
 * also listens to the collectors, for an application that grows beside an idle cache. Soft
 * references would need none of this, but they cost every entry 40 bytes and leave its key behind.
 * HeapGuardTest covers the decisions, and FullHeapTest the four collectors.
 */
public final class HeapGuard {
  /** There is one heap, so all managers share one guard. It holds nothing once they have closed. */
  public static final HeapGuard SHARED = new HeapGuard(new JvmHeap());

  // Levels of use, in percent of the heap.
  private static final int DIRE = 92; // After a collection: measure, however recently it did.
  private static final int GRAVE = 86; // After a collection: measure, even if no cache grew.
  private static final int SUSPECT = 80; // Measure if the caches' growth could explain it.
  private static final int FULL = 75; // Measured: shed.
  private static final int TARGET = 58; // Shed down to here.
  private static final int QUIET = 25; // Below it, entries are not even sampled.

  // Sizes of the caches, likewise.
  private static final int MOST_GROWTH = 18; // Between two measurements.
  private static final int LEAST_GROWTH = 2;
  private static final int SMALL = 3; // Not worth a collection.

  private static final double PROBE_SHARE = 1 / 16.0;
  private static final int SAMPLE = 256;
  private static final int THOROUGH_SAMPLE = 16_384;

  /** Without growth to justify them, requested collections take at most this part of the time. */
  private static final int REST_PER_COLLECTION = 20;

  /** One percent of the heap, in bytes. */
  final long percent;

  private final Heap heap;
  private final ReentrantLock lock = new ReentrantLock();

  private volatile long usedAtLook;

  // Guarded by lock.
  private final Set<GuardedCache> tenants = Collections.newSetFromMap(new WeakHashMap<>());
  private @Nullable Runnable unwatch;
  private long usedAfterCollection;
  private long cachedAfterCollection;
  private long unexplainedAfterCollection;

  /** The caches may grow to this many bytes on the strength of the last measurement. */
  private long cachedAllowance;

  private long cachedAtMeasurement;
  private long restUntilNanos = System.nanoTime();

  HeapGuard(Heap heap) {
    this.heap = heap;
    percent = heap.max() / 100;
  }

  /** Watches over a store until the result is closed or collected. */
  public GuardedCache admit(String cacheName, Sheddable store) {
    GuardedCache tenant = new GuardedCache(this, cacheName, store);
    lock.lock();
    try {
      if (tenants.isEmpty()) {
        unexplainedAfterCollection = heap.used();
      }
      tenants.add(tenant);
    } finally {
      lock.unlock();
    }
    return tenant;
  }

  void leave(GuardedCache tenant) {
    lock.lock();
    try {
      if (tenants.remove(tenant) && tenants.isEmpty() && unwatch != null) {
        unwatch.run();
        unwatch = null;
      }
    } finally {
      lock.unlock();
    }
  }

  /** Looks closer if the heap has moved, and returns its use. */
  long poll() {
    long used = heap.used();
    if (Math.abs(used - usedAtLook) >= percent || lock.isLocked()) {
      look(/* collected= */ false);
    }
    return used;
  }

  private void look(boolean collected) {
    List<GuardedCache> shedding = new ArrayList<>(0);
    lock.lock();
    try {
      long used = heap.used();
      if (!collected && Math.abs(used - usedAtLook) < percent) {
        // This thread only waited for another's look.
        return;
      }
      boolean fell = collected || used <= usedAtLook - percent;
      usedAtLook = used;
      if (unwatch == null && used >= SMALL * percent && !tenants.isEmpty()) {
        unwatch = heap.watch(() -> look(/* collected= */ true));
        // Until it has seen a collection, all that is in use may be alive.
        usedAfterCollection = used;
        cachedAfterCollection = cached();
      }
      if (used >= SUSPECT * percent || (fell && used >= QUIET * percent)) {
        tenants.forEach(tenant -> tenant.resampleIfWritten(SAMPLE));
      }
      if (fell) {
        noteCollection(used);
      }
      if (used >= SUSPECT * percent && isSuspect(fell)) {
        tenants.forEach(GuardedCache::alert);
        measureAndShed(shedding);
      }
    } catch (OutOfMemoryError e) {
      // The write that came here has succeeded, and the next look may too.
      usedAtLook = 0;
    } finally {
      lock.unlock();
    }
    // Outside the lock, because a logger has locks of its own and may write to a cache.
    shedding.forEach(GuardedCache::warn);
  }

  private void noteCollection(long used) {
    long unexplained = used - visible();
    long gain = unexplained - unexplainedAfterCollection;
    tenants.forEach(tenant -> tenant.collected(gain, unexplained));
    usedAfterCollection = used;
    unexplainedAfterCollection = unexplained;
    cachedAfterCollection = cached();
    cachedAllowance = Math.min(cachedAllowance, cachedAfterCollection + MOST_GROWTH * percent);
  }

  private long visible() {
    return tenants.stream().mapToLong(GuardedCache::visibleBytes).sum();
  }

  private long cached() {
    return tenants.stream().mapToLong(GuardedCache::bytes).sum();
  }

  private boolean isSuspect(boolean justCollected) {
    long cached = cached();
    if (justCollected && usedAfterCollection >= GRAVE * percent) {
      long start = System.nanoTime();
      boolean rested = start - restUntilNanos >= 0;
      if (cached >= SMALL * percent) {
        return rested
            || cached >= cachedAtMeasurement + LEAST_GROWTH * percent
            || usedAfterCollection >= DIRE * percent;
      }
      if (rested) {
        // A few huge values may be hiding among many small ones.
        tenants.forEach(tenant -> tenant.resample(THOROUGH_SAMPLE));
        restAfter(start);
        return cached() >= SMALL * percent;
      }
    }
    return cached >= Math.max(cachedAllowance, SMALL * percent)
        && usedAfterCollection + cached - cachedAfterCollection >= SUSPECT * percent;
  }

  /** Adds the tenants that lose entries to {@code shedding}. */
  private void measureAndShed(List<GuardedCache> shedding) {
    long start = System.nanoTime();
    long live = measure();
    for (GuardedCache tenant : new ArrayList<>(tenants)) {
      // Its values cannot be sized, so the memory may really be the application's.
      if (live >= FULL * percent && tenant.isUnproven() && tenant.bytes() >= SMALL * percent) {
        long entries = tenant.shed(PROBE_SHARE);
        shedding.add(tenant);
        long before = live;
        live = measure();
        tenant.probed(entries, before - live);
      }
    }
    if (live >= FULL * percent) {
      live -= shed(live - TARGET * percent, shedding);
      noteCollection(live);
    } else {
      restAfter(start);
    }
    cachedAtMeasurement = cachedAfterCollection;
    long growth = Math.min(SUSPECT * percent - live, MOST_GROWTH * percent);
    cachedAllowance = cachedAtMeasurement + Math.max(growth, LEAST_GROWTH * percent);
  }

  private long measure() {
    long measured = heap.measureLive();
    usedAtLook = heap.used();
    long live = Math.max(measured, Math.min(visible(), usedAtLook));
    noteCollection(live);
    return live;
  }

  private void restAfter(long startNanos) {
    long now = System.nanoTime();
    restUntilNanos = now + REST_PER_COLLECTION * (now - startNanos);
  }

  /** Cuts the largest caches down to one level, and returns the bytes that this frees. */
  private long shed(long excess, List<GuardedCache> shedding) {
    List<GuardedCache> all = new ArrayList<>(tenants);
    long[] sizes = all.stream().mapToLong(GuardedCache::bytes).toArray();
    // What is left when the caches are small is not worth taking.
    long keep = Math.max(cached() - excess, SMALL * percent / 2);
    long level = levelKeeping(sizes, keep);
    long freed = 0;
    for (int i = 0; i < sizes.length; i++) {
      if (sizes[i] > level) {
        all.get(i).shed(1 - (double) level / sizes[i]);
        shedding.add(all.get(i));
        freed += sizes[i] - level;
      }
    }
    return freed;
  }

  /** Returns the cap on each size under which they sum to {@code total}. */
  private static long levelKeeping(long[] sizes, long total) {
    long[] ascending = sizes.clone();
    Arrays.sort(ascending);
    long left = total;
    for (int i = 0; i < ascending.length; i++) {
      long share = left / (ascending.length - i);
      if (ascending[i] > share) {
        return share;
      }
      left -= ascending[i];
    }
    return Long.MAX_VALUE;
  }
}
