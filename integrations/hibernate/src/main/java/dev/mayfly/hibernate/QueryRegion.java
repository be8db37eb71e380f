package dev.mayfly.hibernate;

import java.io.Serializable;
import org.hibernate.cache.spi.QueryResultsRegion;
import org.hibernate.cache.spi.RegionFactory;
import org.hibernate.cache.spi.support.AbstractRegion;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/** Keeps query results, each dated for {@link TableTimestampsRegion} to judge. */
final class QueryRegion extends AbstractRegion implements QueryResultsRegion {
  /** Hibernate's form of a result, and when the transaction began that ran the query. */
  record Result(Object rows, Moment start) implements Serializable {}

  private final RegionCache cache;
  private final UpdateTimestamps timestamps;

  QueryRegion(String name, RegionFactory factory, RegionCache cache, UpdateTimestamps timestamps) {
    super(name, factory);
    this.cache = cache;
    this.timestamps = timestamps;
  }

  @Override
  public @Nullable Object getFromCache(Object query, SharedSessionContractImplementor session) {
    return cache.attempt(
        entries -> {
          if (!(entries.get(query) instanceof Result result)) {
            return null;
          }
          if (cache.isOnRedis()) {
            NativeColumns.attach(result.rows, session.getTypeConfiguration());
          }
          CacheTransaction.of(session).readResultFrom(result.start);
          return result.rows;
        });
  }

  @Override
  public void putIntoCache(Object query, Object rows, SharedSessionContractImplementor session) {
    Moment start = timestamps.clock().at(CacheTransaction.of(session).getCachingTimestamp());
    if (start != null) {
      cache.attempt(
          entries -> {
            if (cache.isOnRedis()) {
              NativeColumns.detach(rows, session.getTypeConfiguration());
            }
            entries.put(query, new Result(rows, start));
            return true;
          });
    }
  }

  @Override
  public void clear() {
    cache.clear();
  }

  @Override
  public void destroy() {}
}
