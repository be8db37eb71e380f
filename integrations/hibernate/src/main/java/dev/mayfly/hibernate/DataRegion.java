package dev.mayfly.hibernate;

import org.hibernate.cache.cfg.spi.CollectionDataCachingConfig;
import org.hibernate.cache.cfg.spi.DomainDataRegionBuildingContext;
import org.hibernate.cache.cfg.spi.DomainDataRegionConfig;
import org.hibernate.cache.cfg.spi.EntityDataCachingConfig;
import org.hibernate.cache.cfg.spi.NaturalIdDataCachingConfig;
import org.hibernate.cache.internal.DefaultCacheKeysFactory;
import org.hibernate.cache.spi.RegionFactory;
import org.hibernate.cache.spi.access.CollectionDataAccess;
import org.hibernate.cache.spi.access.EntityDataAccess;
import org.hibernate.cache.spi.access.NaturalIdDataAccess;
import org.hibernate.cache.spi.support.AbstractDomainDataRegion;

/** A region of entities, collections and natural ids, which share one {@link RowCache}. */
final class DataRegion extends AbstractDomainDataRegion {
  private final RowCache rows;

  DataRegion(
      DomainDataRegionConfig config,
      RegionFactory factory,
      DomainDataRegionBuildingContext context,
      RowCache rows) {
    super(config, factory, DefaultCacheKeysFactory.INSTANCE, context);
    this.rows = rows;
    completeInstantiation(config, context);
  }

  RowCache rows() {
    return rows;
  }

  @Override
  protected EntityDataAccess generateEntityAccess(EntityDataCachingConfig config) {
    return new EntityAccess(this, config);
  }

  @Override
  protected CollectionDataAccess generateCollectionAccess(CollectionDataCachingConfig config) {
    return new CollectionAccess(this, config);
  }

  @Override
  protected NaturalIdDataAccess generateNaturalIdAccess(NaturalIdDataCachingConfig config) {
    return new NaturalIdAccess(this, config);
  }

  @Override
  public void clear() {
    rows.evictAll(null);
  }
}
