package dev.mayfly.redis;

import static dev.mayfly.redis.Instances.COUNTS;
import static dev.mayfly.redis.Instances.UNTYPED;
import static dev.mayfly.redis.Waiting.eventually;
import static dev.mayfly.redis.Waiting.inBackground;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.testing.RecordingListener;
import dev.mayfly.testing.RecordingLog;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import javax.cache.event.CacheEntryListenerException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

final class EventsTest {
  @RegisterExtension static final SharedServer server = new SharedServer();
  @RegisterExtension final Instances instances = new Instances();
  @RegisterExtension final RecordingLog log = new RecordingLog();
  private final RecordingListener<String, Long> listener = new RecordingListener<>();

  private MayflyCache<String, Long> open() {
    return instances.cache(server.uri(), COUNTS);
  }

  private MayflyCache<String, Long> openWith(RecordingListener<String, Long> synchronous) {
    return instances.cache(server.uri(), COUNTS.withListener(synchronous.synchronous()));
  }

  @Test
  void listenerHearsAnInstanceThatHasNone() {
    var writer = open();
    writer.put("k", 0L);
    openWith(listener);

    writer.put("k", 1L);
    writer.remove("k");
    writer.putIfAbsent("k", 2L);
    writer.clear();
    writer.putAll(Map.of("k", 3L));
    writer.expire("k", Duration.ZERO);

    assertThat(listener.await(5))
        .containsExactly(
            "UPDATED k=0>1", "REMOVED k=1", "CREATED k=2", "CREATED k=3", "EXPIRED k=3");
    assertThat(log.messages()).isEmpty();
  }

  @Test
  void everyInstanceHearsConcurrentWritesInOneOrder() {
    var second = new RecordingListener<String, Long>();
    List<MayflyCache<String, Long>> caches = List.of(openWith(listener), openWith(second), open());

    IntStream.range(0, 6)
        .mapToObj(thread -> caches.get(thread % 3))
        .map(cache -> inBackground(() -> Instances.increment(cache, "k", 100)))
        .toList()
        .forEach(CompletableFuture::join);

    List<String> expected = new ArrayList<>(List.of("CREATED k=1"));
    IntStream.range(1, 600).forEach(n -> expected.add("UPDATED k=" + n + ">" + (n + 1)));
    assertThat(listener.await(600)).isEqualTo(expected);
    assertThat(second.await(600)).isEqualTo(expected);
  }

  @Test
  void eachInstanceHearsOfEachUnreadEntrysExpiryOnce() {
    var second = new RecordingListener<String, Long>();
    var cache = openWith(listener);
    openWith(second);
    var writer = instances.cache(server.uri(), COUNTS.withExpireAfterWrite(Duration.ofMillis(50)));

    writer.putAll(Instances.numbered(3000));

    List<String> expected =
        IntStream.range(0, 3000).mapToObj(n -> "EXPIRED " + n + "=" + n).toList();
    for (var heard : List.of(listener.await(6000), second.await(6000))) {
      assertThat(new HashSet<>(heard)).hasSize(6000).matches(set -> set.containsAll(expected));
    }
    assertThat(cache.statistics().expirations()).isEqualTo(3000);
    assertThat(server.admin().keys("*:shadow:*")).isEmpty();
  }

  @Test
  void entryWrittenBeforeAnybodyListenedIsReportedToo() {
    var writer = open();
    writer.set("k", 1L, Lifetime.of(Duration.ofHours(1)));
    openWith(listener);
    eventually(() -> assertThat(server.admin().keys("*:shadow:*")).hasSize(1));

    writer.expire("k", Duration.ofMillis(20));

    assertThat(listener.await(1)).containsExactly("EXPIRED k=1");
  }

  @Test
  void eventsCarryKeysOfAnyType() {
    var any = new RecordingListener<Object, Object>();
    instances.cache(server.uri(), UNTYPED.withListener(any.asynchronous()));

    instances
        .cache(server.uri(), UNTYPED)
        .set(List.of(1, 2), Set.of(3), Lifetime.of(Duration.ofMillis(1)));

    assertThat(any.await(2)).containsExactly("CREATED [1, 2]=[3]", "EXPIRED [1, 2]=[3]");
  }

  @Test
  void synchronousListenersFailureReachesOnlyItsOwnInstancesWriter() {
    var failing =
        new RecordingListener<String, Long>(
            line -> {
              if (line.contains("own")) {
                throw new IllegalStateException();
              }
            });
    var cache = openWith(failing);

    assertThatThrownBy(() -> cache.put("own", 1L)).isInstanceOf(CacheEntryListenerException.class);
    assertThat(open().get("own")).isEqualTo(1);
  }

