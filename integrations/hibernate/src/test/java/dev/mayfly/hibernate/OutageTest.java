package dev.mayfly.hibernate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.testing.RecordingLog;
import dev.mayfly.testing.RedisServer;
import java.io.IOException;
import org.hibernate.Session;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The server always comes back with the rows that it had, which by then are stale. */
@Tag("slow")
final class OutageTest {
  @RegisterExtension final RecordingLog log = new RecordingLog();

  private final String database = Shop.newDatabase() + ";DB_CLOSE_DELAY=-1";
  private RedisServer server;
  private Shop shop;
  private long id;

  @BeforeEach
  void cacheABook() throws IOException {
    server = RedisServer.start();
    shop = newInstance();
    id = shop.addBook();
    shop.awaitCached(() -> assertBook(shop, 1));
    Admin.send(server, "SAVE");
  }

  @AfterEach
  void close() {
    if (server != null) {
      shop.close();
      server.close();
    }
  }

  @Test
  void workGoesOnWithoutTheServerAndNoInstanceFindsItsOldRowsAfterwards() {
    try (Shop idle = newInstance()) {
      server.kill();
      shop.change(id, book -> book.tags.add("sale"));
      shop.setPrice(id, 2);
      shop.setPriceInBulk(id, 3);
      shop.sessions.getCache().evictAllRegions();
      assertThat(shop.statementsFor(() -> assertBook(shop, 3))).isPositive();

      server.restart();

      shop.awaitCached(() -> assertBook(shop, 3));
      idle.awaitCached(() -> assertBook(idle, 3));
      assertThat(idle.tags(id)).containsOnly("new", "sale");
      assertThat(log.messages()).anyMatch(message -> message.contains("uses the database"));
    }
  }

  @Test
  void instanceThatOnlyReadCleansUpAfterAWriterThatIsGone() {
    server.kill();
    try (Shop writer = newInstance()) {
      writer.setPrice(id, 2);
    }
    assertBook(shop, 2);

    server.restart();

    shop.awaitCached(() -> assertBook(shop, 2));
    assertThat(log.messages()).anyMatch(message -> message.contains("evictAllRegions"));
  }

  @Test
  void transactionsThatSpanAStallLeaveNothingStale() {
    long other = shop.addBook();
    try (Session reader = shop.snapshot();
        Session writer = shop.snapshot()) {
      server.signal("STOP");
      shop.setPrice(other, 2);
      writer.find(Book.class, id).price = 2;
      writer.flush();
      server.signal("CONT");
      shop.awaitCached(() -> assertThat(shop.price(id)).isEqualTo(1));

      writer.getTransaction().commit();
      assertThat(reader.find(Book.class, other).price).isEqualTo(1);
      assertThat(Shop.queryPrice(reader, other)).isEqualTo(1);
      reader.getTransaction().commit();
    }

    shop.awaitCached(() -> assertBook(shop, 2));
    shop.awaitCached(() -> assertThat(shop.price(other) + shop.queryPrice(other)).isEqualTo(4));
  }

  @Test
  void fullServerThatRefusesLocksKeepsNoOldRow() throws IOException {
    Admin.send(server, "CONFIG SET maxmemory 1");

    shop.setPrice(id, 2);
    assertBook(shop, 2);

    Admin.send(server, "CONFIG SET maxmemory 0");
    shop.awaitCached(() -> assertBook(shop, 2));
  }

  private Shop newInstance() {
    return new Shop(
        database, "defaults.store=redis", "redis.uri=" + server.uri(), "redis.timeout=500ms");
  }

  private void assertBook(Shop instance, int price) {
    assertThat(instance.price(id)).isEqualTo(price);
    assertThat(instance.queryPrice(id)).isEqualTo(price);
    assertThat(instance.tags(id)).contains("new");
  }
}
