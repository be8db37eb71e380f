package dev.mayfly.internal.guard;

/**
 * The bytes that one store holds, and how they have grown since the {@link HeapGuard} last marked
 * them. Used under the guard's lock.
 *
 * <p>Where entries are opaque, their visible bytes are only a lower bound. A store of them that
 * gains entries then takes the blame for what the heap gains unexplained, as hidden bytes.
 */
final class Holdings {
  private static final int GLANCE_OBJECTS = 512;

  /** A written entry this many times the mean suggests that the mean is out of date. */
  private static final int OUTLIER = 4;

  /** A store that has never shed gives back one part in this many at most, on blame alone. */
  private static final int BENEFIT_OF_DOUBT = 16;

  private final Sheddable store;
  private double bytesPerEntry;
  private double hiddenBytesPerEntry;
  private double slackShare;
  private long largest;
  private boolean opaque;

  /** The store takes no blame until it has more entries than this. */
  private long trustedEntries;

  private long lastShedBytes;

  // As of the mark.
  private long markedEntries;
  private double markedBytes;

  // Two signs, from the writes since the last count, that entries are getting larger. Outliers add
  // up, however rare. Drift is a CUSUM of the rest, in which smaller entries cancel larger ones.
  private long outlierBytes;
  private double driftBytes;

  Holdings(Sheddable store, SizeEstimator firstEntry) {
    this.store = store;
    largest = firstEntry.bytes();
    bytesPerEntry = largest;
    slackShare = (double) firstEntry.slackBytes() / largest;
    opaque = firstEntry.isOpaque();
  }

  long bytes() {
    return (long) (store.size() * (bytesPerEntry + hiddenBytesPerEntry));
  }

  long slackBytes() {
    return (long) (store.size() * bytesPerEntry * slackShare);
  }

  long bytesOf(SizeEstimator entry) {
    return entry.bytes() + (entry.isOpaque() ? (long) hiddenBytesPerEntry : 0);
  }

  void mark() {
    markedEntries = store.size();
    markedBytes = markedEntries * bytesPerEntry;
    outlierBytes = 0;
    driftBytes = 0;
  }

  long visibleGrowth() {
    return (long) (store.size() * bytesPerEntry - markedBytes);
  }

  long growth() {
    return visibleGrowth() + (long) (hiddenBytesPerEntry * newEntries());
  }

  /** Returns the most that the store may have grown, in a heap with this much in use. */
  long possibleGrowth(long used) {
    long hidden = isSuspect() ? (long) ((double) used * newEntries() / (store.size() + 1)) : 0;
    return Math.max(growth(), visibleGrowth() + hidden) + outlierBytes + (long) driftBytes;
  }

  /** Whether the store has gained entries that may be far larger than they look. */
  boolean isSuspect() {
    return opaque && store.size() > Math.max(markedEntries, trustedEntries);
  }

  private long newEntries() {
    return store.size() - markedEntries;
  }

  /**
   * Learns from a written entry, which stands for the bytes by which the heap has just moved.
   * Returns the entry's bytes, hidden ones included.
   */
  long sample(SizeEstimator entry, long moved) {
    long bytes = entry.bytes();
    largest = Math.max(largest, bytes);
    opaque |= entry.isOpaque();
    if (bytes > OUTLIER * bytesPerEntry) {
      outlierBytes += Math.max(bytes, moved);
    } else if (moved > 0) {
      driftBytes = Math.max(0, driftBytes + moved * Math.max(-1, 1 - bytesPerEntry / bytes));
    }
    return bytesOf(entry);
  }

  /** Checks the mean against a few entries, and corrects it only if it is clearly wrong. */
  void glance() {
    Census census = Census.of(store, 0, Long.MAX_VALUE, GLANCE_OBJECTS);
    long size = store.size();
    double error = Math.abs(census.bytes(size) - size * bytesPerEntry);
    if (size > 0 && error > 3 * census.standardError(size, largest)) {
      adopt(census, size);
    }
  }

  /** Sizes as many entries as it takes. */
  void count(long toleranceBytes) {
    Census census = Census.of(store, largest, toleranceBytes, Long.MAX_VALUE);
    long size = store.size();
    if (size > 0 && census.largest() > 0) {
      adopt(census, size);
      largest = census.largest();
      opaque = census.isOpaque() || (opaque && lastShedBytes > 0);
      hiddenBytesPerEntry = opaque ? hiddenBytesPerEntry : 0;
    }
    if (lastShedBytes == 0 && newEntries() <= 0) {
      hiddenBytesPerEntry = 0;
    }
    outlierBytes = 0;
    driftBytes = 0;
  }

  private void adopt(Census census, long size) {
    bytesPerEntry = census.bytes(size) / size;
    slackShare = census.slackShare();
  }

  /** Puts the heap's unexplained growth down to the new entries, as far as the heap could hold. */
  void blame(long unexplainedGrowth, long live) {
    double most = (double) live / Math.max(1, store.size()) - bytesPerEntry;
    double each = (double) unexplainedGrowth / Math.max(1, newEntries());
    hiddenBytesPerEntry = Math.max(0, Math.min(each, most));
  }

  /** Takes no blame until the store has grown by this factor. */
  void trust(double factor) {
    trustedEntries = (long) (store.size() * factor);
  }

  /**
   * Returns the most that the store should give back: twice its growth, and more each time that it
   * has to, so that a flood is not answered in many small steps.
   */
  long liability() {
    boolean doubtful = lastShedBytes == 0 && hiddenBytesPerEntry > bytesPerEntry;
    return doubtful ? bytes() / BENEFIT_OF_DOUBT : 2 * growth() + lastShedBytes;
  }

  /** Frees at least this many bytes if it can, dead entries first, and returns how many. */
  long shed(long wanted) {
    long before = bytes();
    store.reclaimDead();
    long left = bytes();
    long[] freed = {before - left};
    if (freed[0] < wanted) {
      Census census = new Census();
      store.evict(
          (double) (wanted - freed[0]) / Math.max(1, left),
          (key, value) ->
              (freed[0] += census.add(key, value) + (long) hiddenBytesPerEntry) < wanted);
      double each = (double) (before - freed[0]) / Math.max(1, store.size());
      bytesPerEntry = Math.max(0, each - hiddenBytesPerEntry);
    }
    lastShedBytes = freed[0];
    trustedEntries = 0;
    return freed[0];
  }
}
