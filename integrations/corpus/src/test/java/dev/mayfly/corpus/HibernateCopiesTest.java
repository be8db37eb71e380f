package dev.mayfly.corpus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import com.shop.Author;
import com.shop.Book;
import dev.mayfly.MayflyCachingProvider;
import dev.mayfly.internal.copy.Copier;
import dev.mayfly.testing.RecordingLog;
import java.sql.Blob;
import java.sql.Clob;
import java.util.List;
import org.hibernate.Hibernate;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Hibernate's entities and query results in a heap cache that stores by value. */
@Tag("slow")
class HibernateCopiesTest {
  private static SessionFactory database;

  @RegisterExtension final RecordingLog log = new RecordingLog();

  private final Copier<Object, Object> copier = new Copier<>("books", getClass().getClassLoader());

  @BeforeAll
  static void open() {
    database =
        new Configuration()
            .addAnnotatedClass(Author.class)
            .addAnnotatedClass(Book.class)
            .setProperty("hibernate.connection.url", "jdbc:h2:mem:copies")
            .setProperty("hibernate.hbm2ddl.auto", "create")
            .setProperty("hibernate.generate_statistics", "true")
            .setProperty("hibernate.cache.use_query_cache", "true")
            .setProperty("hibernate.cache.region.factory_class", "jcache")
            .setProperty("hibernate.javax.cache.missing_cache_strategy", "create")
            .setProperty("hibernate.javax.cache.provider", MayflyCachingProvider.class.getName())
            .buildSessionFactory();
    database.inTransaction(
        session -> {
          var author = new Author(1L, "Austen");
          session.persist(author);
          session.persist(new Book(1L, "Emma", author));
          session.persist(new Book(2L, "Persuasion", author));
        });
  }

  @AfterAll
  static void close() {
    database.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "timestamp with time zone '2020-01-02 03:04:05.123456789+06'",
        "time with time zone '03:04:05+06'",
        "timestamp '2020-01-02 03:04:05.123456789'",
        "date '2020-01-02'",
        "time '03:04:05'",
        "interval '5' second",
        "cast(1234567890123456.78 as numeric(20, 2))",
        "cast(1.5 as decfloat)",
        "cast(7 as tinyint)",
        "cast(7 as real)",
        "true",
        "cast('a' as char(1))",
        "X'0102'",
        "cast('POINT(1 2)' as geometry)",
        "interval '1-2' year to month",
        "cast('123e4567-e89b-12d3-a456-426614174000' as uuid)",
        "json '{\"a\": 1}'",
        "array[1, 2]",
        "array['a', 'b']",
        "cast('a' as enum('a', 'b'))",
        "cast(null as varchar)"
      })
  void nativeQueryIsCachedWhateverItsColumn(String column) {
    String sql = "select id, " + column + " from Book order by id";
    List<Object[]> first = database.fromSession(session -> query(session, sql));
    long hits = database.getStatistics().getQueryCacheHitCount();
    List<Object[]> second = database.fromSession(session -> query(session, sql));

    assertThat(database.getStatistics().getQueryCacheHitCount()).isEqualTo(hits + 1);
    assertThat(second.toArray()).hasSize(2).isEqualTo(first.toArray());
  }

  @Test
  void largeObjectsOfACachedQueryOutliveTheirSession() throws Exception {
    String sql = "select cast('text' as clob), cast(X'0102' as blob)";
    database.inSession(session -> query(session, sql));
    long hits = database.getStatistics().getQueryCacheHitCount();
    Object[] row = database.fromSession(session -> query(session, sql)).get(0);

    assertThat(database.getStatistics().getQueryCacheHitCount()).isEqualTo(hits + 1);
    assertThat(((Clob) row[0]).getSubString(1, 4)).isEqualTo("text");
    assertThat(((Blob) row[1]).getBytes(1, 2)).containsExactly(1, 2);
  }

  private static List<Object[]> query(Session session, String sql) {
    return session.createNativeQuery(sql, Object[].class).setCacheable(true).list();
  }

  @Test
  void entityWithLoadedAssociationsIsCopiedWithoutItsSession() {
    Object stored =
        database.fromSession(
            session -> {
              Book book = session.find(Book.class, 1L);
              Hibernate.initialize(book.getAuthor().getBooks());
              return copier.encodeOrShare(book);
            });
    ((Book) copier.decode(stored)).getAuthor().getBooks().clear();
    Book copy = (Book) copier.decode(stored);

    assertThat(copy.getAuthor().getBooks())
        .hasSize(2)
        .filteredOn(copy::equals)
        .singleElement()
        .isSameAs(copy);
    assertThat(copy.getAuthor().getBooks().contains(copy)).isTrue();
    database.inTransaction(session -> assertThat(session.merge(copy)).isEqualTo(copy));
    assertThat(log.messages()).isEmpty();
  }

  @Test
  void entityWithAProxyThatIsNotLoadedIsKeptByReferenceAndStaysSo() {
    database.inSession(
        session -> {
          Book book = session.find(Book.class, 1L);

          assertThat(copier.encodeOrShare(book)).isSameAs(book);
          assertThat(Hibernate.isInitialized(book.getAuthor())).isFalse();
        });
    assertThat(log.messages()).singleElement(STRING).contains("Book.author", "is not loaded");
  }

  @Test
  void entityWithACollectionThatIsNotLoadedIsKeptByReference() {
    Author author = database.fromSession(session -> session.find(Author.class, 1L));

    assertThat(copier.encodeOrShare(author)).isSameAs(author);
    assertThat(log.messages()).singleElement(STRING).contains("Author.books", "is not loaded");
  }

  @Test
  void plainCallCopiesAnEntityAndLoadsNothing() {
    database.inSession(
        session -> {
          Book book = session.find(Book.class, 1L);
          Book copy = (Book) copier.decode(copier.encode(book));

          assertThat(copy).isEqualTo(book).isNotSameAs(book);
          assertThat(copy.getAuthor().getId()).isEqualTo(1);
          assertThat(Hibernate.isInitialized(book.getAuthor())).isFalse();
        });
  }
}
