package dev.mayfly.hibernate;

import org.hibernate.cache.spi.RegionFactory;
import org.hibernate.cache.spi.TimestampsRegion;
import org.hibernate.cache.spi.support.AbstractRegion;
import org.hibernate.engine.spi.SharedSessionContractImplementor;

/**
 * Shows {@link UpdateTimestamps} to Hibernate's query cache. That compares numbers from different
 * instances' clocks, so it gets none: this class compares {@link Moment}s, and answers with a
 * number that is before or after any other.
 */
final class TableTimestampsRegion extends AbstractRegion implements TimestampsRegion {
  private static final Long UNCHANGED = Long.MIN_VALUE;
  private static final Long CHANGED = Long.MAX_VALUE;

  private final UpdateTimestamps timestamps;

  TableTimestampsRegion(String name, RegionFactory factory, UpdateTimestamps timestamps) {
    super(name, factory);
    this.timestamps = timestamps;
  }

  /** Hibernate asks this for each table of the result that the session has just read. */
  @Override
  public Object getFromCache(Object table, SharedSessionContractImplementor session) {
    CacheTransaction transaction = CacheTransaction.of(session);
    Moment start = transaction.lastResultStart();
    return start != null && transaction.lockOn(table) == null && timestamps.isSeenBy(table, start)
        ? UNCHANGED
        : CHANGED;
  }

  /** Hibernate puts a time in the future at each flush, and the present after the transaction. */
  @Override
  public void putIntoCache(Object table, Object tick, SharedSessionContractImplementor session) {
    CacheTransaction transaction = CacheTransaction.of(session);
    RegionCache cache = timestamps.cache();
    if ((Long) tick > Moment.currentTick()) {
      transaction.lock(table, cache);
    } else {
      cache.invalidate(table, transaction.releaseAll(table));
    }
  }

  @Override
  public void clear() {
    timestamps.cache().clear();
    timestamps.seed();
  }

  @Override
  public void destroy() {}
}
