package dev.mayfly.compatibility;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.math.BigDecimal;
import java.util.List;
import java.util.function.Consumer;
import javax.cache.CacheManager;
import org.hibernate.Session;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

final class HibernateTest {
  @RegisterExtension static final RunningLibrary library = new RunningLibrary();

  private final Database database = library.bean(Database.class);

  @BeforeEach
  void addAnAuthorWithTwoBooks() {
    List<Book> books = List.of(new Book(1, "A", Genre.FICTION), new Book(2, "B", Genre.SCIENCE));
    database.statementsOf(session -> session.persist(new Author(1, books)));
    database.clearCaches();
  }

  @AfterEach
  void removeThem() {
    database.statementsOf(session -> session.remove(session.find(Author.class, 1L)));
  }

  @Test
  void springAndHibernateShareOneManager() {
    CacheManager manager = library.bean(CacheManager.class);

    assertThat(database.cacheManager()).isSameAs(manager);
    assertThat(manager.getCacheNames()).contains("titles", Book.class.getName());
  }

  @Test
  void entityIsSelectedOnce() {
    assertThat(statementsOfTwoRuns(priceIs("10"))).containsExactly(1L, 0L);
  }

  @Test
  void committedUpdateIsServedFromTheCache() {
    database.statementsOf(session -> session.find(Book.class, 1L).reprice(BigDecimal.ONE));

    assertThat(database.statementsOf(priceIs("1"))).isZero();
  }

  @Test
  void rolledBackUpdateIsNeverServed() {
    assertThatIllegalStateException()
        .isThrownBy(
            () ->
                database.statementsOf(
                    session -> {
                      session.find(Book.class, 1L).reprice(BigDecimal.ONE);
                      session.flush();
                      throw new IllegalStateException();
                    }));

    assertThat(database.statementsOf(priceIs("10"))).isOne();
  }

  @Test
  void bulkUpdateEmptiesTheEntityCache() {
    database.statementsOf(priceIs("10"));

    database.statementsOf(s -> s.createMutationQuery("update Book set price = 5").executeUpdate());

    assertThat(database.statementsOf(priceIs("5"))).isOne();
  }

  @Test
  void ownerAndCollectionAreSelectedOnce() {
    assertThat(statementsOfTwoRuns(authorHas("A", "B"))).containsExactly(2L, 0L);
  }

  @Test
  void changedCollectionIsSelectedAgain() {
    database.statementsOf(
        session -> session.find(Author.class, 1L).books().add(new Book(3, "C", Genre.FICTION)));

    assertThat(database.statementsOf(authorHas("A", "B", "C"))).isOne();
  }

  @Test
  @SuppressWarnings({"deprecation", "removal"}) // Its successor is not in Hibernate 6.
  void naturalIdIsResolvedOnce() {
    Consumer<Session> lookUp =
        session ->
            assertThat(session.bySimpleNaturalId(Book.class).load("B").genre())
                .isEqualTo(Genre.SCIENCE);

    assertThat(statementsOfTwoRuns(lookUp)).containsExactly(1L, 0L);
  }

  @Test
  void queryRunsOnceForEachParameter() {
    assertThat(statementsOfTwoRuns(queryFinds(Genre.FICTION, "A"))).containsExactly(1L, 0L);
    assertThat(statementsOfTwoRuns(queryFinds(Genre.SCIENCE, "B"))).containsExactly(1L, 0L);
  }

  @Test
  void queryRunsAgainAfterItsTableChanges() {
    database.statementsOf(queryFinds(Genre.FICTION, "A"));

    database.statementsOf(
        session -> session.find(Author.class, 1L).books().add(new Book(3, "C", Genre.FICTION)));

    assertThat(database.statementsOf(queryFinds(Genre.FICTION, "A", "C"))).isOne();
  }

  private List<Long> statementsOfTwoRuns(Consumer<Session> work) {
    return List.of(database.statementsOf(work), database.statementsOf(work));
  }

  private static Consumer<Session> priceIs(String price) {
    return session -> assertThat(session.find(Book.class, 1L).price()).isEqualByComparingTo(price);
  }

  private static Consumer<Session> authorHas(String... isbns) {
    return session ->
        assertThat(session.find(Author.class, 1L).books())
            .map(Book::isbn)
            .containsExactlyInAnyOrder(isbns);
  }

  static Consumer<Session> queryFinds(Genre genre, String... isbns) {
    return session ->
        assertThat(
                session
                    .createSelectionQuery("from Book where genre = :genre", Book.class)
                    .setParameter("genre", genre)
                    .setCacheable(true)
                    .getResultList())
            .map(Book::isbn)
            .containsExactlyInAnyOrder(isbns);
  }
}
