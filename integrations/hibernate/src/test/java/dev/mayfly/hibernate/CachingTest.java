package dev.mayfly.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.MayflyCache;
import dev.mayfly.hibernate.Entities.Country;
import dev.mayfly.hibernate.Entities.Review;
import dev.mayfly.hibernate.Entities.Stock;
import java.time.OffsetDateTime;
import java.util.function.Supplier;
import javax.cache.Cache;
import org.hibernate.CacheMode;
import org.hibernate.Session;
import org.hibernate.Version;
import org.junit.jupiter.api.Test;

/** What comes from the cache, by counting SQL statements. */
final class CachingTest extends OnEachStore {
  @Test
  void runsOnTheHibernateThatTheBuildNames() {
    assertThat(Version.getVersionString())
        .startsWith(System.getProperty("expected.hibernate", "7."));
  }

  @Test
  void insertedEntityAndItsNaturalIdAreCached() {
    long id = shop.addBook();

    assertThat(shop.statementsFor(() -> assertThat(shop.byIsbn("isbn-" + id).id).isEqualTo(id)))
        .isZero();
  }

  @Test
  void entityCollectionAndQueryAreLoadedOnce() {
    long id = shop.addUncachedBook();
    Runnable reads =
        () -> {
          assertThat(shop.tags(id)).containsExactly("new");
          assertThat(shop.queryPrice(id)).isEqualTo(1);
        };

    assertThat(shop.statementsFor(reads)).isEqualTo(3);
    assertThat(shop.statementsFor(reads)).isZero();
  }

  @Test
  void nativeQueryWithZonedTimeAndUuidColumnsIsLoadedOnce() {
    String sql =
        "select price, isbn, timestamp with time zone '2027-01-01 10:00:00+02:00' as listed,"
            + " cast('00000000-0000-0000-0000-000000000001' as uuid) as code from Book where id = "
            + shop.addBook();
    Supplier<Object[]> query =
        () ->
            shop.sessions.fromTransaction(
                session ->
                    session
                        .createNativeQuery(sql, Object[].class)
                        .addSynchronizedEntityClass(Book.class)
                        .setCacheable(true)
                        .getSingleResult());
    Object[] loaded = query.get();

    assertThat(loaded).hasAtLeastOneElementOfType(OffsetDateTime.class);
    assertThat(shop.statementsFor(() -> assertThat(query.get()).isEqualTo(loaded))).isZero();
  }

  @Test
  void updatedEntityIsCachedWithItsNewState() {
    long id = shop.addBook();

    shop.setPrice(id, 2);

    assertThat(shop.statementsFor(() -> assertThat(shop.price(id)).isEqualTo(2))).isZero();
  }

  @Test
  void changedCollectionAndQueryAreLoadedOnceMore() {
    long id = shop.addBook();
    shop.tags(id);
    shop.queryPrice(id);
    shop.change(id, book -> book.tags.add("sale"));
    shop.setPrice(id, 2);
    Runnable reads =
        () -> {
          assertThat(shop.tags(id)).containsOnly("new", "sale");
          assertThat(shop.queryPrice(id)).isEqualTo(2);
        };

    assertThat(shop.statementsFor(reads)).isEqualTo(2);
    assertThat(shop.statementsFor(reads)).isZero();
  }

  @Test
  void evictedEntityIsLoadedOnceMore() {
    long id = shop.addBook();

    shop.sessions.getCache().evict(Book.class, id);

    assertThat(shop.sessions.getCache().contains(Book.class, id)).isFalse();
    assertThat(shop.statementsFor(() -> shop.find(id))).isEqualTo(1);
    assertThat(shop.sessions.getCache().contains(Book.class, id)).isTrue();
  }

  @Test
  void bulkUpdateAndEvictionOfAllRegionsEachCostOneLoad() {
    long id = shop.addBook();
    Runnable twice = () -> assertThat(shop.price(id) + shop.price(id)).isEqualTo(4);

    shop.setPriceInBulk(id, 2);
    assertThat(shop.statementsFor(twice)).isEqualTo(1);

    shop.sessions.getCache().evictAllRegions();
    assertThat(shop.statementsFor(twice)).isEqualTo(1);
  }

