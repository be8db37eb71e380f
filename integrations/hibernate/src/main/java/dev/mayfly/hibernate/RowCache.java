package dev.mayfly.hibernate;

import dev.mayfly.Lifetime;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import javax.cache.processor.MutableEntry;
import org.jspecify.annotations.Nullable;

/** The soft-lock protocol for one region of entities, collections and natural ids. */
final class RowCache {
  /*
   * A row is cached only if its transaction began after the row's last change, and nobody is
   * changing it. A writer therefore replaces the row with a Tombstone before its SQL runs, and
   * dates the tombstone again after its commit. Hibernate's own strategy has the same plan, but
   * reads and then writes under a lock that only one JVM knows, and compares the clocks of
   * different machines. Here each step is atomic in the store, and times are Moments.
   *
   * A lease taken at the miss would not be enough: under snapshot isolation, a transaction that
   * began before a commit reads the old row however late it asks.
   *
   * A bulk statement changes unknown rows. It dates the whole region in UpdateTimestamps and then
   * clears the cache. A fill that looked at that date too early is undone by the clearing, because
   * by then it is either a running load, or about to replace an entry that must still exist.
   *
   * A hit needs none of this and is one get. StaleReadTest and SeparateProcessesTest race each step.
   */

  /** On Redis, a transaction older than this no longer fills absent keys. */
  static final Duration TOMBSTONE_LIFETIME = Duration.ofMinutes(5);

  private final RegionCache cache;
  private final UpdateTimestamps timestamps;
  private final String regionKey;
  private final RowLifetime lifetime;
  private final RecentChanges recentChanges = new RecentChanges();
  private volatile @Nullable ReentrantSoftLock regionLock;

  RowCache(RegionCache cache, UpdateTimestamps timestamps) {
    this.cache = cache;
    this.timestamps = timestamps;
    regionKey = "region " + cache.name();
    lifetime = RowLifetime.of(cache.configuration());
    timestamps.expect(regionKey);
  }

  // Reading

  @Nullable CachedRow get(CacheTransaction transaction, Object key) {
    return !transaction.hasChanged(this, key) && cache.get(key) instanceof CachedRow row
        ? row
        : null;
  }

  boolean predates(CachedRow row, CacheTransaction transaction) {
    return timestamps.clock().precedes(row.since(), transaction.getCachingTimestamp());
  }

  boolean contains(Object key) {
    return cache.get(key) instanceof CachedRow;
  }

  // Filling

  /**
   * Caches what a transaction read or inserted, unless it may have changed since that began.
   *
   * @param supersedes says whether to replace a row that is cached already
   */
  boolean fill(
      CacheTransaction transaction,
      Object key,
      Object state,
      @Nullable Object version,
      Predicate<CachedRow> supersedes) {
    Moment start = timestamps.clock().at(transaction.getCachingTimestamp());
    if (start == null || transaction.hasChanged(this, key)) {
      return false;
    }
    CachedRow row = new CachedRow(state, version, start);
    var filled = new AtomicBoolean();
    Object found =
        cache.attempt(
            entries ->
                entries.computeIfAbsent(
                    key,
                    Lifetime.DEFAULT,
                    absent -> {
                      filled.set(mayFillAbsent(key, start));
                      return filled.get() ? row : null;
                    }));
    if (found == null || filled.get()) {
      return found instanceof CachedRow;
    }
    return mayReplace(found, start, supersedes)
        && timestamps.isSeenBy(regionKey, start)
        && update(key, entry -> replace(entry, row, supersedes));
  }

  private boolean mayFillAbsent(Object key, Moment start) {
    boolean tombstoneMayHaveExpired =
        cache.isOnRedis() && Moment.currentTick() - start.tick() >= lifetime.rememberedNanos();
    return !tombstoneMayHaveExpired
        && !recentChanges.mayHaveChangedSince(key, start.tick())
        && timestamps.isSeenBy(regionKey, start);
  }

  private static boolean mayReplace(Object present, Moment start, Predicate<CachedRow> supersedes) {
    if (present instanceof Tombstone tombstone) {
      return tombstone.isSeenBy(start);
    }
    if (present instanceof CachedRow row) {
      return row.since().precedes(start) && supersedes.test(row);
    }
    return true; // Left by hibernate-jcache.
  }

  private boolean replace(
      MutableEntry<Object, Object> entry, CachedRow row, Predicate<CachedRow> supersedes) {
    Object present = entry.getValue();
    if (present == null || !mayReplace(present, row.since(), supersedes)) {
      return false;
    }
    Moment since = row.since();
    if (present instanceof Tombstone tombstone) {
      since = since.notBefore(tombstone.changed());
    } else if (present instanceof CachedRow older) {
      since = since.notBefore(older.since());
    }
    RegionCache.set(entry, new CachedRow(row.state(), row.version(), since), lifetime.replacing());
    return true;
  }

  private boolean update(Object key, Predicate<MutableEntry<Object, Object>> step) {
    return Boolean.TRUE.equals(
        cache.attempt(entries -> entries.invoke(key, (entry, unused) -> step.test(entry))));
  }

  // Changing one row

  ReentrantSoftLock lock(CacheTransaction transaction, Object key) {
    return transaction.lock(key, cache);
  }

  void unlock(CacheTransaction transaction, Object key, ReentrantSoftLock lock) {
    recordChange(key);
    cache.invalidate(key, transaction.release(key, lock));
  }

  /** Unlocks, and caches the committed state if no other change can have followed it. */
  boolean unlockWith(
      CacheTransaction transaction,
      Object key,
      ReentrantSoftLock lock,
      Object state,
      @Nullable Object version) {
    recordChange(key);
    Moment released = transaction.release(key, lock);
    boolean cached =
        released != null
            && !lock.wasReentered()
            && update(key, entry -> replaceLock(entry, released, state, version));
    if (!cached) {
      cache.invalidate(key, released);
    }
    return cached;
  }

  private boolean replaceLock(
      MutableEntry<Object, Object> entry, Moment lock, Object state, @Nullable Object version) {
    if (!(entry.getValue() instanceof Tombstone tombstone && tombstone.isHeldOnlyBy(lock))) {
      return false;
    }
    Moment now = StoreClock.now(entry);
    RegionCache.set(entry, new CachedRow(state, version, now), lifetime.replacing());
    return true;
  }

  void evict(Object key) {
    recordChange(key);
    cache.invalidate(key, null);
  }

  private void recordChange(Object key) {
    recentChanges.record(key);
    if (cache.configuration().isBroadcastEnabled()) {
      // Other instances only drop the key, and get no tombstone to hold off an older transaction.
      timestamps.cache().invalidate(regionKey, null);
    }
  }

  // Changing the whole region

  ReentrantSoftLock lockRegion() {
    ReentrantSoftLock lock = regionLock;
    if (lock == null || !lock.reenter()) {
      lock = timestamps.cache().lock(regionKey);
      cache.clear();
      regionLock = lock;
    }
    return lock;
  }

  /** Empties the region, and releases a lock on it if one is given. */
  void evictAll(@Nullable ReentrantSoftLock lock) {
    timestamps.cache().invalidate(regionKey, lock == null ? null : lock.release());
    cache.clear();
  }
}
