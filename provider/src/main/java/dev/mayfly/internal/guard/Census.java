package dev.mayfly.internal.guard;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/** Sizes some entries of a store, and says what follows for all of them. */
final class Census {
  /** These uncover what entries share, and so stand only for themselves. */
  private static final int PILOTS = 4;

  private static final int LEAST_SAMPLE = 12;
  private static final int MOST_REMEMBERED = 8192;

  private final Set<Object> counted = Collections.newSetFromMap(new IdentityHashMap<>());
  private long entries;
  private long objects;
  private double pilotBytes;
  private double sum;
  private double sumOfSquares;
  private double slackBytes;
  private long largest;
  private boolean opaque;

  /**
   * Samples until the standard error of the store's bytes is within the tolerance. So a store of
   * like entries takes a dozen, and one that hides a few huge values among many small takes all.
   *
   * @param largestKnown the bytes of an entry that the store is known to have had
   */
  static Census of(Sheddable store, long largestKnown, long toleranceBytes, long mostObjects) {
    Census census = new Census();
    long size = store.size();
    store.scan(
        (key, value) -> {
          census.add(key, value);
          return census.objects < mostObjects
              && (census.entries < LEAST_SAMPLE
                  || census.standardError(size, largestKnown) > toleranceBytes);
        });
    return census;
  }

  /** Returns the entry's bytes, but for what it shares with the first entries. */
  long add(Object key, Object storedValue) {
    SizeEstimator entry = new SizeEstimator(key, storedValue, counted);
    if (counted.size() < MOST_REMEMBERED) {
      counted.addAll(entry.objects());
    }
    long bytes = entry.bytes();
    if (++entries <= PILOTS) {
      pilotBytes += bytes;
    } else {
      sum += bytes;
      sumOfSquares += (double) bytes * bytes;
    }
    slackBytes += entry.slackBytes();
    objects += entry.objects().size() + 1;
    largest = Math.max(largest, bytes);
    opaque |= entry.isOpaque();
    return bytes;
  }

  /** Returns the bytes of a store with this many entries. */
  double bytes(long size) {
    return entries <= PILOTS
        ? pilotBytes * size / Math.max(1, entries)
        : pilotBytes + sum / (entries - PILOTS) * Math.max(0, size - PILOTS);
  }

  /** Takes the largest known entry for one more observation, since a sample may lack its like. */
  double standardError(long size, long largestKnown) {
    double sampled = Math.max(1, entries - PILOTS);
    double mean = sum / sampled;
    double outlier = Math.max(0, largestKnown - mean);
    double variance = Math.max(0, (sumOfSquares + outlier * outlier) / sampled - mean * mean);
    double unseenShare = Math.max(0, 1 - (double) entries / Math.max(1, size));
    return size * Math.sqrt(variance / sampled * unseenShare);
  }

  /** Returns the share of the bytes that is {@linkplain SizeEstimator#slackBytes slack}. */
  double slackShare() {
    return slackBytes / Math.max(1, pilotBytes + sum);
  }

  long largest() {
    return largest;
  }

  boolean isOpaque() {
    return opaque;
  }
}