  @Test
  void stuckListenerHoldsUpNoOtherInstance() {
    var released = new CompletableFuture<Void>();
    var stuck = new RecordingListener<String, Long>(line -> released.join());
    openWith(stuck);
    var writer = openWith(listener);

    Instances.increment(writer, "k", 3);
    released.complete(null);

    assertThat(stuck.await(3)).isEqualTo(listener.drain());
  }

  @Test
  void listenerMayWriteTheKeyThatItHearsOf() {
    var cache = open();
    var reacting = new RecordingListener<String, Long>(line -> cache.replace("k", 1L, 2L));
    cache.registerCacheEntryListener(reacting.synchronous());

    cache.put("k", 1L);

    assertThat(reacting.await(2)).containsExactly("CREATED k=1", "UPDATED k=1>2");
  }

  @Test
  void eventsWaitOnTheServerWhileTheBacklogIsFull() {
    var released = new CompletableFuture<Void>();
    var stuck = new RecordingListener<String, Long>(line -> released.join());
    instances.cache(server.uri(), COUNTS.withListener(stuck.asynchronous()));

    open().putAll(Instances.numbered(20_000));
    released.complete(null);

    assertThat(new HashSet<>(stuck.await(20_000))).hasSize(20_000);
    eventually(() -> assertThat(loggedEvents()).as("events not yet trimmed").isLessThan(10_000));
  }

  private static long loggedEvents() {
    return server.admin().keys("*:log:*").stream().mapToLong(server.admin()::xlen).sum();
  }

  @Test
  void eventsThatTheServerHasDroppedAreNotLostSilently() {
    var cache = openWith(listener);
    cache.put("k", 1L);
    String control = server.admin().keys("*:log:*").iterator().next().replace(":log:", ":control:");
    server.admin().hincrBy(control, "sequence", 5);

    cache.put("k", 2L);

    assertThat(log.messages()).singleElement().asString().contains("'orders'", "missed 5 events");
  }

  @Test
  void listenerGoesOnAfterTheServerHasForgottenIt() {
    var cache = openWith(listener);
    server.admin().flushAll();

    cache.put("k", 1L);

    assertThat(listener.drain()).containsExactly("CREATED k=1");
    eventually(() -> assertThat(log.messages()).anyMatch(line -> line.contains("may have missed")));
  }

  @Test
  void closedListenerDoesNotKeepTheLogFromBeingTrimmed() {
    // Closing gives up on a slow server, so one clean exit is enough.
    eventually(
        () -> {
          server.admin().flushAll();
          openWith(listener).close();

          assertThat(server.admin().keys("*:control:*"))
              .hasSize(32)
              .flatMap(server.admin()::hkeys)
              .noneMatch(field -> field.startsWith("reader"));
        });
  }

  @Test
  void renewalThatIsUnderWayDoesNotOutlastTheCachesDestruction() throws IOException {
    try (Relay relay = new Relay(server.process())) {
      eventually(
          () -> {
            var cache = instances.cache(relay.uri(), COUNTS.withListener(listener.synchronous()));
            var release = new CompletableFuture<Long>();
            relay.requests =
                request -> {
                  if (request.contains("reader ")
                      && release.complete(System.currentTimeMillis() + 200)) {
                    Waiting.until(release.join());
                  }
                  return true;
                };
            long releaseMillis = release.join();

            cache.getCacheManager().destroyCache("orders");
            Waiting.until(releaseMillis + 100);

            assertThat(server.admin().keys("*")).isEmpty();
          });
    }
  }

  @Test
  void olderEntriesAreIndexedThoughTheFirstListenerNeverFinishesItsScan() throws IOException {
    open().set("k", 1L, Lifetime.of(Duration.ofHours(1)));
    try (Relay relay = new Relay(server.process())) {
      relay.requests = request -> !request.contains("SCAN");
      instances.cache(relay.uri(), COUNTS.withListener(listener.synchronous())).close();
    }

    openWith(listener);

    eventually(() -> assertThat(server.admin().keys("*:shadow:*")).hasSize(1));
    eventually(
        () ->
            assertThat(server.admin().keys("*:control:*"))
                .noneMatch(control -> server.admin().hexists(control, "unindexed")));
  }
}
