package dev.mayfly.redis;

import static dev.mayfly.redis.Instances.COUNTS;
import static dev.mayfly.redis.Waiting.eventually;
import static dev.mayfly.redis.Waiting.holdKey;
import static dev.mayfly.redis.Waiting.inBackground;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.testing.RecordingListener;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import javax.cache.CacheManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Two managers stand for two instances here. ProcessesTest has real ones. */
final class SharingTest {
  @RegisterExtension static final SharedServer server = new SharedServer();
  @RegisterExtension final Instances instances = new Instances();

  private MayflyCache<String, Long> open(String... settings) {
    return instances.cache(server.uri(), COUNTS, settings);
  }

  @Test
  void closingLeavesTheEntriesAndDestroyingLeavesNothing() {
    var first = open();
    first.registerCacheEntryListener(new RecordingListener<String, Long>().synchronous());
    first.set("k", 1L, Lifetime.of(Duration.ofHours(1)));
    first.getCacheManager().close();

    assertThat(open().get("k")).isEqualTo(1);
    instances.manager(server.uri()).destroyCache("orders");
    assertThat(server.admin().keys("*")).isEmpty();
  }

  @Test
  void heapAndRedisCachesMixInOneManager() {
    CacheManager manager = instances.manager(server.uri(), "caches.local.store=heap");
    manager.createCache("local", COUNTS).put("k", 1L);
    manager.createCache("references", COUNTS.withStoreByValue(false)).put("k", 1L);
    manager.createCache("shared", COUNTS).put("k", 1L);

    assertThat(server.admin().keys("*")).singleElement().asString().contains("{shared:");
  }

  @Test
  void closingEndsEveryThreadAndConnection() {
    var cache = instances.cache(server.uri(), COUNTS.withNearCacheMaxEntries(10));
    cache.registerCacheEntryListener(new RecordingListener<String, Long>().synchronous());
    cache.put("k", 1L);
    eventually(() -> assertThat(server.admin().clientList()).contains("flags=tB"));

    cache.getCacheManager().close();

    eventually(
        () -> {
          assertThat(server.admin().clientList()).hasLineCount(1);
          assertThat(Thread.getAllStackTraces().keySet())
              .noneMatch(thread -> thread.getName().startsWith("mayfly-redis"));
        });
  }

  @Test
  void heldKeyDelaysItsWritersAndNobodyElse() {
    var other = open("claim-timeout=100ms");
    other.put("k", 1L);
    Runnable finish = holdKey(open(), "k", 2L);

    assertThat(other.get("k")).isEqualTo(1);
    other.put("another", 1L);
    assertThatThrownBy(() -> other.put("k", 3L)).hasMessageContaining("another instance holds");
    assertThatThrownBy(() -> other.remove("k")).hasMessageContaining("claim-timeout");
    assertThatThrownBy(() -> other.expire("k", Duration.ZERO))
        .hasMessageContaining("claim-timeout");
    finish.run();
    assertThat(other.get("k")).isEqualTo(2);
  }

  @Test
  void writeThatMeetsAHolderLandsAfterIt() {
    var other = open();
    Runnable finish = holdKey(open(), "k", 1L);
    server.admin().configResetStat();

    var replaced = inBackground(() -> other.getAndPut("k", 2L));
    eventually(() -> assertThat(server.admin().info("commandstats")).contains("cmdstat_hmget"));
    finish.run();

    assertThat(replaced.join()).isEqualTo(1);
    assertThat(other.get("k")).isEqualTo(2);
  }

  @Test
  void leaseIsRenewedWhileItsHolderWorks() {
    Runnable finish = holdKey(open("redis.lease=300ms"), "k", 1L);
    String control = server.admin().keys("*:control:*").iterator().next();
    String granted = server.admin().hget(control, "s:k");

    eventually(() -> assertThat(server.admin().hget(control, "s:k")).isGreaterThan(granted));
    finish.run();
    assertThat(server.admin().exists(control)).isFalse();
  }

  @Test
  void entryThatDiesUnderAHolderIsStillThereForIt() {
    var listener = new RecordingListener<String, Long>();
    var cache = instances.cache(server.uri(), COUNTS.withExpireAfterWrite(Duration.ofHours(1)));
    cache.registerCacheEntryListener(listener.synchronous());
    cache.put("k", 1L);
    Runnable finish = holdKey(cache, "k", 2L);

    // As its deadline would, at a moment that the test can choose.
    String key = server.admin().keys("*:entry:*").iterator().next();
    server.admin().del(key);
    server.admin().configResetStat();
    // Last, or a sweep could find the entry alive and put its deadline back.
    server.admin().zadd(server.admin().keys("*:due:*").iterator().next(), 1, "s:k");
    eventually(() -> assertThat(server.admin().info("commandstats")).contains("cmdstat_get:"));
    finish.run();

    assertThat(cache.get("k")).isEqualTo(2);
    assertThat(listener.drain()).containsExactly("CREATED k=1", "UPDATED k=1>2");
  }

