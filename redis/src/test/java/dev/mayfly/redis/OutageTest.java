package dev.mayfly.redis;

import static dev.mayfly.Lifetime.DEFAULT;
import static dev.mayfly.redis.Instances.COUNTS;
import static dev.mayfly.redis.Instances.numbered;
import static dev.mayfly.redis.Waiting.eventually;
import static dev.mayfly.redis.Waiting.inBackground;
import static java.util.Map.entry;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.MayflyConfiguration.OnOutage;
import dev.mayfly.StoreUnavailableException;
import dev.mayfly.StoreUnavailableException.Outcome;
import dev.mayfly.internal.cache.Call;
import dev.mayfly.internal.cache.MethodCache;
import dev.mayfly.testing.RecordingListener;
import dev.mayfly.testing.RecordingLog;
import dev.mayfly.testing.RecordingSource;
import dev.mayfly.testing.RedisServer;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.cache.configuration.Configuration;
import javax.cache.integration.CompletionListenerFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What a cache does while its server is stalled, and afterwards. The cache under test has a short
 * time-out, so a patient instance sets the scene and judges the result.
 */
@Tag("slow")
final class OutageTest {
  @RegisterExtension static final SharedServer server = new SharedServer();

  private static final MayflyConfiguration<String, Long> BYPASS =
      COUNTS.withOnOutage(OnOutage.BYPASS);
  private static final List<String> NO_TAGS = List.of();
  private static final long OLD = -1;
  private static final long NEW = -2;

  private interface Write extends BiConsumer<MayflyCache<String, Long>, String> {}

  private interface Read extends BiFunction<MayflyCache<String, Long>, String, Long> {}

  // In these tables, each call's name is also the key that it uses.

  private static final Map<String, Write> WRITES =
      Map.of(
          "put", (c, k) -> c.put(k, NEW),
          "putAll", (c, k) -> c.putAll(Map.of(k, NEW)),
          "tagged put", (c, k) -> c.tagged("t").put(k, NEW),
          "remove", (c, k) -> c.remove(k),
          "removeAll", (c, k) -> c.removeAll(Set.of(k)),
          "async put", (c, k) -> c.async().put(k, NEW).join(),
          "async putAll", (c, k) -> c.async().putAll(Map.of(k, NEW)).join(),
          "async remove", (c, k) -> c.async().remove(k).join());

  private static final Map<String, Write> METHOD_WRITES =
      Map.of(
          "method put", (c, k) -> MethodCache.of(c).put(k, NEW, DEFAULT, NO_TAGS),
          "method evict", (c, k) -> MethodCache.of(c).evict(k),
          "method putAsync", (c, k) -> MethodCache.of(c).putAsync(k, NEW, DEFAULT, NO_TAGS).join(),
          "method evictAsync", (c, k) -> MethodCache.of(c).evictAsync(k).join());

  private static final Map<String, Read> READS =
      Map.of(
          "get", (c, k) -> c.get(k),
          "getAll", (c, k) -> c.getAll(Set.of(k)).get(k),
          "async get", (c, k) -> c.async().get(k).join(),
          "async getAll", (c, k) -> c.async().getAll(Set.of(k)).join().get(k));

  private static final Map<String, Read> LOADS =
      Map.of(
          "compute",
          (c, k) -> c.computeIfAbsent(k, DEFAULT, key -> NEW),
          "computeAll",
          (c, k) -> c.computeAllIfAbsent(Set.of(k), DEFAULT, keys -> Map.of(k, NEW)).get(k),
          "async compute",
          (c, k) -> c.async().computeIfAbsent(k, DEFAULT, key -> completedFuture(NEW)).join(),
          "async computeAll",
          (c, k) ->
              c.async()
                  .computeAllIfAbsent(Set.of(k), DEFAULT, keys -> completedFuture(Map.of(k, NEW)))
                  .join()
                  .get(k));

  private static final Map<String, Read> METHOD_LOADS =
      Map.of(
          "method", (c, k) -> finish(MethodCache.of(c).begin(k, false)),
          "shared method", (c, k) -> finish(MethodCache.of(c).begin(k, true)),
          "async method", (c, k) -> finishAsync(MethodCache.of(c).beginAsync(k, true).join()));

