package dev.mayfly.internal.guard;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;

/**
 * Stops the JVM's caches from growing until they fill its heap. It answers a cache's own growth and
 * nothing else, so an application that fills the heap by itself costs its caches no entries.
 *
 * <p>Whenever it knows how much is alive at most, the guard marks what each cache holds. Until a
 * collection, the heap's use includes garbage, and by the time the JVM runs a full one there may be
 * nothing left to run on. So the guard asks for one, but only when the heap looks full and the
 * caches have used up an allowance of growth since the mark. Finding the heap full sheds nothing
 * yet: that only sets a mark with a small allowance. The caches that go on growing past it, while
 * the heap stays full, give back what they gained and a little more.
 *
 * <p>Writers drive it, since nothing else can keep up with them, and they wait while it works. Soft
 * references would need none of this, but they cost every entry 40 bytes, and any spike clears
 * them. HeapGuardTest covers the decisions, and FullHeapTest the five collectors.
 */
public final class HeapGuard {
  /** There is one heap, so all managers share one guard. It holds nothing once they have closed. */
  public static final HeapGuard SHARED = new HeapGuard(new JvmHeap(), System::nanoTime);

  // In percent of the usable heap.
  private static final int FULL = 78; // At most: see limit().
  private static final int RELIEF = 12; // How far below the limit shedding aims.
  private static final int LEAST_ALLOWANCE = 2;
  private static final int MOST_ALLOWANCE = 6;
  private static final int KEPT = 5; // The growing caches together always keep this.

  private static final long SMALL_CACHE_BYTES = 1 << 20;

  /** A cache is growing if it has gained more than one part in this many since the mark. */
  private static final int GROWING = 64;

  /** A waiting writer may hold the monitor of a value that the guard is sizing. */
  private static final int PATIENCE_SECONDS = 5;

  final WriteSampler sampler;

  private final Heap heap;
  private final long percent;

  /** Caches that together hold less shed nothing, and no larger value is planned for. */
  private final long tenth;

  private final ReentrantLock lock = new ReentrantLock();

  @GuardedBy("itself")
  private final Set<GuardedCache> caches = Collections.newSetFromMap(new WeakHashMap<>());

  /** The bytes of the largest entry that was written lately. */
  @GuardedBy("lock")
  private long largest;

  @GuardedBy("lock")
  private long liveAtMark;

  @GuardedBy("lock")
  private long cachedAtMark;

  @GuardedBy("lock")
  private long slackAtMark;

  @GuardedBy("lock")
  private long allowance;

  /** Whether the heap was measured to be full at the mark, and has looked full ever since. */
  @GuardedBy("lock")
  private boolean full;

  HeapGuard(Heap heap, LongSupplier nanoTime) {
    this.heap = heap;
    percent = heap.usable() / 100;
    tenth = heap.max() / 10;
    sampler = new WriteSampler(heap, percent, nanoTime);
  }

  /** Watches over a store, from its first entry until the result is closed or collected. */
  public GuardedCache admit(String cacheName, Sheddable store, Object key, Object storedValue) {
    Holdings holdings = new Holdings(store, new SizeEstimator(key, storedValue, Set.of()));
    GuardedCache cache = new GuardedCache(this, cacheName, holdings);
    synchronized (caches) {
      caches.add(cache);
    }
    return cache;
  }

  void leave(GuardedCache cache) {
    synchronized (caches) {
      caches.remove(cache);
    }
  }

