package dev.mayfly.redis;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.testing.RedisServer;
import dev.mayfly.testing.TestCaches;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import javax.cache.CacheManager;
import javax.cache.configuration.Configuration;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import redis.clients.jedis.Jedis;

/**
 * Opens instances of one application: managers that share a namespace and nothing else. Keep it in
 * a field marked {@code @RegisterExtension}, which gives each test a namespace of its own.
 */
final class Instances implements AfterEachCallback {
  static final MayflyConfiguration<String, Long> COUNTS =
      MayflyConfiguration.of(String.class, Long.class);
  static final MayflyConfiguration<Object, Object> UNTYPED =
      MayflyConfiguration.of(Object.class, Object.class);

  final String namespace = UUID.randomUUID().toString();
  final TestCaches caches = new TestCaches();

  /** Opens a manager. Each setting has the form {@code redis.lease=1s}. */
  CacheManager manager(String uri, String... settings) {
    Map<String, String> all = new HashMap<>();
    all.put("mayfly.redis.uri", uri);
    all.put("mayfly.redis.namespace", namespace);
    all.put("mayfly.redis.timeout", "30s");
    all.put("mayfly.defaults.store", "redis");
    for (String setting : settings) {
      String[] pair = setting.split("=", 2);
      all.put("mayfly." + pair[0], pair[1]);
    }
    return caches.manager(all);
  }

  /** Creates the cache "orders" in a new manager. */
  <K, V> MayflyCache<K, V> cache(
      String uri, Configuration<K, V> configuration, String... settings) {
    return MayflyCache.of(manager(uri, settings).createCache("orders", configuration));
  }

  /** Returns the entries from "0" = 0 upwards. */
  static Map<String, Long> numbered(int count) {
    return LongStream.range(0, count).boxed().collect(Collectors.toMap(String::valueOf, n -> n));
  }

  /** Adds one so many times, and returns the last sum. */
  static long increment(MayflyCache<String, Long> cache, String key, int times) {
    long sum = 0;
    for (int i = 0; i < times; i++) {
      sum = cache.increment(key, 1, Lifetime.FOREVER);
    }
    return sum;
  }

  /** Connects to a server as an operator would. */
  static Jedis connect(RedisServer server) {
    return new Jedis(RedisServer.HOST, server.port(), 60_000);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    caches.afterEach(context);
  }
}