  @Test
  void rowFlushedManyTimesHoldsOneLockAndIsCachedAfterwards() {
    long id = shop.addBook();
    shop.sessions.inTransaction(
        session -> {
          for (int price = 2; price <= 5; price++) {
            session.find(Book.class, id).price = price;
            session.flush();
            Shop.setPriceInBulk(session, id, price);
          }
          for (Cache.Entry<?, ?> entry :
              shop.manager.getCache("default-update-timestamps-region")) {
            assertThat(((Tombstone) entry.getValue()).locks()).hasSizeLessThan(2);
          }
        });

    assertThat(shop.price(id) + shop.queryPrice(id)).isEqualTo(10);
    assertThat(shop.statementsFor(() -> shop.price(id))).isZero();
    assertThat(shop.statementsFor(() -> shop.queryPrice(id))).isZero();
  }

  @Test
  void tombstoneExpiresButTheRowThatReplacesItDoesNot() {
    MayflyCache<Object, Object> reviews = MayflyCache.of(shop.manager.getCache("reviews"));
    reviews.clear();
    long id = addReview();
    shop.sessions.getCache().evict(Review.class, id);
    Object key = reviews.iterator().next().getKey();
    assertThat(reviews.ttl(key)).isPositive();

    shop.sessions.inTransaction(session -> session.find(Review.class, id));

    assertThat(reviews.ttl(key)).isEqualTo(MayflyCache.NO_DEADLINE);
  }

  @Test
  void refreshAndRefreshModeReplaceARowChangedBehindHibernatesBack() {
    long id = shop.addBook();

    shop.sql("update Book set price = 2 where id = " + id);
    shop.sessions.inTransaction(session -> session.refresh(session.find(Book.class, id)));
    assertThat(shop.price(id)).isEqualTo(2);

    shop.sql("update Book set price = 3 where id = " + id);
    shop.sessions.inTransaction(
        session -> {
          session.setCacheMode(CacheMode.REFRESH);
          session.createSelectionQuery("from Book where id = " + id, Book.class).list();
        });
    assertThat(shop.price(id)).isEqualTo(3);
  }

  @Test
  void newerVersionThatAQueryLoadsReplacesTheCachedOne() {
    Stock stock = new Stock();
    stock.id = Shop.newId();
    shop.sessions.inTransaction(session -> session.persist(stock));
    shop.sql("update Stock set copies = 2, version = version + 1");

    shop.sessions.inTransaction(
        session -> session.createSelectionQuery("from Stock", Stock.class).list());

    assertThat(
            shop.statementsFor(() -> assertThat(find(Stock.class, stock.id).copies).isEqualTo(2)))
        .isZero();
  }

  @Test
  void readOnlyEntityIsCachedAndRefusesUpdates() {
    Country country = new Country();
    country.id = Shop.newId();
    shop.sessions.inTransaction(session -> session.persist(country));
    assertThat(shop.statementsFor(() -> find(Country.class, country.id))).isZero();

    assertThatThrownBy(
            () -> shop.sessions.inTransaction(s -> s.find(Country.class, country.id).name = "Chad"))
        .hasMessageContaining("'countries'", "READ_ONLY");
    assertThat(find(Country.class, country.id).name).isEqualTo("Peru");
  }

  @Test
  void nonstrictEntityIsNotOverwrittenByAnOlderTransactionEither() {
    long id = addReview();
    try (Session old = shop.snapshot()) {
      shop.sessions.inTransaction(session -> session.find(Review.class, id).stars = 2);
      assertThat(old.find(Review.class, id).stars).isEqualTo(1);
      old.getTransaction().commit();
    }

    assertThat(find(Review.class, id).stars).isEqualTo(2);
    assertThat(shop.statementsFor(() -> find(Review.class, id))).isZero();
  }

  @Test
  void entriesOfAnotherFactoryAreReplaced() {
    long id = shop.addBook();
    Cache<Object, Object> books = shop.manager.getCache("books");
    books.forEach(entry -> books.put(entry.getKey(), "foreign"));
    Cache<Object, Object> timestamps = shop.manager.getCache("default-update-timestamps-region");
    timestamps.put("Book", 1L);

    shop.awaitCached(() -> assertThat(shop.price(id) + shop.queryPrice(id)).isEqualTo(2));
  }

  private static long addReview() {
    Review review = new Review();
    review.id = Shop.newId();
    shop.sessions.inTransaction(session -> session.persist(review));
    return review.id;
  }

  private static <T> T find(Class<T> type, long id) {
    return shop.sessions.fromTransaction(session -> session.find(type, id));
  }
}
