package dev.mayfly.hibernate;

import dev.mayfly.MayflyCachingProvider;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.cache.CacheManager;
import javax.cache.Caching;
import org.hibernate.SessionFactory;
import org.hibernate.SessionFactoryObserver;
import org.hibernate.boot.spi.SessionFactoryOptions;
import org.hibernate.cache.CacheException;
import org.hibernate.cache.cfg.spi.DomainDataRegionBuildingContext;
import org.hibernate.cache.cfg.spi.DomainDataRegionConfig;
import org.hibernate.cache.spi.CacheTransactionSynchronization;
import org.hibernate.cache.spi.DomainDataRegion;
import org.hibernate.cache.spi.QueryResultsRegion;
import org.hibernate.cache.spi.RegionFactory;
import org.hibernate.cache.spi.TimestampsRegion;
import org.hibernate.cache.spi.access.AccessType;
import org.hibernate.cache.spi.support.RegionNameQualifier;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.metamodel.MappingMetamodel;
import org.jspecify.annotations.Nullable;

/**
 * Puts Hibernate's second-level cache and query cache on Mayfly. Name this class in {@code
 * hibernate.cache.region.factory_class}; the Spring Boot starter does that by itself.
 *
 * <p>Regions on Redis are safe to share between instances, whatever their clocks say. While Redis
 * is out of reach, Hibernate uses the database.
 */
@SuppressWarnings("serial") // Hibernate's services are Serializable in name only.
public final class MayflyRegionFactory implements RegionFactory {
  /**
   * The Hibernate setting that holds a Mayfly {@link CacheManager} for the regions. Whoever gives
   * it closes it.
   */
  public static final String MANAGER = "hibernate.cache.mayfly.manager";

  /**
   * The Hibernate setting that names the URI of the manager, such as {@code caches.conf}. Without
   * either setting it is the default manager. Hibernate closes a manager that it opened this way.
   */
  public static final String MANAGER_URI = "hibernate.cache.mayfly.uri";

  private final UpdateTimestamps timestamps = new UpdateTimestamps(this::openTimestamps);
  private final OutageRecovery recovery = new OutageRecovery(timestamps::seed);
  private final AtomicBoolean observing = new AtomicBoolean();
  private volatile @Nullable Started started;

  private record Started(
      SessionFactoryOptions options, RegionCaches caches, @Nullable CacheManager ownManager) {}

  /** Hibernate calls this. */
  public MayflyRegionFactory() {}

  @Override
  public void start(SessionFactoryOptions options, Map<String, Object> settings) {
    Object given = settings.get(MANAGER);
    if (given == null) {
      Object uri = settings.get(MANAGER_URI);
      CacheManager opened =
          Caching.getCachingProvider(MayflyCachingProvider.class.getName())
              .getCacheManager(uri == null ? null : URI.create(uri.toString()), null);
      started = new Started(options, new RegionCaches(opened, recovery), opened);
    } else if (given instanceof CacheManager manager) {
      started = new Started(options, new RegionCaches(manager, recovery), null);
    } else {
      throw new CacheException(
          "%s must be a javax.cache.CacheManager, but is a %s. To name a file, use %s."
              .formatted(MANAGER, given.getClass().getName(), MANAGER_URI));
    }
  }

  private Started started() {
    Started current = started;
    if (current == null) {
      throw new IllegalStateException("Hibernate has not started Mayfly's region factory.");
    }
    return current;
  }

  @Override
  public void stop() {
    recovery.close();
    Started current = started;
    if (current != null && current.ownManager != null) {
      current.ownManager.close();
    }
  }

  @Override
  public DomainDataRegion buildDomainDataRegion(
      DomainDataRegionConfig config, DomainDataRegionBuildingContext context) {
    seedWhenBuilt(context.getSessionFactory());
    RegionCache cache = started().caches.forRows(qualify(config.getRegionName()));
    return new DataRegion(config, this, context, new RowCache(cache, timestamps));
  }

  @Override
  public QueryResultsRegion buildQueryResultsRegion(
      String name, SessionFactoryImplementor sessions) {
    return new QueryRegion(name, this, started().caches.forQueryResults(qualify(name)), timestamps);
  }

  @Override
  public TimestampsRegion buildTimestampsRegion(String name, SessionFactoryImplementor sessions) {
    seedWhenBuilt(sessions);
    return new TableTimestampsRegion(name, this, timestamps);
  }

  private RegionCache openTimestamps() {
    return started()
        .caches
        .forTimestamps(qualify(DEFAULT_UPDATE_TIMESTAMPS_REGION_UNQUALIFIED_NAME));
  }

  private void seedWhenBuilt(SessionFactoryImplementor sessions) {
    if (!observing.getAndSet(true)) {
      sessions.addObserver(
          new SessionFactoryObserver() {
            @Override
            public void sessionFactoryCreated(SessionFactory built) {
              if (started().options.isQueryCacheEnabled()) {
                expectTables(sessions.getMappingMetamodel());
              }
              timestamps.seed();
            }
          });
    }
  }

  private void expectTables(MappingMetamodel model) {
    model.forEachEntityDescriptor(entity -> entity.visitQuerySpaces(timestamps::expect));
    model.forEachCollectionDescriptor(
        collection -> List.of(collection.getCollectionSpaces()).forEach(timestamps::expect));
  }

  @Override
  public CacheTransactionSynchronization createTransactionContext(
      SharedSessionContractImplementor session) {
    return new CacheTransaction();
  }

  @Override
  public String qualify(String regionName) {
    return RegionNameQualifier.INSTANCE.qualify(regionName, started().options);
  }

  /** Returns nanoseconds on this JVM's monotonic clock, which no other instance ever judges by. */
  @Override
  public long nextTimestamp() {
    return Moment.currentTick();
  }

  @Override
  public long getTimeout() {
    return Tombstone.LOCK_TIMEOUT.toNanos();
  }

  @Override
  public AccessType getDefaultAccessType() {
    return AccessType.READ_WRITE;
  }

  @Override
  public boolean isMinimalPutsEnabledByDefault() {
    return false;
  }
}
