package dev.mayfly.redis;

import static dev.mayfly.redis.Instances.COUNTS;
import static dev.mayfly.redis.Waiting.eventually;
import static dev.mayfly.redis.Waiting.inBackground;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

final class NearCacheTest {
  @RegisterExtension static final SharedServer server = new SharedServer();
  @RegisterExtension final Instances instances = new Instances();
  @AutoClose private Relay relay;

  private final CompletableFuture<Void> never = new CompletableFuture<>();
  private MayflyCache<String, Long> near;
  private MayflyCache<String, Long> other;

  @BeforeEach
  void open() throws IOException {
    relay = new Relay(server.process());
    other = instances.cache(server.uri(), COUNTS);
    other.put("k", 1L);
    // After the write, so that no invalidation is still on its way when a test begins.
    near = instances.cache(relay.uri(), COUNTS.withNearCacheMaxEntries(100));
    awaitServedLocally(() -> near.get("k"));
  }

  @AfterEach
  void releaseHeldTraffic() {
    never.complete(null);
  }

  private static void awaitServedLocally(Runnable read) {
    eventually(
        () -> {
          server.admin().configResetStat();
          read.run();
          assertThat(server.admin().info("commandstats")).doesNotContainPattern("cmdstat_m?get:");
        });
  }

  /** Takes the server's invalidations out, and lets its heartbeats through. */
  private void loseInvalidations() {
    relay.rewriteReplies =
        text -> text.contains("invalidate") ? text.replace(":v1:entry:", ":v1:other:") : text;
  }

  @Test
  void anotherInstancesChangesArrive() {
    other.put("k", 2L);
    eventually(() -> assertThat(near.get("k")).isEqualTo(2));
    awaitServedLocally(() -> near.get("k"));

    other.clear();
    eventually(() -> assertThat(near.get("k")).isNull());
  }

  @Test
  void flushedServerEmptiesIt() {
    server.admin().flushAll();

    eventually(() -> assertThat(near.get("k")).isNull());
  }

  @Test
  void ownWritesShowAtOnce() {
    loseInvalidations();
    List<Runnable> writes =
        List.of(
            () -> near.put("k", 2L),
            () -> near.putAll(Map.of("k", 2L)),
            () -> near.replace("k", 1L, 2L),
            () -> near.increment("k", 1, Lifetime.KEEP),
            () -> near.expire("k", Duration.ZERO),
            () -> near.remove("k"),
            near::removeAll,
            near::clear);

    for (Runnable write : writes) {
      near.put("k", 1L);
      awaitServedLocally(() -> near.get("k"));
      write.run();
      assertThat(near.get("k")).isEqualTo(other.get("k")).isIn(2L, null);
    }
  }

  @Test
  void copyDiesAtItsDeadlineWithoutAWordFromTheServer() {
    loseInvalidations();
    eventually(
        () -> {
          near.set("k", 1L, Lifetime.of(Duration.ofMillis(300)));
          assertThat(near.get("k")).isEqualTo(1);
        });

    Waiting.until(other.pexpireTime("k"));

    assertThat(near.get("k")).isNull();
  }

  @Test
  void readThatAWriteOvertakesIsNotKept() {
    other.put("raced", 111L);
    var held = new CompletableFuture<Void>();
    var released = new CompletableFuture<Void>();
    relay.replies =
        text -> {
          if (text.contains(".l:111")) {
            held.complete(null);
            released.join();
          }
          return true;
        };
    var slowRead = inBackground(() -> near.get("raced"));
    held.join();

    other.put("raced", 222L);
    // Invalidations come in order. Once a read of "k" goes to the server, and so waits behind the
    // held reply, the one for "raced" has been handled.
    other.put("k", 2L);
    var asked = new CompletableFuture<Void>();
    relay.requests =
        text -> {
          if (text.contains(":s:k")) {
            asked.complete(null);
          }
          return true;
        };
    var laterRead = inBackground(() -> eventuallyReads("k", 2L));
    asked.join();
    released.complete(null);

    assertThat(slowRead.join()).isEqualTo(111);
    laterRead.join();
    assertThat(near.get("raced")).isEqualTo(222);
  }

  private Void eventuallyReads(String key, long value) {
    eventually(() -> assertThat(near.get(key)).isEqualTo(value));
    return null;
  }

  @Test
  void silentConnectionEndsItsUse() {
    relay.replies =
        text -> {
          if (text.contains("invalidate")) {
            never.join();
          }
          return true;
        };

    other.put("k", 2L);

    eventually(() -> assertThat(near.get("k")).isEqualTo(2));
  }

  @Test
  void changeMissedThroughADisconnectionIsNotServedAfterwards() {
    relay.replies = text -> !text.contains("invalidate");

    other.put("k", 2L);

    eventually(() -> assertThat(near.get("k")).isEqualTo(2));
    awaitServedLocally(() -> near.get("k"));
    assertThat(near.get("k")).isEqualTo(2);
  }

  @Test
  void getAllMixesCopiesWithReadsAndKeepsNoMiss() {
    loseInvalidations();
    other.put("far", 2L);
    Set<String> keys = Set.of("absent", "k", "far");

    assertThat(near.getAll(keys)).isEqualTo(Map.of("k", 1L, "far", 2L));
    other.put("absent", 3L);
    assertThat(near.getAll(keys)).isEqualTo(Map.of("k", 1L, "far", 2L, "absent", 3L));
    awaitServedLocally(() -> near.getAll(keys));
  }

  @Test
  void everyHitIsACopyOfItsOwn() {
    var arrays = MayflyConfiguration.of(String.class, int[].class).withNearCacheMaxEntries(10);
    var cache = near.getCacheManager().createCache("arrays", arrays);
    cache.put("k", new int[] {1});

    awaitServedLocally(() -> cache.get("k")[0]++);

    assertThat(cache.get("k")).containsExactly(1);
  }

  @Test
  void readUnderAccessExpiryStillMovesTheDeadline() {
    var sliding = COUNTS.withNearCacheMaxEntries(10).withExpireAfterAccess(Duration.ofHours(1));
    var cache = instances.cache(server.uri(), sliding);
    cache.get("k");
    long first = cache.pexpireTime("k");
    Waiting.until(System.currentTimeMillis());

    cache.get("k");

    assertThat(cache.pexpireTime("k")).isGreaterThan(first);
  }
}