  private static final Map<String, Write> ANSWER_IS_THE_POINT =
      Map.ofEntries(
          entry("putIfAbsent", (c, k) -> c.putIfAbsent(k, NEW)),
          entry("replace", (c, k) -> c.replace(k, NEW)),
          entry("replace if equal", (c, k) -> c.replace(k, OLD, NEW)),
          entry("remove if equal", (c, k) -> c.remove(k, OLD)),
          entry("getAndPut", (c, k) -> c.getAndPut(k, NEW)),
          entry("getAndReplace", (c, k) -> c.getAndReplace(k, NEW)),
          entry("getAndRemove", (c, k) -> c.getAndRemove(k)),
          entry("increment", (c, k) -> c.increment(k, 1, DEFAULT)),
          entry("invoke", (c, k) -> c.invoke(k, (entry, none) -> entry.exists())),
          entry("expire", (c, k) -> c.expire(k, Duration.ofHours(1))),
          entry("persist", (c, k) -> c.persist(k)),
          entry("size", (c, k) -> c.size()),
          entry("iterate", (c, k) -> c.forEach(entry -> {})),
          entry("async setIfAbsent", (c, k) -> c.async().setIfAbsent(k, NEW, DEFAULT).join()),
          entry("async increment", (c, k) -> c.async().increment(k, 1, DEFAULT).join()));

  enum Feature {
    NONE,
    LISTENER,
    SOURCE,
    NEAR_CACHE
  }

  @RegisterExtension final Instances instances = new Instances();
  @RegisterExtension final RecordingLog log = new RecordingLog();

  private final MayflyCache<String, Long> other = instances.cache(server.uri(), COUNTS);
  private final RecordingSource<String, Long> source = new RecordingSource<>(key -> NEW);
  private final RecordingListener<String, Long> listener = new RecordingListener<>();

  private static Long finish(Call<Long> call) {
    return call.value() != null ? call.value() : call.complete(NEW, DEFAULT, NO_TAGS);
  }

  private static Long finishAsync(Call<Long> call) {
    return call.value() != null ? call.value() : call.completeAsync(NEW, DEFAULT, NO_TAGS).join();
  }

  private static <T> Map<String, T> union(Map<String, T> first, Map<String, T> second) {
    Map<String, T> all = new HashMap<>(first);
    all.putAll(second);
    return all;
  }

  private MayflyConfiguration<String, Long> with(
      Feature feature, MayflyConfiguration<String, Long> configuration) {
    return switch (feature) {
      case NONE -> configuration;
      case LISTENER -> configuration.withListener(listener.synchronous());
      case SOURCE -> source.behind(configuration);
      case NEAR_CACHE -> configuration.withNearCacheMaxEntries(100);
    };
  }

  private <K, V> MayflyCache<K, V> open(String uri, Configuration<K, V> configuration) {
    return instances.cache(uri, configuration, "redis.timeout=300ms");
  }

  private MayflyCache<String, Long> connect(Configuration<String, Long> configuration) {
    var cache = open(server.uri(), configuration);
    awaitRecovery(cache);
    return cache;
  }

  /** Stalls a server, and returns once the cache's breaker is open. */
  private static void stall(RedisServer stalled, MayflyCache<String, Long> cache) {
    stalled.signal("STOP");
    eventually(
        () -> {
          assertThatThrownBy(cache::size).isInstanceOf(StoreUnavailableException.class);
          assertThat(MethodCache.of(cache).isAvailable()).isFalse();
        });
  }

  private static void stall(MayflyCache<String, Long> cache) {
    stall(server.process(), cache);
  }

  @AfterEach
  void wake() {
    server.process().signal("CONT");
  }

  /** Uses a call that sends no invalidation but those of whole selections. */
  private static void awaitRecovery(MayflyCache<String, ?> cache) {
    eventually(() -> cache.persist("absent"));
  }

  private void storeOld(Set<String> keys) {
    keys.forEach(key -> other.put(key, OLD));
  }

  private static void assertFails(Map<String, Write> calls, MayflyCache<String, Long> cache) {
    calls.forEach(
        (key, call) -> {
          Throwable thrown = catchThrowable(() -> call.accept(cache, key));
          assertThat(thrown instanceof CompletionException ? thrown.getCause() : thrown)
              .as(key)
              .isInstanceOfSatisfying(
                  StoreUnavailableException.class,
                  e -> assertThat(e.outcome()).as(key).isEqualTo(Outcome.NOT_WRITTEN));
        });
  }

  private static Map<String, Write> asCalls(Map<String, Read> reads) {
    Map<String, Write> calls = new HashMap<>();
    reads.forEach((key, read) -> calls.put(key, (c, k) -> assertThat(read.apply(c, k)).isNull()));
    return calls;
  }

