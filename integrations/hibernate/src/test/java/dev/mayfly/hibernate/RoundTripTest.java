package dev.mayfly.hibernate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.hibernate.Entities.Stock;
import dev.mayfly.testing.RedisServer;
import java.io.IOException;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

final class RoundTripTest {
  @Test
  void sessionThatFindsACachedEntityCostsOneRoundTrip() throws IOException {
    try (RedisServer server = RedisServer.start();
        Shop shop =
            new Shop(Shop.newDatabase(), "defaults.store=redis", "redis.uri=" + server.uri())) {
      // Not a Book: Hibernate also looks up the natural id of each entity that it finds.
      Stock stock = new Stock();
      shop.sessions.inTransaction(session -> session.persist(stock));
      Runnable find = () -> shop.sessions.inTransaction(session -> session.find(Stock.class, 0L));
      long before = socketReads(server);

      for (int i = 0; i < 200; i++) {
        assertThat(shop.statementsFor(find)).isZero();
      }

      assertThat(socketReads(server) - before).isBetween(200L, 250L);
    }
  }

  private static long socketReads(RedisServer server) throws IOException {
    return Pattern.compile("total_reads_processed:(\\d+)")
        .matcher(Admin.send(server, "INFO stats"))
        .results()
        .mapToLong(match -> Long.parseLong(match.group(1)))
        .sum();
  }
}
