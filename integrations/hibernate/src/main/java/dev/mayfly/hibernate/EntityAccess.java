package dev.mayfly.hibernate;

import org.hibernate.cache.cfg.spi.EntityDataCachingConfig;
import org.hibernate.cache.spi.CacheKeysFactory;
import org.hibernate.cache.spi.access.AccessType;
import org.hibernate.cache.spi.access.EntityDataAccess;
import org.hibernate.cache.spi.access.SoftLock;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.persister.entity.EntityPersister;

/** Hibernate's access to cached entities. */
final class EntityAccess extends RowAccess implements EntityDataAccess {
  private final CacheKeysFactory keys;

  EntityAccess(DataRegion region, EntityDataCachingConfig config) {
    super(
        region,
        config.getAccessType(),
        config.isVersioned() ? config.getVersionComparatorAccess().get() : null);
    keys = region.getEffectiveKeysFactory();
  }

  @Override
  public Object generateCacheKey(
      Object id, EntityPersister root, SessionFactoryImplementor factory, String tenant) {
    return keys.createEntityKey(id, root, factory, tenant);
  }

  @Override
  public Object getCacheKeyId(Object key) {
    return keys.getEntityId(key);
  }

  @Override
  public boolean insert(
      SharedSessionContractImplementor session, Object key, Object state, Object version) {
    return false;
  }

  @Override
  public boolean afterInsert(
      SharedSessionContractImplementor session, Object key, Object state, Object version) {
    return putInserted(session, key, state, version);
  }

  @Override
  public boolean update(
      SharedSessionContractImplementor session,
      Object key,
      Object state,
      Object version,
      Object previousVersion) {
    if (getAccessType() == AccessType.READ_ONLY) {
      throw new UnsupportedOperationException(
          "Region '%s' caches this entity as READ_ONLY, so it cannot be updated. Use READ_WRITE."
              .formatted(getRegion().getName()));
    }
    return false;
  }

  @Override
  public boolean afterUpdate(
      SharedSessionContractImplementor session,
      Object key,
      Object state,
      Object version,
      Object previousVersion,
      SoftLock lock) {
    return putUpdated(session, key, state, version, lock);
  }
}
