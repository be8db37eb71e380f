package dev.mayfly.redis;

import static dev.mayfly.redis.Instances.UNTYPED;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Version;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.hibernate.KeyType;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.CacheConcurrencyStrategy;
import org.hibernate.annotations.NaturalId;
import org.hibernate.annotations.NaturalIdCache;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.cache.jcache.JCacheCache;

/** What Spring and Hibernate store, written by one instance and found by another. */
final class FrameworksTest {
  @RegisterExtension static final SharedServer server = new SharedServer();
  @RegisterExtension final Instances instances = new Instances();

  @Entity(name = "Book")
  @org.hibernate.annotations.Cache(usage = CacheConcurrencyStrategy.READ_WRITE)
  @NaturalIdCache
  static class Book {
    @Id long id = 1;
    @Version int version;
    @NaturalId String isbn = "978";
    String title = "First";
    DayOfWeek published = DayOfWeek.MONDAY;

    @ElementCollection
    @org.hibernate.annotations.Cache(usage = CacheConcurrencyStrategy.NONSTRICT_READ_WRITE)
    List<String> tags = new ArrayList<>(List.of("new"));
  }

  @Embeddable
  record Place(String room, int number) {}

  @Entity(name = "Shelf")
  @org.hibernate.annotations.Cache(usage = CacheConcurrencyStrategy.READ_ONLY)
  static class Shelf {
    @EmbeddedId Place place = new Place("attic", 1);
    BigDecimal width = BigDecimal.TEN;
  }

  @Test
  void springsKeysAndNullsNeedNoSettings() {
    var first = new JCacheCache(instances.cache(server.uri(), UNTYPED));
    var second = new JCacheCache(instances.cache(server.uri(), UNTYPED));
    first.put(new SimpleKey("a", 1), null);
    first.get(SimpleKey.EMPTY, () -> "computed");

    assertThat(second.get(new SimpleKey("a", 1))).isNotNull().matches(hit -> hit.get() == null);
    assertThat(second.get(SimpleKey.EMPTY, () -> "again")).isEqualTo("computed");
    second.clear();
    assertThat(first.get(SimpleKey.EMPTY)).isNull();
  }

  private SessionFactory hibernate(String schemaAction) {
    var configuration = new Configuration().addAnnotatedClasses(Book.class, Shelf.class);
    configuration
        .getProperties()
        .putAll(
            Map.of(
                "jakarta.persistence.jdbc.url",
                "jdbc:h2:mem:" + instances.namespace,
                "hibernate.hbm2ddl.auto",
                schemaAction,
                "hibernate.generate_statistics",
                "true",
                "hibernate.cache.use_query_cache",
                "true",
                "hibernate.javax.cache.missing_cache_strategy",
                "create",
                "hibernate.javax.cache.cache_manager",
                instances.manager(server.uri())));
    return configuration.buildSessionFactory();
  }

  private static List<Object> readEverything(Session session) {
    Book book = session.find(Book.class, 1L);
    return List.of(
        session.find(Book.class, "978", KeyType.NATURAL).title,
        List.copyOf(book.tags),
        session.find(Shelf.class, new Place("attic", 1)).width.intValue(),
        session
            .createQuery("select title from Book where published = :day", String.class)
            .setParameter("day", DayOfWeek.MONDAY)
            .setCacheable(true)
            .getSingleResult(),
        session.createQuery("from Book", Book.class).setCacheable(true).getSingleResult().title,
        session
            .createNativeQuery("select title, id from Book", Object[].class)
            .addSynchronizedEntityClass(Book.class)
            .setCacheable(true)
            .getSingleResult()[0]);
  }

  @Test
  void hibernatesEntitiesCollectionsNaturalIdsAndQueriesAreShared() {
    try (SessionFactory first = hibernate("create");
        SessionFactory second = hibernate("none")) {
      first.inTransaction(session -> List.of(new Book(), new Shelf()).forEach(session::persist));
      // A query's result counts only if it is younger than its table's last change.
      Waiting.until(System.currentTimeMillis());
      first.fromTransaction(FrameworksTest::readEverything);
      Waiting.until(System.currentTimeMillis());

      assertThat(second.fromTransaction(FrameworksTest::readEverything))
          .containsExactly("First", List.of("new"), 10, "First", "First", "First");
      assertThat(second.getStatistics().getPrepareStatementCount()).isZero();

      first.inTransaction(session -> session.find(Book.class, 1L).title = "Second");

      assertThat(second.fromTransaction(FrameworksTest::readEverything))
          .containsExactly("Second", List.of("new"), 10, "Second", "Second", "Second");
    }
  }
}
