package dev.mayfly.concurrency;

import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyCachingProvider;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.testing.FakeClock;
import dev.mayfly.testing.RecordingLog;
import dev.mayfly.testing.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import javax.cache.CacheManager;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * A manager on a fake clock, and the gates at which a test stops threads inside it.
 *
 * <p>The module mayfly-redis runs the same tests on its store, but for those tagged {@link #HEAP}.
 */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class Rig {
  /** Tags a test that needs the fake clock, a bound, or the heap store's own way of waiting. */
  static final String HEAP = "heap";

  static final boolean ON_REDIS = "redis".equals(System.getProperty("concurrency.store"));

  private static RedisServer server;

  /** These two have one hash code, so they share whatever the engine keeps per hash. */
  static final String KEY = "Aa";

  static final String NEIGHBOUR = "BB";

  /** Short, because the sampler sleeps in real time until the fake clock should get there. */
  static final Duration TTL = Duration.ofMillis(20);

  /** For an entry that must outlive a test, also on a server's clock. */
  static final Duration HOUR = Duration.ofHours(1);

  static final MayflyConfiguration<String, Long> PLAIN =
      MayflyConfiguration.of(String.class, Long.class);

  /** Keeps the warnings about staged faults off the console. */
  @RegisterExtension final RecordingLog log = new RecordingLog();

  final FakeClock clock = new FakeClock();
  final Backend backend = new Backend();

  /** The manager's settings, which a test may change until it opens a cache. */
  final Properties settings = clock.properties();

  private final List<Gate> gates = new ArrayList<>();
  private final AtomicInteger caches = new AtomicInteger();
  private CacheManager manager;

  @BeforeAll
  static void startServer() {
    server = ON_REDIS ? RedisServer.start() : null;
  }

  @AfterAll
  static void stopServer() {
    if (server != null) {
      server.close();
    }
  }

  @BeforeEach
  void chooseStore() {
    if (ON_REDIS) {
      settings.put("mayfly.defaults.store", "redis");
      settings.put("mayfly.redis.uri", server.uri());
      settings.put("mayfly.redis.namespace", UUID.randomUUID().toString());
    }
  }

  @AfterEach
  void tearDown() {
    gates.forEach(Gate::open);
    if (manager != null) {
      manager.close();
    }
  }

  CacheManager manager() {
    if (manager == null) {
      manager = new MayflyCachingProvider().getCacheManager(null, null, settings);
    }
    return manager;
  }

  <K, V> MayflyCache<K, V> open(MayflyConfiguration<K, V> configuration) {
    return MayflyCache.of(
        manager().createCache("cache-" + caches.incrementAndGet(), configuration));
  }

  MayflyConfiguration<String, Long> readThrough() {
    return PLAIN.withLoader(() -> backend).withReadThrough(true);
  }

  MayflyConfiguration<String, Long> writeThrough() {
    return PLAIN.withWriter(() -> backend).withWriteThrough(true);
  }

  /** Returns a shut gate, which opens when the test ends if not before. */
  Gate gate() {
    Gate gate = new Gate();
    gates.add(gate);
    return gate;
  }

  /** Starts a processor that holds the key until the gate opens, and then sets it to 7. */
  static Task hold(MayflyCache<String, Long> cache, String key, Gate gate) {
    return gate.stop(
        () ->
            cache.invoke(
                key,
                (entry, unused) -> {
                  gate.pass();
                  entry.setValue(7L);
                  return null;
                }));
  }

  /** Returns the cached value without loading one. */
  static Long peek(MayflyCache<String, Long> cache, String key) {
    return cache.containsKey(key) ? cache.get(key) : null;
  }

  /** Shows that no claim on the key has leaked: another thread can take it. */
  static <K> void assertFree(MayflyCache<K, ?> cache, K key) {
    Task.start(() -> cache.invoke(key, (entry, unused) -> null)).join();
  }
}
