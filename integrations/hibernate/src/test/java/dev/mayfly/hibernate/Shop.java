package dev.mayfly.hibernate;

import static dev.mayfly.testing.Eventually.eventually;

import dev.mayfly.MayflyCachingProvider;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.cache.CacheManager;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;

/** One instance of an application, with a manager of its own. */
final class Shop implements AutoCloseable {
  private static final AtomicLong IDS = new AtomicLong();
  private static final Logger HIBERNATE_LOG = Logger.getLogger("org.hibernate");

  static {
    HIBERNATE_LOG.setLevel(Level.SEVERE);
  }

  final CacheManager manager;
  final SessionFactory sessions;

  /** Runs on Mayfly's factory, with Mayfly's settings given as {@code key=value}. */
  Shop(String database, String... settings) {
    this(database, manager(settings), "mayfly");
  }

  Shop(String database, CacheManager manager, String factory) {
    this.manager = manager;
    try {
      sessions =
          build(
              database,
              factory.equals("mayfly")
                  ? Map.of(MayflyRegionFactory.MANAGER, manager)
                  : Map.of(
                      "hibernate.cache.region.factory_class", factory,
                      "hibernate.javax.cache.cache_manager", manager,
                      "hibernate.javax.cache.missing_cache_strategy", "create"));
    } catch (RuntimeException e) {
      manager.close();
      throw e;
    }
  }

  static SessionFactory build(String database, Map<String, Object> settings) {
    Configuration configuration =
        new Configuration()
            .addAnnotatedClass(Book.class)
            .addAnnotatedClass(Entities.Country.class)
            .addAnnotatedClass(Entities.Review.class)
            .addAnnotatedClass(Entities.Stock.class)
            .setProperty("jakarta.persistence.jdbc.url", database + ";LOCK_TIMEOUT=60000")
            .setProperty("hibernate.hbm2ddl.auto", "update")
            .setProperty("hibernate.generate_statistics", "true")
            .setProperty("hibernate.connection.isolation", "REPEATABLE_READ")
            .setProperty("hibernate.cache.use_query_cache", "true")
            .setProperty(
                "hibernate.cache.region.factory_class", MayflyRegionFactory.class.getName());
    configuration.getProperties().putAll(settings);
    return configuration.buildSessionFactory();
  }

  static CacheManager manager(String... settings) {
    Properties properties = new Properties();
    for (String setting : settings) {
      String[] parts = setting.split("=", 2);
      properties.setProperty("mayfly." + parts[0], parts[1]);
    }
    return new MayflyCachingProvider().getCacheManager(null, null, properties);
  }

  static String newDatabase() {
    return "jdbc:h2:mem:" + UUID.randomUUID();
  }

  static long newId() {
    return IDS.incrementAndGet();
  }

  /** Adds a book that costs 1 and is tagged "new". */
  long addBook() {
    long id = newId();
    sessions.inTransaction(session -> session.persist(new Book(id)));
    return id;
  }

  /** Adds the same book behind Hibernate's back, so that no cache knows it. */
  long addUncachedBook() {
    long id = newId();
    sql("insert into Book (id, isbn, price) values (%1$d, 'isbn-%1$d', 1)".formatted(id));
    sql("insert into Book_tags (Book_id, tags) values (%d, 'new')".formatted(id));
    return id;
  }

  void sql(String text) {
    sessions.inTransaction(session -> sql(session, text));
  }

  private static void sql(Session session, String text) {
    session.doWork(
        connection -> {
          try (var statement = connection.createStatement()) {
            statement.execute(text);
          }
        });
  }

  /** Begins a transaction that goes on seeing the database as it is now. */
  Session snapshot() {
    Session session = sessions.openSession();
    session.beginTransaction();
    sql(session, "select count(*) from Book, Book_tags, Review");
    return session;
  }

  void change(long id, Consumer<Book> change) {
    sessions.inTransaction(session -> change.accept(session.find(Book.class, id)));
  }

  void setPrice(long id, int price) {
    change(id, book -> book.price = price);
  }

  void delete(long id) {
    sessions.inTransaction(session -> session.remove(session.find(Book.class, id)));
  }

  void setPriceInBulk(long id, int price) {
    sessions.inTransaction(session -> setPriceInBulk(session, id, price));
  }

  static void setPriceInBulk(Session session, long id, int price) {
    session
        .createMutationQuery("update Book set price = :price where id = :id")
        .setParameter("price", price)
        .setParameter("id", id)
        .executeUpdate();
  }

  Book find(long id) {
    return sessions.fromTransaction(session -> session.find(Book.class, id));
  }

  int price(long id) {
    return find(id).price;
  }

  Set<String> tags(long id) {
    return sessions.fromTransaction(session -> Set.copyOf(session.find(Book.class, id).tags));
  }

  Book byIsbn(String isbn) {
    return sessions.fromTransaction(session -> byIsbn(session, isbn));
  }

  @SuppressWarnings({"deprecation", "removal"}) // What replaces it is not in Hibernate 6.
  static Book byIsbn(Session session, String isbn) {
    return session.bySimpleNaturalId(Book.class).load(isbn);
  }

  int queryPrice(long id) {
    return sessions.fromTransaction(session -> queryPrice(session, id));
  }

  static int queryPrice(Session session, long id) {
    return session
        .createSelectionQuery("select price from Book where id = :id", Integer.class)
        .setParameter("id", id)
        .setCacheable(true)
        .getSingleResult();
  }

  long statementsFor(Runnable work) {
    long before = sessions.getStatistics().getPrepareStatementCount();
    work.run();
    return sessions.getStatistics().getPrepareStatementCount() - before;
  }

  /** Repeats a read until the cache answers it. */
  void awaitCached(Runnable read) {
    eventually("a hit", () -> statementsFor(read) == 0);
  }

  @Override
  public void close() {
    sessions.close();
    manager.close();
  }
}