  @ParameterizedTest
  @EnumSource
  void bypassGoesOnWithoutTheServerAndNeverServesWhatWasChangedMeanwhile(Feature feature) {
    Map<String, Write> writes = union(WRITES, METHOD_WRITES);
    Map<String, Read> loads = union(LOADS, METHOD_LOADS);
    storeOld(writes.keySet());
    storeOld(READS.keySet());
    var cache = connect(with(feature, BYPASS));
    eventually(() -> assertThat(cache.getAll(writes.keySet()).values()).contains(OLD));
    stall(cache);

    writes.forEach((key, write) -> write.accept(cache, key));
    Long missed = feature == Feature.SOURCE ? Long.valueOf(NEW) : null;
    writes.forEach((key, write) -> assertThat(cache.get(key)).as(key).isEqualTo(missed));
    READS.forEach((key, read) -> assertThat(read.apply(cache, key)).as(key).isEqualTo(missed));
    loads.forEach((key, load) -> assertThat(load.apply(cache, key)).as(key).isEqualTo(NEW));
    assertThat(cache.containsKey("get")).isFalse();
    assertThat(cache.ttl("get")).isEqualTo(MayflyCache.NO_KEY);
    assertFails(ANSWER_IS_THE_POINT, cache);

    wake();
    awaitRecovery(cache);
    assertThat(cache.getAll(writes.keySet())).doesNotContainValue(OLD);
    assertThat(other.getAll(loads.keySet())).isEmpty();
    eventually(() -> assertThat(cache.get("get")).isEqualTo(OLD));
  }

  @ParameterizedTest
  @EnumSource
  void failMakesEveryCallThrowAndLeavesTheEntriesAlone(Feature feature) {
    Map<String, Write> writes = union(WRITES, METHOD_WRITES);
    storeOld(writes.keySet());
    var cache = connect(with(feature, COUNTS.withOnOutage(OnOutage.FAIL)));
    stall(cache);

    Stream.of(writes, asCalls(READS), asCalls(LOADS), asCalls(METHOD_LOADS), ANSWER_IS_THE_POINT)
        .forEach(calls -> assertFails(calls, cache));
    assertThatThrownBy(cache::clear).isInstanceOf(StoreUnavailableException.class);

    assertThat(source.drain()).isEmpty();
    wake();
    eventually(() -> assertThat(cache.getAll(writes.keySet())).hasSameSizeAs(writes));
    assertThat(other.getAll(writes.keySet()).values()).containsOnly(OLD);
  }

  @Test
  void byDefaultMethodsBypassAndDirectCallsFailYetNeverSeeWhatAMethodEvicted() {
    storeOld(METHOD_WRITES.keySet());
    var cache = connect(COUNTS);
    stall(cache);

    METHOD_WRITES.forEach((key, write) -> write.accept(cache, key));
    METHOD_LOADS.forEach((key, load) -> assertThat(load.apply(cache, key)).isEqualTo(NEW));
    Stream.of(WRITES, asCalls(READS), asCalls(LOADS)).forEach(calls -> assertFails(calls, cache));

    wake();
    awaitRecovery(cache);
    var found = new AtomicReference<Map<String, Long>>();
    eventually(() -> found.set(cache.getAll(METHOD_WRITES.keySet())));
    assertThat(found.get()).isEmpty();
  }

  @Test
  void bypassedWritesStillReachTheWriter() {
    var cache = connect(source.behind(BYPASS));
    stall(cache);

    cache.put("a", 1L);
    cache.putAll(Map.of("b", 2L, "c", 3L));
    cache.remove("d");

    assertThat(source.drain()).containsExactly("write a=1", "writeAll b=2 c=3", "delete d");
    // The writer is owed every key, and only the server knows them.
    assertThatThrownBy(cache::removeAll).isInstanceOf(StoreUnavailableException.class);
  }

  /** They would take ten minutes if each waited for the time-out. */
  @Test
  void callsDoNotWaitOnceTheBreakerIsOpenAndTheLogGetsOneLineEachWay() {
    var cache = connect(BYPASS.withStatistics(true));
    long bypassedBefore = cache.statistics().bypassedCalls();
    int linesBefore = log.messages().size();
    stall(cache);

    for (int i = 0; i < 1000; i++) {
      cache.put("k" + i, NEW);
      cache.get("k" + i);
    }

    assertThat(cache.statistics().bypassedCalls() - bypassedBefore).isEqualTo(2000);
    assertThat(log.messages().stream().skip(linesBefore))
        .singleElement()
        .matches(line -> line.contains("is unavailable"));
    wake();
    eventually(() -> assertThat(log.messages().get(linesBefore + 1)).contains("answers again"));
  }

