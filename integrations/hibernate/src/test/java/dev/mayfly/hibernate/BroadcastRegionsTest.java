package dev.mayfly.hibernate;

import static dev.mayfly.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.testing.RecordingLog;
import dev.mayfly.testing.RedisServer;
import java.io.IOException;
import org.hibernate.Session;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Two instances that keep their rows on the heap, and broadcast. */
@Tag("slow")
final class BroadcastRegionsTest {
  private static RedisServer server;
  private static Shop writer;
  private static Shop reader;

  @RegisterExtension final RecordingLog log = new RecordingLog();

  @BeforeAll
  static void open() {
    server = RedisServer.start();
    String database = Shop.newDatabase();
    String[] settings = {
      "defaults.broadcast=true", "redis.uri=" + server.uri(), "redis.timeout=30s", "redis.lease=1m"
    };
    writer = new Shop(database, settings);
    reader = new Shop(database, settings);
  }

  @AfterAll
  static void close() {
    if (server != null) {
      reader.close();
      writer.close();
      server.close();
    }
  }

  private static void awaitCachedPrice(Shop shop, long id, int price) {
    eventually("the price " + price, () -> shop.price(id) == price);
    shop.awaitCached(() -> assertThat(shop.price(id)).isEqualTo(price));
  }

  @Test
  void eachKindOfChangeReachesTheOtherInstanceAndNoRowReachesTheServer() throws IOException {
    long id = writer.addBook();
    awaitCachedPrice(reader, id, 1);
    reader.awaitCached(() -> reader.tags(id));
    reader.awaitCached(() -> reader.queryPrice(id));
    reader.awaitCached(() -> reader.byIsbn("isbn-" + id));

    writer.setPrice(id, 2);
    awaitCachedPrice(reader, id, 2);
    assertThat(reader.queryPrice(id)).isEqualTo(2);

    writer.change(id, book -> book.tags.add("sale"));
    eventually("the new tag", () -> reader.tags(id).contains("sale"));

    writer.setPriceInBulk(id, 3);
    awaitCachedPrice(reader, id, 3);
    awaitCachedPrice(writer, id, 3);
    assertThat(Admin.send(server, "KEYS *:entry:*")).contains("timestamps").doesNotContain("Book:");

    writer.delete(id);
    eventually("no book", () -> reader.find(id) == null && reader.byIsbn("isbn-" + id) == null);
    assertThat(log.messages()).isEmpty();
  }

  @Test
  void transactionOlderThanAnotherInstancesCommitCachesNothing() {
    long id = writer.addUncachedBook();
    awaitCachedPrice(reader, id, 1);
    try (Session older = reader.snapshot()) {
      writer.setPrice(id, 2);
      eventually("the message", () -> !reader.sessions.getCache().containsEntity(Book.class, id));

      assertThat(older.find(Book.class, id).price).isEqualTo(1);
      older.getTransaction().commit();
    }

    assertThat(reader.price(id)).isEqualTo(2);
  }
}
