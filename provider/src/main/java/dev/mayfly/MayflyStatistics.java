package dev.mayfly;

/**
 * A snapshot of one cache's counts in this JVM. Hits, misses, puts and removals are counted while
 * the cache's statistics are enabled; the rest always are.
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

  /** Returns the number of values that came from the loader or from {@code computeIfAbsent}. */
  long loads();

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