  @Test
  void otherInstancesAndListenersHearOfMissedWritesWithoutAnotherCall() {
    other.put("k", OLD);
    var cache = connect(with(Feature.LISTENER, BYPASS));
    eventually(() -> cache.increment("subscribed", 1, DEFAULT));
    stall(cache);
    cache.put("k", NEW);

    wake();

    eventually(() -> assertThat(other.get("k")).isNull());
    eventually(() -> assertThat(listener.drain()).contains("REMOVED k=" + OLD));
  }

  @Test
  void timedOutWriteThatAStalledServerRunsLaterDoesNotOutliveItsRemoval() {
    other.registerCacheEntryListener(listener.asynchronous());
    var cache = connect(BYPASS);
    eventually(() -> cache.getAndPut("warm", OLD));
    server.process().signal("STOP");

    cache.put("k", OLD);
    cache.remove("k");
    wake();

    eventually(() -> assertThat(listener.drain()).contains("CREATED k=" + OLD));
    awaitRecovery(cache);
    assertThat(cache.get("k")).isNull();
    eventually(() -> assertThat(other.get("k")).isNull());
  }

  @Test
  void missedRemovalWaitsForNoHolderAndIsNotUndoneByOne() {
    other.put("k", OLD);
    var cache = connect(BYPASS);
    Runnable finishHolder = Waiting.holdKey(other, "k", OLD);
    stall(cache);
    cache.remove("k");

    wake();
    eventually(() -> assertThat(other.get("k")).isNull());
    finishHolder.run();

    assertThat(other.get("k")).isNull();
  }

  @ParameterizedTest
  @EnumSource(names = {"NONE", "LISTENER"})
  void loadThatSpansAnOutageIsOvertakenByAMissedRemoval(Feature feature) {
    var cache = connect(with(feature, BYPASS));

    Long loaded =
        cache.computeIfAbsent(
            "k",
            DEFAULT,
            key -> {
              stall(cache);
              inBackground(() -> cache.remove(key)).join();
              wake();
              awaitRecovery(cache);
              return OLD;
            });

    assertThat(loaded).isEqualTo(OLD);
    assertThat(other.get("k")).isNull();
  }

  @Test
  void reloadThatCannotBeStoredLeavesNoOlderValue() throws Exception {
    other.put("k", OLD);
    var cache = connect(source.behind(BYPASS));
    stall(cache);
    var done = new CompletionListenerFuture();

    cache.loadAll(Set.of("k"), true, done);
    done.get();
    wake();

    eventually(() -> assertThat(other.get("k")).isNull());
  }

  @Test
  void concurrentMissesShareOneLoadUntilAWriteOvertakesIt() {
    var cache = connect(BYPASS);
    stall(cache);
    var loads = new AtomicInteger();
    var result = new CompletableFuture<Long>();
    List<Thread> callers =
        Stream.generate(
                () ->
                    new Thread(
                        () ->
                            cache.computeIfAbsent(
                                "k",
                                DEFAULT,
                                key -> {
                                  loads.incrementAndGet();
                                  return result.join();
                                })))
            .limit(4)
            .toList();
    callers.forEach(Thread::start);
    eventually(() -> assertThat(callers).allMatch(t -> t.getState().name().endsWith("WAITING")));

    cache.remove("k");
    assertThat(cache.computeIfAbsent("k", DEFAULT, key -> NEW)).isEqualTo(NEW);
    result.complete(OLD);

    eventually(() -> assertThat(callers).noneMatch(Thread::isAlive));
    assertThat(loads).hasValue(1);
  }

  private static Stream<Map.Entry<String, Consumer<MayflyCache<String, Long>>>> selections() {
    return Stream.of(
        entry("all", cache -> cache.clear()),
        entry("all", cache -> cache.removeAll()),
        entry("all", cache -> MethodCache.of(cache).clear()),
        entry("all", cache -> cache.removeAll(numbered(10_001).keySet())),
        entry("all", cache -> numbered(101).keySet().forEach(cache::invalidateTag)),
        entry(
            "one", cache -> cache.removeAll(union(numbered(9_999), Map.of("doomed", 0L)).keySet())),
        entry("one", cache -> cache.invalidateTag("t")),
        entry("one", cache -> cache.async().invalidateMatching("doo*").join()));
  }

  @ParameterizedTest(name = "[{index}]")
  @MethodSource("selections")
  void missedInvalidationDropsWhatItSelectsOrPastTheBoundEverything(
      Map.Entry<String, Consumer<MayflyCache<String, Long>>> row) {
    other.tagged("t").put("doomed", OLD);
    other.put("bystander", OLD);
    var cache = connect(BYPASS);
    stall(cache);

    row.getValue().accept(cache);
    wake();
    awaitRecovery(cache);

    assertThat(cache.get("doomed")).isNull();
    eventually(() -> assertThat(cache.size()).isEqualTo(row.getKey().equals("all") ? 0 : 1));
  }

