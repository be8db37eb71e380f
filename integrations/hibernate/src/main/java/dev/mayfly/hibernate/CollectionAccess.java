package dev.mayfly.hibernate;

import org.hibernate.cache.cfg.spi.CollectionDataCachingConfig;
import org.hibernate.cache.spi.CacheKeysFactory;
import org.hibernate.cache.spi.access.CollectionDataAccess;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.persister.collection.CollectionPersister;

/** Hibernate's access to cached collections. */
final class CollectionAccess extends RowAccess implements CollectionDataAccess {
  private final CacheKeysFactory keys;

  CollectionAccess(DataRegion region, CollectionDataCachingConfig config) {
    super(region, config.getAccessType(), config.getOwnerVersionComparator());
    keys = region.getEffectiveKeysFactory();
  }

  @Override
  public Object generateCacheKey(
      Object id, CollectionPersister role, SessionFactoryImplementor factory, String tenant) {
    return keys.createCollectionKey(id, role, factory, tenant);
  }

  @Override
  public Object getCacheKeyId(Object key) {
    return keys.getCollectionId(key);
  }
}
