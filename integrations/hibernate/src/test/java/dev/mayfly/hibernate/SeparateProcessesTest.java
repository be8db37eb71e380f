package dev.mayfly.hibernate;

import static dev.mayfly.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.testing.RedisServer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;
import java.util.function.LongSupplier;
import javax.cache.CacheManager;
import org.hibernate.Session;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Two processes on one database and one Redis, with clocks ten minutes apart. Each race changes a
 * price from 1 to 2, and runs on hibernate-jcache too, to show that it does leave the old one.
 */
@Tag("slow")
final class SeparateProcessesTest {
  private static final int ROUNDS = Integer.getInteger("mayfly.hibernate.rounds", 60);

  private static final Map<String, Shop> shops = new HashMap<>();
  private static final Interruptions interruptions = new Interruptions();
  private static RedisServer redis;
  private static OtherInstance other;

  @BeforeAll
  static void start() {
    redis = RedisServer.start();
    other = new OtherInstance(redis);
    for (String factory : Set.of("jcache", "mayfly")) {
      long otherClock = other.ask(factory, "clock", 0);
      assertThat(Duration.ofMillis(System.currentTimeMillis() - otherClock).toMinutes())
          .isBetween(9L, 10L);
      CacheManager manager = Shop.manager(OtherInstance.settings(redis.uri(), factory));
      shops.put(factory, new Shop(other.database(factory), interruptions.on(manager), factory));
    }
  }

  @AfterAll
  static void stop() throws InterruptedException {
    shops.values().forEach(Shop::close);
    if (other != null) {
      other.close();
    }
    if (redis != null) {
      redis.close();
    }
  }

  /** This race needs no difference between the clocks. */
  @ParameterizedTest
  @CsvSource({"jcache, 1", "mayfly, 2"})
  void updateElsewhereJustBeforeALoadedRowIsWritten(String factory, int priceAfterwards) {
    Shop shop = shops.get(factory);
    long id = shop.addUncachedBook();
    interruptions.beforeCall.set(() -> other.ask(factory, "update", id, 2));

    assertThat(shop.price(id)).isEqualTo(1);

    assertThat(shop.price(id)).isEqualTo(priceAfterwards);
  }

  @ParameterizedTest
  @CsvSource({"jcache, 1", "mayfly, 2"})
  void updateByAnInstanceWhoseClockIsBehindAndACachedQuery(String factory, int priceAfterwards) {
    Shop shop = shops.get(factory);
    long id = shop.addUncachedBook();
    shop.awaitCached(() -> shop.queryPrice(id));

    other.ask(factory, "update", id, 2);

    assertThat(shop.queryPrice(id)).isEqualTo(priceAfterwards);
  }

  @ParameterizedTest
  @CsvSource({"jcache, delete, 1", "mayfly, delete, 0", "jcache, bulk, 1", "mayfly, bulk, 2"})
  void changeElsewhereAndAnOlderTransaction(String factory, String change, int priceAfterwards) {
    Shop shop = shops.get(factory);
    long id = shop.addUncachedBook();

    try (Session old = shop.snapshot()) {
      other.ask(factory, change, id, 2);
      assertThat(old.find(Book.class, id).price).isEqualTo(1);
      old.getTransaction().commit();
    }

    Book book = shop.find(id);
    assertThat(book == null ? 0 : book.price).isEqualTo(priceAfterwards);
  }

  @Test
  void eachInstanceHitsWhatTheOtherCachedWithoutWaitingForItsClock() {
    Shop shop = shops.get("mayfly");
    long id = shop.addBook();
    shop.queryPrice(id);
    eventually("a hit there", () -> other.ask("mayfly", "statements", id) == 0);

    other.ask("mayfly", "update", id, 2);

    shop.awaitCached(() -> assertThat(shop.price(id) + shop.queryPrice(id)).isEqualTo(4));
  }

  @Test
  void everyCommitIsSeenHereWhileReadersRaceIt() {
    Shop shop = shops.get("mayfly");
    long id = shop.addBook();

    race(
        price -> other.ask("mayfly", price % 3 == 0 ? "bulk" : "update", id, price),
        () -> Math.min(shop.price(id), shop.queryPrice(id)));
  }

  @Test
  void everyCommitIsSeenThereWhileReadersRaceIt() {
    Shop shop = shops.get("mayfly");
    long id = shop.addBook();

    race(
        price -> {
          if (price % 3 == 0) {
            shop.setPriceInBulk(id, price);
          } else {
            shop.setPrice(id, price);
          }
        },
        () -> Math.min(other.ask("mayfly", "price", id), other.ask("mayfly", "query", id)));
  }

  private static void race(IntConsumer write, LongSupplier read) {
    var done = new AtomicBoolean();
    var reader =
        CompletableFuture.runAsync(
            () -> {
              while (!done.get()) {
                assertThat(read.getAsLong()).isPositive();
              }
            });
    try {
      for (int price = 2; price < ROUNDS; price++) {
        write.accept(price);
        assertThat(read.getAsLong()).isEqualTo(price);
      }
    } finally {
      done.set(true);
      reader.join();
    }
  }
}
