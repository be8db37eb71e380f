package dev.mayfly.hibernate;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.hibernate.cache.spi.CacheTransactionSynchronization;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/**
 * One session's transaction: when it began, and what it has changed. A soft lock can be lost to an
 * outage or an eviction, so this record is what keeps a transaction from caching its uncommitted
 * changes, or reading what they replace. Like its session, it belongs to one thread at a time.
 */
final class CacheTransaction implements CacheTransactionSynchronization {
  private long startTick = Moment.currentTick();

  // Most sessions only read, and allocate neither of these.
  private @Nullable Map<Object, ReentrantSoftLock> locks;
  private @Nullable Set<RowCache> changedInBulk;

  private @Nullable Moment lastResultStart;

  static CacheTransaction of(SharedSessionContractImplementor session) {
    return (CacheTransaction) session.getCacheTransactionSynchronization();
  }

  /** Returns the tick at which the transaction began, or the session if none has. */
  @Override
  public long getCachingTimestamp() {
    return startTick;
  }

  @Override
  public void transactionJoined() {
    startTick = Moment.currentTick();
    changedInBulk = null; // A stateless session never reports that a transaction completed.
  }

  @Override
  public void transactionCompleting() {}

  @Override
  public void transactionCompleted(boolean successful) {
    locks = null;
    changedInBulk = null;
  }

  /** Returns this transaction's lock on a row's key or a table's name. */
  @Nullable ReentrantSoftLock lockOn(Object key) {
    ReentrantSoftLock lock = locks == null ? null : locks.get(key);
    return lock != null && lock.isHeld() ? lock : null;
  }

  ReentrantSoftLock lock(Object key, RegionCache cache) {
    ReentrantSoftLock lock = lockOn(key);
    if (lock == null || !lock.reenter()) {
      lock = cache.lock(key);
      if (locks == null) {
        locks = new HashMap<>();
      }
      locks.put(key, lock);
    }
    return lock;
  }

  /** Gives up one hold, and returns the lock to take out of the cache if that was the last. */
  @Nullable Moment release(Object key, ReentrantSoftLock lock) {
    Moment released = lock.release();
    if (locks != null && !lock.isHeld()) {
      locks.remove(key, lock);
    }
    return released;
  }

  /** Gives up every hold on a key, and returns the lock to take out of the cache. */
  @Nullable Moment releaseAll(Object key) {
    ReentrantSoftLock lock = locks == null ? null : locks.remove(key);
    return lock == null ? null : lock.taken();
  }

  void changesInBulk(RowCache region) {
    if (changedInBulk == null) {
      changedInBulk = new HashSet<>();
    }
    changedInBulk.add(region);
  }

  boolean hasChanged(RowCache region, Object key) {
    return lockOn(key) != null || (changedInBulk != null && changedInBulk.contains(region));
  }

  /** Notes when the transaction began that cached the query result which was just read. */
  void readResultFrom(Moment start) {
    lastResultStart = start;
  }

  @Nullable Moment lastResultStart() {
    return lastResultStart;
  }
}
