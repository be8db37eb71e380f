package dev.mayfly;

import java.time.Duration;

/**
 * A snapshot of one cache's counts in this JVM. Hits, misses, puts, removals and the time of loads
 * are counted while the cache's statistics are enabled; the rest always are.
 *
 * <p>Call this interface and do not implement it: it may gain methods.
 */
public interface MayflyStatistics {
  /** Returns the number of reads that found a live entry. */
  long hits();

  /** Returns the number of reads that found none. */
  long misses();

  /** Returns the number of values that callers stored. */
  long puts();

  /** Returns the number of entries that callers removed. */
  long removals();

  /** Returns the number of values that came from the loader or from a function, refreshes too. */
  long loads();

  /** Returns the number of keys whose load or refresh ended in an exception. */
  long failedLoads();

  /** Returns the number of entries that were loaded anew before their deadline. */
  long refreshes();

  /** Returns the time that loads took, failed ones included, summed over their keys. */
  Duration totalLoadTime();

  /** Returns the number of reads that a Redis cache answered from its near cache. */
  long nearCacheHits();

  /**
   * Returns the number of steps that went without the store: in an outage, or behind annotations
   * because a key or value could not be stored.
   */
  long bypassedCalls();

  /** Returns the number of live entries dropped for a bound or a nearly full heap. */
  long evictions();

  /** Returns the number of dead entries that a call on their key reclaimed. */
  long lazyExpirations();

  /** Returns the number of dead entries reclaimed without a call on their key. */
  long sampledExpirations();

  /** Returns the number of dead entries reclaimed either way. */
  default long expirations() {
    return lazyExpirations() + sampledExpirations();
  }

  /** Returns {@link MayflyCache#size()}. On Redis that takes a scan, which only this call makes. */
  long size();
}
