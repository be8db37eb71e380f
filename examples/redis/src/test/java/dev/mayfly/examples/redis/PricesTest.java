package dev.mayfly.examples.redis;

import static dev.mayfly.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.MayflyCachingProvider;
import dev.mayfly.testing.RedisServer;
import java.net.URI;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import javax.cache.CacheManager;
import org.junit.jupiter.api.Test;

class PricesTest {
  @Test
  void changeInOneInstanceShowsInAnotherWhichKeepsItsOtherPrices() {
    Map<String, Long> database = new ConcurrentHashMap<>(Map.of("apple", 1L, "pear", 1L));
    try (RedisServer server = RedisServer.start();
        CacheManager first = instance(server);
        CacheManager second = instance(server)) {
      Prices here = new Prices(first, database);
      Prices there = new Prices(second, database);
      assertThat(there.find("apple") + there.find("pear")).isEqualTo(2);
      database.remove("pear");

      here.change("apple", 2);

      eventually("the new price", () -> there.find("apple") == 2);
      assertThat(there.find("pear")).isEqualTo(1);
    }
  }

  private static CacheManager instance(RedisServer server) {
    Properties properties = new Properties();
    properties.setProperty("mayfly.redis.uri", server.uri());
    properties.setProperty("mayfly.redis.timeout", "30s");
    return new MayflyCachingProvider()
        .getCacheManager(URI.create("classpath:broadcast.conf"), null, properties);
  }
}