  @ParameterizedTest
  @EnumSource
  void applicationStartsWhileItsServerIsDown(Feature feature) {
    try (RedisServer late = RedisServer.start()) {
      late.kill();
      var cache = open(late.uri(), with(feature, BYPASS));

      cache.put("k", OLD);
      assertThat(finish(MethodCache.of(cache).begin("k", true))).isEqualTo(NEW);

      late.restart();
      eventually(
          () -> {
            cache.put("k", OLD);
            assertThat(cache.get("k")).isEqualTo(OLD);
          });
    }
  }

  @Test
  void closingDuringAnOutageSaysWhatTheServerHasMissed() {
    var cache = connect(BYPASS);
    stall(cache);
    cache.remove("k");

    cache.close();

    assertThat(log.messages()).anyMatch(line -> line.contains("closed during an outage"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"XRANGE", "NONE"})
  void writeThatLosesItsLeaseOrItsEventsHalfwayIsBypassedToo(String lost) throws IOException {
    try (Relay relay = new Relay(server.process())) {
      var writer =
          new RecordingSource<String, Long>(key -> null) {
            @Override
            public void delete(Object key) {
              if (lost.equals("XRANGE")) {
                relay.requests = text -> !text.contains(lost);
              } else {
                server.admin().flushAll();
                other.put("k", OLD);
              }
            }
          };
      var cache = open(relay.uri(), writer.behind(with(Feature.LISTENER, BYPASS)));
      eventually(() -> cache.getAndPut("k", OLD));

      cache.remove("k");

      relay.requests = text -> true;
      eventually(() -> assertThat(other.get("k")).isNull());
    }
  }

  @ParameterizedTest
  @EnumSource
  void fullServerFailsNoMethodAndKeepsNoOlderValue(Feature feature) {
    other.put("k", OLD);
    var cache = instances.cache(server.uri(), with(feature, COUNTS.withOnOutage(OnOutage.FAIL)));
    cache.get("k");
    server.admin().configSet("maxmemory", "1");
    try {
      MethodCache.of(cache).put("k", NEW, DEFAULT, NO_TAGS);

      assertThat(other.get("k")).isNull();
      METHOD_LOADS.forEach((key, load) -> assertThat(load.apply(cache, key)).isEqualTo(NEW));
      assertThatThrownBy(() -> cache.put("k", NEW)).hasMessageContaining("OOM");
    } finally {
      server.admin().configSet("maxmemory", "0");
    }
  }

  @Test
  void wrongPasswordIsNoOutageButFailsNoMethod() {
    var cache = instances.cache(server.uri().replace("//", "//nobody:wrong@"), BYPASS);

    METHOD_WRITES.forEach((key, write) -> write.accept(cache, key));
    METHOD_LOADS.forEach((key, load) -> assertThat(load.apply(cache, key)).isEqualTo(NEW));

    assertThatThrownBy(() -> cache.get("k")).hasMessageContaining("WRONGPASS");
    assertThat(log.messages()).singleElement().matches(line -> line.contains("WRONGPASS"));
  }

  @Test
  void primaryThatIsDownLeavesTheOthersInUse() {
    try (Cluster cluster = new Cluster()) {
      cluster.start();
      var patient = instances.cache(cluster.uri(), COUNTS);
      Set<String> keys = numbered(100).keySet();
      keys.forEach(key -> patient.put(key, OLD));
      int lost = (int) cluster.admins.get(2).dbSize();
      var cache = open(cluster.uri(), BYPASS);
      awaitRecovery(cache);
      stall(cluster.nodes.get(2), cache);

      eventually(() -> assertThat(cache.getAll(keys)).hasSize(100 - lost));
      eventually(
          () -> {
            cache.putAll(numbered(100));
            Map<String, Long> found = cache.async().getAll(keys).join();
            assertThat(found).hasSize(100 - lost);
            assertThat(numbered(100)).containsAllEntriesOf(found);
            assertThat(keys).filteredOn(cache::containsKey).hasSize(100 - lost);
            assertThat(cache.computeAllIfAbsent(keys, DEFAULT, missing -> numbered(100)))
                .isEqualTo(numbered(100));
          });

      cluster.nodes.get(2).signal("CONT");
      eventually(() -> assertThat(patient.getAll(keys)).doesNotContainValue(OLD));
      assertThat(lost).isBetween(1, 99);
    }
  }
}