  /** Follows a write that the sampler has picked, by which time the heap had {@code moved}. */
  void look(GuardedCache writer, Object key, Object storedValue, long moved) {
    boolean interrupted = Thread.interrupted();
    try {
      SizeEstimator entry = new SizeEstimator(key, storedValue, Set.of());
      List<GuardedCache> shed = List.of();
      if (lock.tryLock(PATIENCE_SECONDS, SECONDS)) {
        try {
          shed = look(writer.holdings, entry, moved);
        } finally {
          lock.unlock();
        }
      }
      // Outside the lock, because a logger has locks of its own and may write to a cache.
      shed.forEach(GuardedCache::warn);
    } catch (InterruptedException e) {
      interrupted = true;
    } catch (OutOfMemoryError e) {
      // The write that came here has succeeded, and the next look may too.
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Returns the caches that lost entries. */
  @GuardedBy("lock")
  private List<GuardedCache> look(Holdings writer, SizeEstimator entry, long moved) {
    largest = Math.max(largest - largest / 256, writer.sample(entry, moved));
    long reported = heap.used();
    long unseen = writer.isSuspect() ? Math.min(Math.abs(moved), tenth) : 0;
    long used = reported + Math.max(slackAtMark, writer.slackBytes());
    if (used < limit(cachedAtMark) - Math.max(unseen, MOST_ALLOWANCE * percent)) {
      if (full || Math.abs(used - liveAtMark) >= MOST_ALLOWANCE * percent) {
        writer.glance();
        mark(all(), used, /* measuredFull= */ false);
      }
      return List.of();
    }
    writer.glance();
    List<GuardedCache> all = all();
    used = reported + sum(all, Holdings::slackBytes);
    boolean looksFull = used >= limit(sum(all, Holdings::bytes)) - unseen;
    if (looksFull ? sum(all, Holdings::growth) < -LEAST_ALLOWANCE * percent : full) {
      // Room has been made, and growth counts from here.
      mark(all, used, /* measuredFull= */ false);
    } else if (looksFull && mayHaveOutgrownAllowance(all, used)) {
      all.forEach(cache -> cache.holdings.count(tolerance(all)));
      if (mayHaveOutgrownAllowance(all, used)) {
        return measureAndShed(all, writer, entry);
      }
    }
    return List.of();
  }

  /**
   * Returns how much may be alive in a heap that is not full. It leaves room for a writer to make
   * and copy a large value, and more as the caches hold more, since their sizes are estimates.
   */
  @GuardedBy("lock")
  private long limit(long cached) {
    long large = Math.min(largest, tenth);
    return FULL * percent - Math.min(cached, FULL * percent) / 6 - 2 * large;
  }

  /** Errors of independent samples add up to about a third of a percent of the heap. */
  private long tolerance(List<GuardedCache> all) {
    return (long) (percent / (3 * Math.sqrt(all.size())));
  }

  @GuardedBy("lock")
  private boolean mayHaveOutgrownAllowance(List<GuardedCache> all, long used) {
    long possible = sum(all, holdings -> holdings.possibleGrowth(used));
    long unconfirmed = possible - sum(all, Holdings::growth);
    boolean mayMatter =
        sum(all, Holdings::bytes) + unconfirmed >= tenth - percent
            || all.stream().anyMatch(cache -> cache.holdings.isSuspect());
    return mayMatter && possible >= allowance;
  }

  @GuardedBy("lock")
  private List<GuardedCache> measureAndShed(
      List<GuardedCache> all, Holdings writer, SizeEstimator entry) {
    long live = measure(all);
    long unexplained = live - liveAtMark - sum(all, Holdings::visibleGrowth);
    List<GuardedCache> suspects = all.stream().filter(c -> c.holdings.isSuspect()).toList();
    for (GuardedCache suspect : suspects) {
      suspect.holdings.blame(unexplained, live);
    }
    long written = writer.bytesOf(entry);
    largest = Math.max(largest, written);
    // A write this large is growth in a full heap by itself, and the next might not fit.
    boolean grewWhileFull = full || written >= LEAST_ALLOWANCE * percent;
    long limit = limit(sum(all, Holdings::bytes));
    List<GuardedCache> shed = new ArrayList<>();
    if (live < limit) {
      double headroom = (double) limit / Math.max(live, percent);
      suspects.forEach(suspect -> suspect.holdings.trust(headroom));
    } else if (grewWhileFull && sum(all, Holdings::bytes) >= tenth) {
      live -= shedGrowth(all, live - limit + RELIEF * percent, shed);
    }
    mark(all, live, live >= limit);
    if (!shed.isEmpty()) {
      // The flood is likely to go on, and a collection halfway would tell nothing new.
      allowance = Math.max(allowance, limit - live);
    }
    return shed;
  }

  /** Adds the caches that lose entries to {@code shed}, and returns the bytes that this frees. */
  private long shedGrowth(List<GuardedCache> all, long excess, List<GuardedCache> shed) {
    List<GuardedCache> growing = all.stream().filter(cache -> isGrowing(cache.holdings)).toList();
    long wanted = Math.min(excess, sum(growing, Holdings::bytes) - KEPT * percent);
    if (wanted <= 0) {
      return 0;
    }
    shed.addAll(growing);
    double share = Math.min(1, (double) wanted / sum(growing, Holdings::liability));
    return sum(growing, holdings -> holdings.shed((long) (share * holdings.liability())));
  }

  private static boolean isGrowing(Holdings holdings) {
    long bytes = holdings.bytes();
    return bytes >= SMALL_CACHE_BYTES && holdings.growth() > bytes / GROWING;
  }

  @GuardedBy("lock")
  private long measure(List<GuardedCache> all) {
    long cached = sum(all, Holdings::bytes);
    long slack = sum(all, Holdings::slackBytes);
    long live = heap.measureLive(limit(cached) - slack);
    // A concurrent collection errs on the low side, but what the caches hold is surely alive.
    return slack + Math.max(live, Math.min(cached - slack, heap.used()));
  }

  /** Starts to count growth afresh, with at most {@code live} bytes alive. */
  @GuardedBy("lock")
  private void mark(List<GuardedCache> all, long live, boolean measuredFull) {
    all.forEach(cache -> cache.holdings.mark());
    cachedAtMark = sum(all, Holdings::bytes);
    slackAtMark = sum(all, Holdings::slackBytes);
    liveAtMark = live;
    full = measuredFull;
    long headroom = limit(cachedAtMark) - live;
    allowance = Math.max(LEAST_ALLOWANCE * percent, Math.min(headroom, MOST_ALLOWANCE * percent));
  }

  private List<GuardedCache> all() {
    synchronized (caches) {
      return new ArrayList<>(caches);
    }
  }

  private static long sum(List<GuardedCache> caches, ToLongFunction<Holdings> bytes) {
    long sum = 0;
    for (GuardedCache cache : caches) {
      sum += bytes.applyAsLong(cache.holdings);
    }
    return sum;
  }
}
