package dev.mayfly.benchmarks;

import dev.mayfly.hibernate.MayflyRegionFactory;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.math.BigDecimal;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.UUID;
import javax.cache.Cache;
import javax.cache.CacheManager;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.CacheConcurrencyStrategy;
import org.hibernate.cfg.Configuration;

/** Hibernate on H2, with every product in a second-level cache that Hibernate itself created. */
final class HibernateApplication {
  private static final int PRODUCTS = 1_024;
  private static final String REGION = "products";
  private static final String JCACHE = "jcache";

  private final CacheManager manager;
  private final SessionFactory sessions;

  private HibernateApplication(Contender contender, String regionFactory) {
    manager = Caches.provider(contender).getCacheManager();
    var configuration =
        new Configuration()
            .addAnnotatedClass(Product.class)
            .setProperty("jakarta.persistence.jdbc.url", "jdbc:h2:mem:" + UUID.randomUUID())
            .setProperty("hibernate.hbm2ddl.auto", "create-only")
            .setProperty("hibernate.cache.region.factory_class", regionFactory)
            .setProperty("hibernate.javax.cache.missing_cache_strategy", "create");
    configuration.getProperties().put("hibernate.javax.cache.cache_manager", manager);
    configuration.getProperties().put(MayflyRegionFactory.MANAGER, manager);
    sessions = configuration.buildSessionFactory();
    sessions.inTransaction(
        session -> {
          for (long id = 0; id < PRODUCTS; id++) {
            session.persist(new Product(id));
          }
        });
    // Behind Hibernate's back, so that a find that misses the cache returns null.
    sessions.inTransaction(
        session ->
            session.doWork(
                connection -> {
                  try (Statement statement = connection.createStatement()) {
                    statement.execute("delete from Product");
                  }
                }));
  }

  /** Finds a product in a new session, through hibernate-jcache. */
  static Workload.Fixture find(Contender contender) {
    return find(new HibernateApplication(contender, JCACHE).sessions);
  }

  /** Does the same through mayfly-hibernate. The others have only hibernate-jcache. */
  static Workload.Fixture findWithOwnFactory(Contender contender) {
    String factory = contender == Contender.MAYFLY ? MayflyRegionFactory.class.getName() : JCACHE;
    return find(new HibernateApplication(contender, factory).sessions);
  }

  private static Workload.Fixture find(SessionFactory sessions) {
    return thread -> {
      int[] ids = Traffic.ZIPF.sequence(PRODUCTS, thread);
      return step -> {
        try (Session session = sessions.openSession()) {
          return session.find(Product.class, (long) ids[step & (ids.length - 1)]);
        }
      };
    };
  }

  /** Calls the region's cache directly, with the keys and entries that Hibernate put there. */
  static Workload onRegion(Operation operation) {
    return contender -> {
      Cache<Object, Object> region =
          new HibernateApplication(contender, JCACHE).manager.getCache(REGION);
      var keys = new ArrayList<Object>();
      region.forEach(entry -> keys.add(entry.getKey()));
      if (keys.size() != PRODUCTS) {
        throw new IllegalStateException("The region holds " + keys.size() + " of " + PRODUCTS);
      }
      Object[] values = keys.stream().map(region::get).toArray();
      return thread -> {
        int[] ranks = Traffic.ZIPF.sequence(PRODUCTS, thread);
        Object[] sequence = Arrays.stream(ranks).mapToObj(keys::get).toArray();
        return new Caller(region, operation, sequence, values);
      };
    };
  }

  @Entity(name = "Product")
  @org.hibernate.annotations.Cache(usage = CacheConcurrencyStrategy.READ_WRITE, region = REGION)
  static class Product {
    @Id long id;
    String name;
    BigDecimal price;
    Instant listed;
    int stock;

    Product() {
      name = "";
      price = BigDecimal.ZERO;
      listed = Instant.EPOCH;
    }

    Product(long id) {
      this.id = id;
      name = "product-" + id;
      price = BigDecimal.valueOf(999 + id, 2);
      listed = Instant.ofEpochSecond(1_700_000_000 + id);
      stock = (int) id;
    }
  }
}
