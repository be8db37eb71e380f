package dev.mayfly.hibernate;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.hibernate.Session;
import org.junit.jupiter.api.Test;

/** A transaction's snapshot holds old rows for as long as a test likes, so no race needs luck. */
final class StaleReadTest extends OnEachStore {
  @Test
  void olderTransactionDoesNotCacheAnUpdatedRow() {
    long id = shop.addUncachedBook();

    readAfter(() -> shop.setPrice(id, 2), old -> assertThat(price(old, id)).isEqualTo(1));

    assertThat(shop.price(id)).isEqualTo(2);
  }

  @Test
  void olderTransactionDoesNotCacheADeletedRow() {
    long id = shop.addBook();

    readAfter(() -> shop.delete(id), old -> assertThat(Shop.byIsbn(old, "isbn-" + id)).isNotNull());

    assertThat(shop.find(id)).isNull();
    assertThat(shop.byIsbn("isbn-" + id)).isNull();
  }

  @Test
  void olderTransactionDoesNotCacheARowUpdatedInBulk() {
    long id = shop.addBook();

    readAfter(() -> shop.setPriceInBulk(id, 2), old -> assertThat(price(old, id)).isEqualTo(1));

    assertThat(shop.price(id)).isEqualTo(2);
  }

  @Test
  void olderTransactionDoesNotCacheAnEvictedRow() {
    long id = shop.addBook();

    readAfter(
        () -> {
          shop.sql("update Book set price = 2 where id = " + id);
          shop.sessions.getCache().evict(Book.class, id);
        },
        old -> assertThat(price(old, id)).isEqualTo(1));

    assertThat(shop.price(id)).isEqualTo(2);
  }

  @Test
  void olderTransactionDoesNotCacheAChangedCollection() {
    long id = shop.addBook();

    readAfter(
        () -> shop.change(id, book -> book.tags.add("sale")),
        old -> assertThat(old.find(Book.class, id).tags).containsOnly("new"));

    assertThat(shop.tags(id)).containsOnly("new", "sale");
  }

  @Test
  void olderTransactionDoesNotCacheAChangedNaturalId() {
    long id = shop.addBook();

    readAfter(
        () -> shop.change(id, book -> book.isbn = "new-" + id),
        old -> assertThat(Shop.byIsbn(old, "isbn-" + id)).isNotNull());

    assertThat(shop.byIsbn("isbn-" + id)).isNull();
    assertThat(shop.byIsbn("new-" + id).id).isEqualTo(id);
  }

  @Test
  void olderTransactionsQueryResultIsNotServed() {
    long id = shop.addBook();

    readAfter(() -> shop.setPrice(id, 2), old -> assertThat(Shop.queryPrice(old, id)).isEqualTo(1));

    assertThat(shop.queryPrice(id)).isEqualTo(2);
  }

  @Test
  void bulkUpdateUndoesAFillOfAnAbsentKeyThatWasAlreadyDecided() {
    assertBulkUpdateUndoesTheFill(shop.addUncachedBook(), interruptions.afterLoad);
  }

  @Test
  void bulkUpdateUndoesAFillOverATombstoneThatWasAlreadyDecided() {
    long id = shop.addBook();
    shop.sessions.getCache().evict(Book.class, id);

    assertBulkUpdateUndoesTheFill(id, interruptions.afterProcessor);
  }

  private static void assertBulkUpdateUndoesTheFill(long id, AtomicReference<Runnable> pause) {
    CompletableFuture<Void> decided = new CompletableFuture<>();
    CompletableFuture<Void> update = decided.thenRunAsync(() -> shop.setPriceInBulk(id, 2));
    pause.set(
        () -> {
          decided.complete(null);
          // A store may make the update wait for the fill, which is as good.
          update.copy().completeOnTimeout(null, 1, TimeUnit.SECONDS).join();
        });

    assertThat(shop.price(id)).isEqualTo(1);
    assertThat(decided).isDone();
    update.join();

    assertThat(shop.price(id)).isEqualTo(2);
  }

  @Test
  void lostEntryDoesNotLetAnOlderTransactionCache() {
    long id = shop.addBook();

    readAfter(
        () -> {
          shop.setPrice(id, 2);
          shop.manager.getCache("books").clear();
        },
        old -> assertThat(price(old, id)).isEqualTo(1));

    assertThat(shop.price(id)).isEqualTo(2);
  }

  @Test
  void lostTimestampDoesNotReviveAQueryResult() {
    long id = shop.addBook();
    shop.queryPrice(id);
    shop.setPrice(id, 2);

    shop.manager.getCache("default-update-timestamps-region").clear();

    assertThat(shop.queryPrice(id)).isEqualTo(2);
  }

  @Test
  void nothingIsCachedWhileItIsBeingChanged() {
    long id = shop.addBook();
    shop.queryPrice(id);
    Runnable reads = () -> assertThat(shop.price(id) + shop.queryPrice(id)).isEqualTo(2);

    shop.sessions.inTransaction(
        writer -> {
          writer.find(Book.class, id).price = 2;
          writer.flush();
          assertThat(shop.statementsFor(reads)).isEqualTo(2);
          assertThat(shop.statementsFor(reads)).isEqualTo(2);
        });

    assertThat(shop.price(id) + shop.queryPrice(id)).isEqualTo(4);
  }

  @Test
  void oneWritersCommitLeavesAnothersLockOnTheTable() {
    long first = shop.addBook();
    long second = shop.addBook();

    shop.sessions.inTransaction(
        writer -> {
          writer.find(Book.class, first).price = 2;
          writer.flush();
          shop.setPrice(second, 2);
          shop.queryPrice(first);
          assertThat(shop.statementsFor(() -> shop.queryPrice(first))).isEqualTo(1);
        });
  }

  @Test
  void transactionSeesItsOwnChangesAndRollbackLeavesNoneEvenIfItsLocksAreLost() {
    long id = shop.addBook();
    try (Session writer = shop.snapshot()) {
      writer.find(Book.class, id).price = 2;
      writer.flush();
      writer.clear();
      shop.manager.getCache("books").clear();

      assertThat(price(writer, id) + Shop.queryPrice(writer, id)).isEqualTo(4);
      assertThat(shop.price(id) + shop.queryPrice(id)).isEqualTo(2);
      writer.clear();
      assertThat(price(writer, id) + Shop.queryPrice(writer, id)).isEqualTo(4);
      writer.getTransaction().rollback();
    }

    assertThat(shop.price(id) + shop.queryPrice(id)).isEqualTo(2);
  }

  @Test
  void transactionSeesItsOwnBulkUpdateAndNobodyElseDoes() {
    long id = shop.addBook();
    try (Session writer = shop.snapshot()) {
      Shop.setPriceInBulk(writer, id, 2);

      assertThat(price(writer, id)).isEqualTo(2);
      assertThat(shop.price(id)).isEqualTo(1);
      writer.getTransaction().rollback();
    }

    assertThat(shop.price(id)).isEqualTo(1);
  }

  private static void readAfter(Runnable change, Consumer<Session> read) {
    try (Session old = shop.snapshot()) {
      change.run();
      read.accept(old);
      old.getTransaction().commit();
    }
  }

  private static int price(Session session, long id) {
    return session.find(Book.class, id).price;
  }
}
