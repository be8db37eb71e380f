package dev.mayfly.internal.guard;

import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;

/** One store's place under the {@link HeapGuard}, with an estimate of the bytes that it holds. */
public final class GuardedCache {
  /** A node, and its share of the table. */
  private static final int ENTRY_BYTES = 52;

  private static final int OBJECTS_PER_SAMPLED_ENTRY = 16;
  private static final int RAREST_POLL = 255;

  private final HeapGuard guard;
  private final String cacheName;
  private final Sheddable store;
  private final AtomicBoolean warned = new AtomicBoolean();

  // Racy: a lost update only moves a poll or a sample.
  private boolean writtenSinceSample = true;
  private long usedAtPoll;

  /** A write polls with a chance of one in this plus one: every time while the heap moves fast. */
  private int pollMask;

  // Guarded by the guard's lock.
  private double bytesPerEntry;
  private double hiddenBytesPerEntry;
  private boolean incomplete;
  private long sizeAtCollection;
  private boolean proven;

  GuardedCache(HeapGuard guard, String cacheName, Sheddable store) {
    this.guard = guard;
    this.cacheName = cacheName;
    this.store = store;
  }

  /** Call after each write. Now and then it looks at the heap, and it waits for any shedding. */
  public void wrote() {
    if ((ThreadLocalRandom.current().nextInt() & pollMask) == 0) {
      poll();
    }
  }

  private void poll() {
    long used = guard.poll();
    boolean calm = Math.abs(used - usedAtPoll) + pollMask * bytesPerEntry < guard.percent / 2.0;
    int mask = calm ? Math.min(2 * pollMask + 1, RAREST_POLL) : pollMask >> 2;
    // Written only on a change, since every writer reads this cache line.
    if (!writtenSinceSample || used != usedAtPoll || mask != pollMask) {
      writtenSinceSample = true;
      usedAtPoll = used;
      pollMask = mask;
    }
  }

  /** Makes the next write poll, and so wait for the guard. */
  void alert() {
    pollMask = 0;
  }

  public void close() {
    guard.leave(this);
  }

  long bytes() {
    return (long) (store.size() * (bytesPerEntry + hiddenBytesPerEntry));
  }

  long visibleBytes() {
    return (long) (store.size() * bytesPerEntry);
  }

  /**
   * Takes the blame, if this store's values cannot be sized and it has grown, for what the heap has
   * gained unexplained since the last collection.
   *
   * @param unexplained all that is in use beyond the caches' visible bytes
   */
  void collected(long unexplainedGain, long unexplained) {
    long size = store.size();
    long growth = size - sizeAtCollection;
    if (growth > size / 16) {
      hiddenBytesPerEntry = Math.max(hiddenBytesPerEntry, (double) unexplainedGain / growth);
    }
    double most = incomplete ? (double) unexplained / Math.max(1, size) : 0;
    hiddenBytesPerEntry = Math.max(0, Math.min(hiddenBytesPerEntry, most));
    sizeAtCollection = size;
  }

  void resampleIfWritten(int entries) {
    if (writtenSinceSample) {
      resample(entries);
    }
  }

  void resample(int entries) {
    writtenSinceSample = false;
    List<Object> objects = new ArrayList<>();
    store.sample(
        entries,
        (key, value) -> {
          objects.add(key);
          objects.add(value);
        });
    Footprint footprint = new Footprint();
    double bytes = 0;
    int counted = 0;
    // What entries share must not be multiplied, so in a mere sample the first only uncovers it.
    int uncounted = objects.size() / 2 == entries ? 2 : 0;
    for (int i = 0; i < objects.size(); i += 2) {
      double entry = footprint.add(objects.get(i)) + footprint.add(objects.get(i + 1));
      if (i >= uncounted) {
        bytes += entry;
        counted++;
        if (footprint.objectsSeen() > entries * OBJECTS_PER_SAMPLED_ENTRY) {
          break;
        }
      }
    }
    bytesPerEntry = ENTRY_BYTES + bytes / Math.max(1, counted);
    incomplete = footprint.isIncomplete();
  }

  /** Whether most of {@link #bytes} is only blame, which no shedding has borne out yet. */
  boolean isUnproven() {
    return !proven && hiddenBytesPerEntry > bytesPerEntry;
  }

  /** Records how many bytes went with how many shed entries. */
  void probed(long entries, long freed) {
    double hidden = (double) freed / Math.max(1, entries) - bytesPerEntry;
    proven = hidden > hiddenBytesPerEntry / 4;
    hiddenBytesPerEntry = proven ? hiddenBytesPerEntry : 0;
  }

  /** Evicts this share of the entries, and returns how many that is. */
  long shed(double share) {
    long count = (long) Math.ceil(store.size() * share);
    store.shed(count);
    sizeAtCollection = store.size();
    return count;
  }

  /** Logs, the first time, that the cache sheds. */
  void warn() {
    if (warned.compareAndSet(false, true)) {
      System.getLogger("dev.mayfly")
          .log(
              Level.WARNING,
              "The heap is nearly full, so cache '%s' is shedding entries. Give it a max-entries or max-weight that fits the heap, or eviction = none if it must lose nothing."
                  .formatted(cacheName));
    }
  }
}
