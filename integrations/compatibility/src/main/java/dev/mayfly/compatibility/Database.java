package dev.mayfly.compatibility;

import jakarta.persistence.EntityManagerFactory;
import java.util.function.Consumer;
import javax.cache.CacheManager;
import org.hibernate.Session;
import org.hibernate.cache.jcache.internal.JCacheRegionFactory;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.springframework.stereotype.Component;

/** Hibernate, with its SQL statements counted. */
@Component
class Database {
  private final SessionFactoryImplementor sessions;

  Database(EntityManagerFactory factory) {
    sessions = factory.unwrap(SessionFactoryImplementor.class);
  }

  /** Does the work in a new session and transaction, and returns how many statements it took. */
  long statementsOf(Consumer<Session> work) {
    long before = sessions.getStatistics().getPrepareStatementCount();
    sessions.inTransaction(work);
    return sessions.getStatistics().getPrepareStatementCount() - before;
  }

  void clearCaches() {
    sessions.getCache().evictAllRegions();
  }

  CacheManager cacheManager() {
    return ((JCacheRegionFactory) sessions.getCache().getRegionFactory()).getCacheManager();
  }
}