  @Test
  void deadlineThatComesWhileItIsBeingSetLeavesNoKeyBehind() {
    var cache = open();
    Map<String, Long> entries = Instances.numbered(3000);
    cache.putAll(entries);

    entries.keySet().forEach(key -> cache.expire(key, Duration.ofMillis(1)));
    Waiting.until(System.currentTimeMillis() + 1);

    assertThat(server.admin().keys("*")).isEmpty();
  }

  @Test
  void hugeTimeToLiveSaturatesAsOnTheHeap() {
    var configuration = COUNTS.withExpireAfterWrite(Duration.ofDays(365L * 100_000));
    var shared = instances.cache(server.uri(), configuration);
    var local = instances.cache(server.uri(), configuration, "defaults.store=heap");

    shared.put("k", 1L);
    local.put("k", 1L);

    assertThat(shared.pexpireTime("k")).isEqualTo(local.pexpireTime("k"));
  }

  @Test
  void clearingOvertakesAnotherInstancesHolders() {
    var other = open();
    other.put("present", 1L);
    var holder = open();
    List<Runnable> finishes =
        List.of(holdKey(holder, "present", 2L), holdKey(holder, "absent", 2L));

    other.clear();
    finishes.forEach(Runnable::run);

    assertThat(server.admin().keys("*")).isEmpty();
  }

  @Test
  void removeAllOvertakesAnotherInstancesLoad() {
    Runnable finish = holdKey(open(), "k", 1L);

    open().removeAll();
    finish.run();

    assertThat(server.admin().keys("*")).isEmpty();
  }

  @Test
  void processorMayClearItsOwnCacheAndThenWrite() {
    var cache = open();
    cache.putAll(Map.of("k", 1L, "another", 1L));

    cache.invoke(
        "k",
        (entry, arguments) -> {
          cache.clear();
          entry.setValue(entry.exists() ? -1L : 2L);
          return null;
        });

    assertThat(cache.getAll(Set.of("k", "another"))).isEqualTo(Map.of("k", 2L));
  }

  @Test
  void processorThatWritesItsOwnKeyIsRefusedAtOnce() {
    var cache = open();

    assertThatThrownBy(() -> cache.invoke("k", (entry, arguments) -> cache.getAndPut("k", 1L)))
        .hasStackTraceContaining("would never finish");
    assertThat(cache.putIfAbsent("k", 2L)).isTrue();
  }

  @Test
  void interruptedHolderStillCommits() {
    var cache = open();

    cache.invoke(
        "k",
        (entry, arguments) -> {
          server.admin().scriptFlush();
          Thread.currentThread().interrupt();
          entry.setValue(1L);
          return null;
        });

    assertThat(Thread.interrupted()).isTrue();
    assertThat(cache.getAndPut("k", 2L)).isEqualTo(1);
  }

  @Test
  void instanceThatHasWaitedLongGetsTheNextTurn() throws IOException {
    try (Relay relay = new Relay(server.process())) {
      var busy = open("claim-timeout=100ms");
      var far = instances.cache(relay.uri(), COUNTS, "redis.lease=1h");
      Runnable finish = holdKey(busy, "k", 1L);
      String control = server.admin().keys("*:control:*").iterator().next();
      var waiter = inBackground(() -> Instances.increment(far, "k", 1));
      eventually(() -> assertThat(server.admin().hexists(control, "next s:k")).isTrue());

      // The waiter stays between two polls, and its booking stays good meanwhile.
      var paused = new CompletableFuture<Boolean>();
      var resumed = new CompletableFuture<Boolean>();
      relay.requests =
          request -> {
            paused.complete(true);
            return resumed.join();
          };
      paused.join();
      String booking = server.admin().hget(control, "next s:k");
      server.admin().hset(control, "next s:k", booking.replaceFirst(" ", " 9"));
      finish.run();

      assertThatThrownBy(() -> Instances.increment(busy, "k", 1))
          .hasMessageContaining("another instance");
      resumed.complete(true);
      assertThat(waiter.join()).isEqualTo(2);
      assertThat(server.admin().exists(control)).isFalse();
    }
  }
}
