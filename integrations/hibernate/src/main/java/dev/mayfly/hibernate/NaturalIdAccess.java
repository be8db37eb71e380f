package dev.mayfly.hibernate;

import org.hibernate.cache.cfg.spi.NaturalIdDataCachingConfig;
import org.hibernate.cache.spi.CacheKeysFactory;
import org.hibernate.cache.spi.access.NaturalIdDataAccess;
import org.hibernate.cache.spi.access.SoftLock;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.persister.entity.EntityPersister;

/** Hibernate's access to the cached ids of natural ids. */
final class NaturalIdAccess extends RowAccess implements NaturalIdDataAccess {
  private final CacheKeysFactory keys;

  NaturalIdAccess(DataRegion region, NaturalIdDataCachingConfig config) {
    super(region, config.getAccessType(), null);
    keys = region.getEffectiveKeysFactory();
  }

  @Override
  public Object generateCacheKey(
      Object naturalId, EntityPersister root, SharedSessionContractImplementor session) {
    return keys.createNaturalIdKey(naturalId, root, session);
  }

  @Override
  public Object getNaturalIdValues(Object key) {
    return keys.getNaturalIdValues(key);
  }

  @Override
  public boolean insert(SharedSessionContractImplementor session, Object key, Object id) {
    return false;
  }

  @Override
  public boolean afterInsert(SharedSessionContractImplementor session, Object key, Object id) {
    return putInserted(session, key, id, null);
  }

  @Override
  public boolean update(SharedSessionContractImplementor session, Object key, Object id) {
    return false;
  }

  @Override
  public boolean afterUpdate(
      SharedSessionContractImplementor session, Object key, Object id, SoftLock lock) {
    return putUpdated(session, key, id, null, lock);
  }
}
