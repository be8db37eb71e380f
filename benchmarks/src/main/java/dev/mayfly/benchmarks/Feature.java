package dev.mayfly.benchmarks;

/** What a cache has beyond being eternal and by reference. */
enum Feature {
  /** Entries expire an hour after a write. */
  TTL,
  /** Entries expire an hour after a read or write. */
  SLIDING,
  /** The cache is a plain {@code new MutableConfiguration<>()}, as frameworks make it. */
  BY_VALUE,
  STATISTICS,
  READ_THROUGH,
  /** Mayfly refreshes entries, long after the run has ended. */
  REFRESH,
  /** Mayfly's entries carry a tag. */
  TAGGED,
  WRITE_THROUGH,
  SYNC_LISTENER,
  ASYNC_LISTENER,
  /** Caffeine gets a scheduler, without which it expires nothing unprompted. */
  SCHEDULER,
  /** Mayfly runs with {@code clock = cached}. */
  CACHED_CLOCK,
  /** Mayfly runs with {@code hz = 1000}. */
  HZ_1000,
  /** Mayfly broadcasts its changes. */
  BROADCAST,
  REDIS,
  NEAR_CACHE
}
