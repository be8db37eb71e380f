package dev.mayfly.hibernate;

import java.util.Comparator;
import org.hibernate.CacheMode;
import org.hibernate.cache.spi.DomainDataRegion;
import org.hibernate.cache.spi.access.AccessType;
import org.hibernate.cache.spi.access.CachedDomainDataAccess;
import org.hibernate.cache.spi.access.SoftLock;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/**
 * Turns Hibernate's calls into {@link RowCache}'s. All four concurrency strategies lock and fill
 * alike, since the weaker ones permit stale rows but nobody wants them.
 */
abstract class RowAccess implements CachedDomainDataAccess {
  private final DataRegion region;
  private final RowCache rows;
  private final AccessType type;
  private final @Nullable Comparator<Object> versionOrder;

  /** Whether a transaction misses rows that were cached after it began, as its snapshot may. */
  private final boolean repeatableRead;

  RowAccess(DataRegion region, AccessType type, @Nullable Comparator<Object> versionOrder) {
    this.region = region;
    this.type = type;
    this.versionOrder = versionOrder;
    rows = region.rows();
    repeatableRead = type == AccessType.READ_WRITE || type == AccessType.TRANSACTIONAL;
  }

  @Override
  public final DomainDataRegion getRegion() {
    return region;
  }

  @Override
  public final AccessType getAccessType() {
    return type;
  }

  @Override
  public final @Nullable Object get(SharedSessionContractImplementor session, Object key) {
    CacheTransaction transaction = CacheTransaction.of(session);
    CachedRow row = rows.get(transaction, key);
    return row == null || (repeatableRead && !rows.predates(row, transaction)) ? null : row.state();
  }

  @Override
  public final boolean contains(Object key) {
    return rows.contains(key);
  }

  @Override
  public final boolean putFromLoad(
      SharedSessionContractImplementor session,
      Object key,
      Object state,
      @Nullable Object version) {
    return rows.fill(
        CacheTransaction.of(session),
        key,
        state,
        version,
        cached -> session.getCacheMode() == CacheMode.REFRESH || isNewer(version, cached));
  }

  /** Every put is minimal: none replaces a row that is as good. */
  @Override
  public final boolean putFromLoad(
      SharedSessionContractImplementor session,
      Object key,
      Object state,
      @Nullable Object version,
      boolean minimal) {
    return putFromLoad(session, key, state, version);
  }

  private boolean isNewer(@Nullable Object version, CachedRow cached) {
    return versionOrder != null
        && version != null
        && cached.version() != null
        && versionOrder.compare(version, cached.version()) > 0;
  }

  final boolean putInserted(
      SharedSessionContractImplementor session,
      Object key,
      Object state,
      @Nullable Object version) {
    return type != AccessType.NONSTRICT_READ_WRITE
        && rows.fill(CacheTransaction.of(session), key, state, version, cached -> true);
  }

  final boolean putUpdated(
      SharedSessionContractImplementor session,
      Object key,
      Object state,
      @Nullable Object version,
      @Nullable SoftLock lock) {
    if (type != AccessType.NONSTRICT_READ_WRITE && lock instanceof ReentrantSoftLock held) {
      return rows.unlockWith(CacheTransaction.of(session), key, held, state, version);
    }
    unlockItem(session, key, lock);
    return false;
  }

  @Override
  public final SoftLock lockItem(
      SharedSessionContractImplementor session, Object key, @Nullable Object version) {
    return rows.lock(CacheTransaction.of(session), key);
  }

  /** The lock is null if the flush failed before it was taken. */
  @Override
  public final void unlockItem(
      SharedSessionContractImplementor session, Object key, @Nullable SoftLock lock) {
    if (lock instanceof ReentrantSoftLock held) {
      rows.unlock(CacheTransaction.of(session), key, held);
    } else {
      rows.evict(key);
    }
  }

  @Override
  public final void remove(SharedSessionContractImplementor session, Object key) {
    if (CacheTransaction.of(session).lockOn(key) == null) {
      rows.evict(key);
    }
  }

  @Override
  public final void evict(Object key) {
    rows.evict(key);
  }

  @Override
  public final SoftLock lockRegion() {
    return rows.lockRegion();
  }

  /** Follows {@link #lockRegion}, which has emptied the region. */
  @Override
  public final void removeAll(SharedSessionContractImplementor session) {
    CacheTransaction.of(session).changesInBulk(rows);
  }

  @Override
  public final void unlockRegion(@Nullable SoftLock lock) {
    rows.evictAll((ReentrantSoftLock) lock);
  }

  @Override
  public final void evictAll() {
    rows.evictAll(null);
  }
}
