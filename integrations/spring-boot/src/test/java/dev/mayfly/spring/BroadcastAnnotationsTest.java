package dev.mayfly.spring;

import static dev.mayfly.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.testing.RedisServer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;

final class BroadcastAnnotationsTest {
  static class Prices {
    private static final Map<String, Integer> DATABASE = new ConcurrentHashMap<>();

    @Cacheable("prices")
    public int find(String shop, String product) {
      return DATABASE.getOrDefault(product, 0);
    }

    @CachePut("prices")
    public int reload(String shop, String product) {
      return DATABASE.getOrDefault(product, 0);
    }

    @CacheEvict("prices")
    public void evict(String shop, String product) {}
  }

  @Test
  void putsAndEvictionsReachAnotherApplicationAndMissesDoNot() {
    try (RedisServer server = RedisServer.start()) {
      Map<String, Object> settings =
          Map.of(
              "mayfly.redis.uri", server.uri(),
              "mayfly.redis.timeout", "30s",
              "mayfly.defaults.broadcast", "true");
      try (var first = Contexts.start(settings, Prices.class);
          var second = Contexts.start(settings, Prices.class)) {
        Prices here = first.getBean(Prices.class);
        Prices there = second.getBean(Prices.class);
        Prices.DATABASE.clear();
        there.find("a", "apple");
        there.find("a", "pear");
        there.find("a", "plum");
        Prices.DATABASE.putAll(Map.of("apple", 1, "pear", 1, "plum", 1));

        here.find("a", "apple");
        here.reload("a", "pear");
        eventually("the put", () -> there.find("a", "pear") == 1);
        here.evict("a", "plum");
        eventually("the eviction", () -> there.find("a", "plum") == 1);

        assertThat(there.find("a", "apple")).isZero();
      }
    }
  }
}
