package dev.mayfly.redis;

import static dev.mayfly.Lifetime.DEFAULT;
import static dev.mayfly.redis.Instances.UNTYPED;
import static dev.mayfly.redis.Waiting.eventually;
import static dev.mayfly.redis.Waiting.inBackground;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.ExpireOption;
import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.MayflyEntry;
import dev.mayfly.internal.cache.MethodCache;
import dev.mayfly.redis.format.Layout;
import dev.mayfly.testing.RecordingListener;
import dev.mayfly.testing.RecordingLog;
import java.io.IOException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.cache.Cache;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.integration.CacheLoader;
import javax.cache.integration.CacheWriter;
import javax.cache.processor.MutableEntry;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.cache.interceptor.SimpleKey;

/** What a broadcast cache tells the other instances, and what they make of it. */
@Tag("slow")
final class BroadcastTest {
  private static final Duration HOUR = Duration.ofHours(1);

  @RegisterExtension static final SharedServer server = new SharedServer();
  @RegisterExtension final Instances instances = new Instances();
  @RegisterExtension final RecordingLog log = new RecordingLog();

  private record Call(String name, boolean drops, Consumer<MayflyCache<Object, Object>> action) {}

  record Sku(String shop, int number) {}

  private static final List<Call> CALLS =
      List.of(
          drops("put", c -> c.put("k", "new")),
          drops("getAndPut", c -> c.getAndPut("k", "new")),
          drops("putAll", c -> c.putAll(Map.of("k", "new"))),
          drops("set, already dead", c -> c.set("k", "new", Lifetime.until(Instant.EPOCH))),
          drops("replace", c -> c.replace("k", "new")),
          drops("compare and set", c -> c.replace("k", "old", "new")),
          drops("remove", c -> c.remove("k")),
          drops("compare and remove", c -> c.remove("k", "old")),
          drops("getAndRemove", c -> c.getAndRemove("k")),
          drops("removeAll of keys", c -> c.removeAll(Set.of("k"))),
          drops("async put", c -> c.async().put("k", "new").join()),
          drops("async remove", c -> c.async().remove("k").join()),
          drops("annotated evict", c -> MethodCache.of(c).evict("k")),
          drops("rollback", c -> MethodCache.of(c).discard("k")),
          drops("processor that sets", c -> process(c, entry -> entry.setValue("new"))),
          drops("processor that removes", c -> process(c, MutableEntry::remove)),
          drops(
              "processor that sets a lifetime",
              c -> process(c, e -> e.unwrap(MayflyEntry.class).setLifetime(Lifetime.of(HOUR)))),
          drops("expire", c -> c.expire("k", HOUR)),
          drops("expireAt, in the past", c -> c.expireAt("k", Instant.EPOCH)),
          drops("getAndExpire", c -> c.getAndExpire("k", Lifetime.of(HOUR))),
          drops("invalidateTag", c -> c.invalidateTag("tag")),
          drops("invalidateMatching", c -> c.invalidateMatching("[jk]")),
          keeps("get", c -> c.get("k")),
          keeps("putIfAbsent", c -> c.putIfAbsent("k", "old")),
          keeps("computeIfAbsent", c -> c.computeIfAbsent("k", DEFAULT, key -> "old")),
          keeps(
              "computeAllIfAbsent",
              c -> c.computeAllIfAbsent(Set.of("k"), DEFAULT, keys -> Map.of("k", "old"))),
          keeps(
              "annotated miss",
              c -> {
                var call = MethodCache.of(c).begin("k", false);
                if (call.value() == null) {
                  call.complete("old", DEFAULT, List.of());
                }
              }),
          keeps("processor that reads", c -> process(c, MutableEntry::getValue)),
          keeps("persist", c -> c.persist("k")),
          keeps("expire GT", c -> c.expire("k", HOUR, ExpireOption.GT)));

  private static Call drops(String name, Consumer<MayflyCache<Object, Object>> action) {
    return new Call(name, true, action);
  }

  private static Call keeps(String name, Consumer<MayflyCache<Object, Object>> action) {
    return new Call(name, false, action);
  }

  private static void process(
      Cache<Object, Object> cache, Consumer<MutableEntry<Object, Object>> step) {
    cache.invoke(
        "k",
        (entry, none) -> {
          step.accept(entry);
          return null;
        });
  }

  private Member member(String... settings) {
    return member(UNTYPED, settings);
  }

  private Member member(MayflyConfiguration<Object, Object> configuration, String... settings) {
    return new Member(instances, server.uri(), configuration, settings);
  }

  @TestFactory
  Stream<DynamicTest> changesDropTheKeyElsewhereAndFillsDoNot() {
    Member other = member();
    var listener = new RecordingListener<Object, Object>().synchronous();
    Map<String, Member> routes =
        Map.of(
            "in one step", member(),
            "with a listener", member(UNTYPED.withListener(listener)),
            "under a claim", member(UNTYPED.withMaxWeight(1 << 20)));
    List<DynamicTest> tests = new ArrayList<>();
    routes.forEach(
        (route, sender) -> {
          for (Call call : CALLS) {
            tests.add(
                DynamicTest.dynamicTest(
                    call.name + ", " + route,
                    () -> {
                      check(call, sender, other, /* heldBySender= */ false);
                      check(call, sender, other, /* heldBySender= */ true);
                    }));
          }
        });
    return tests.stream();
  }

  private static void check(Call call, Member sender, Member other, boolean heldBySender) {
    sender.cache.clear();
    other.hear(sender);
    other.cache.tagged("tag").putIfAbsent("k", "old");
    other.fill("bystander");
    if (heldBySender) {
      sender.fill("k");
    }

    call.action.accept(sender.cache);

    other.hear(sender);
    assertThat(other.cache.get("k")).as(call.name).isEqualTo(call.drops ? null : "old");
    assertThat(other.cache.get("bystander")).isEqualTo("old");
  }

  @Test
  void writerKeepsItsValueWhichNeverReachesTheServer() throws IOException {
    List<String> traffic = new CopyOnWriteArrayList<>();
    try (Relay relay = new Relay(server.process())) {
      relay.requests = traffic::add;
      Member writer = new Member(instances, relay.uri());
      Member other = member();

      writer.cache.put("public key", "secret value");
      other.hear(writer);
      writer.hear(other);

      assertThat(writer.cache.get("public key")).isEqualTo("secret value");
      assertThat(String.join("", traffic)).contains("public key").doesNotContain("secret");
      writer.manager.close();
    }
  }

  @Test
  void otherCachesAndNamespacesHearNothing() {
    Member sender = member();
    Member neighbour = member("redis.namespace=another");
    Member other = member();
    var sibling = other.manager.createCache("prices", UNTYPED);
    sibling.putIfAbsent("k", "old");
    neighbour.fill("k");

    sender.cache.clear();

    other.hear(sender);
    neighbour.hear(member("redis.namespace=another"));
    assertThat(sibling.get("k")).isEqualTo("old");
    assertThat(neighbour.cache.get("k")).isEqualTo("old");
  }

  @Test
  void remoteDropsFireRemovedButForClearAndNeverCallTheWriter() {
    var listener = new RecordingListener<Object, Object>();
    var database = new Database();
    Member other = member(database.configuration().withListener(listener.synchronous()));
    Member sender = member();
    other.cache.tagged("tag").get("tagged");
    Stream.of("key", "page:1", "rest").forEach(other.cache::get);
    listener.drain();

    sender.cache.put("key", "new");
    sender.cache.invalidateTag("tag");
    sender.cache.invalidateMatching("page:*");
    assertThat(listener.await(3))
        .containsExactlyInAnyOrder("REMOVED key=0", "REMOVED tagged=0", "REMOVED page:1=0");
    sender.cache.removeAll();
    assertThat(listener.await(1)).containsExactly("REMOVED rest=0");
    other.hear(sender);

    other.cache.get("last");
    sender.cache.clear();
    other.hear(sender);
    assertThat(other.cache.size()).isZero();
    other.cache.get("last");
    assertThat(listener.await(2)).containsExactly("CREATED last=0", "CREATED last=0");
    assertThat(database.writes).isEmpty();
  }

  @Test
  void loadsAndRefreshesTellNobodyButPutIfAbsentThroughAWriterDoes() {
    var database = new Database();
    Member sender = member(database.configuration().withRefreshAfterWrite(Duration.ofMillis(1)));
    Member other = member();
    other.fill("loaded", "k", "written");

    sender.cache.get("loaded");
    process(sender.cache, MutableEntry::getValue);
    database.version.set(1);
    instances.caches.clock.advance(HOUR);
    eventually(() -> assertThat(sender.cache.get("loaded")).isEqualTo(1));
    sender.cache.putIfAbsent("written", 2);

    other.hear(sender);
    assertThat(other.cache.keys("*")).containsOnly("loaded", "k");
  }

  @TestFactory
  Stream<DynamicTest> messageOvertakesARunningLoad() {
    Member sender = member();
    Member other = member();
    return Stream.of(
            drops("key", c -> c.remove("k")),
            drops("tag", c -> c.invalidateTag("tag")),
            drops("pattern", c -> c.invalidateMatching("k*")),
            drops("removeAll", Cache::removeAll),
            drops("clear", Cache::clear))
        .map(
            call ->
                DynamicTest.dynamicTest(
                    call.name,
                    () -> {
                      var source = new CompletableFuture<Object>();
                      var load =
                          other
                              .cache
                              .tagged("tag")
                              .async()
                              .computeIfAbsent("k", DEFAULT, k -> source);

                      call.action.accept(sender.cache);
                      other.hear(sender);
                      source.complete("stale");

                      assertThat(load.join()).isEqualTo("stale");
                      assertThat(other.cache.get("k")).isNull();
                    }));
  }

  @Test
  void messageWaitsForNoHolderOfItsKeyWhoThenStoresNothing() {
    var listener = new RecordingListener<Object, Object>();
    Member other = member(UNTYPED.withListener(listener.asynchronous()));
    Member sender = member();
    other.fill("k");
    Runnable finish = Waiting.holdKey(other.cache, "k", "derived");

    sender.cache.put("k", "new");
    other.hear(sender);
    assertThat(other.cache.get("k")).isNull();
    finish.run();

    assertThat(other.cache.get("k")).isNull();
    assertThat(listener.await(3))
        .containsExactly("CREATED k=old", "UPDATED k=old>derived", "REMOVED k=derived");
    sender.awaitMiss("k");
  }

  @Test
  void stuckListenerDelaysNoMessage() {
    var released = new CompletableFuture<Void>();
    var listener =
        new RecordingListener<Object, Object>(
            event -> {
              if (event.startsWith("REMOVED")) {
                released.join();
              }
            });
    Member other = member(UNTYPED.withListener(listener.synchronous()));
    Member sender = member();
    other.fill("first", "second");
    try {
      sender.cache.remove("first");
      other.hear(sender);
      sender.cache.remove("second");
      other.awaitMiss("second");
    } finally {
      released.complete(null);
    }
  }

  @Test
  void processorMayRemoveEverythingIncludingItsOwnKey() {
    Member member = member(new Database().configuration());
    member.cache.get("k");

    inBackground(
            () -> {
              process(member.cache, entry -> member.cache.removeAll());
              return null;
            })
        .join();

    assertThat(member.cache.size()).isZero();
  }

  @Test
  void keysOfAnyKindAreDroppedOneByOne() {
    Member sender = member("redis.allowed-classes=" + Sku.class.getName());
    Member other = member("redis.allowed-classes=" + Sku.class.getName());
    List<Object> keys =
        List.of(
            1,
            1L,
            "1",
            "\ud800",
            UUID.randomUUID(),
            DayOfWeek.MONDAY,
            List.of(1, 2),
            new SimpleKey("a", 1),
            new Sku("a", 1),
            new Sku("a".repeat(500), 1));
    other.fill(keys.toArray());

    for (int i = 0; i < keys.size(); i++) {
      sender.cache.remove(keys.get(i));
      other.hear(sender);
      assertThat(other.cache.get(keys.get(i))).isNull();
      assertThat(other.cache.size()).isEqualTo(keys.size() - i - 1);
    }
    assertThat(log.messages()).isEmpty();
  }

  @Test
  void keyOfAClassThatIsNotAllowedIsFoundByItsName() {
    Member other = member();
    other.fill(new Sku("a", 1), new Sku("a", 2), new Sku("a", 3));
    Member sender = member();
    Member lenient = member("redis.allowed-classes=" + Sku.class.getName());

    sender.cache.put(new Sku("a", 1), "new");
    lenient.cache.put(new Sku("a", 2), "new");

    other.hear(sender);
    other.hear(lenient);
    assertThat(other.cache).extracting(Cache.Entry::getKey).containsOnly(new Sku("a", 3));
    assertThat(log.messages()).singleElement().asString().contains("search all", "allowed-classes");
  }

  @Test
  void keyWithoutANameDropsAllKeysButScalars() {
    Member sender = member();
    Member other = member();
    Object key = List.of(Thread.currentThread());
    other.fill(key, "text");

    sender.cache.put(key, "new");

    other.hear(sender);
    assertThat(sender.cache.get(key)).isEqualTo("new");
    assertThat(other.cache).extracting(Cache.Entry::getKey).containsOnly("text");
    assertThat(log.messages()).anyMatch(message -> message.contains("redis.key-codec"));
  }

  @Test
  void keyThatOnlyAKeyCodecNamesIsFoundByItsName() {
    String codec = "redis.key-codec=" + BytesAsText.class.getName();
    Member sender = member(codec);
    Member other = member(codec);
    byte[] kept = {2};
    other.fill(new byte[] {1}, kept);

    sender.cache.remove(new byte[] {1});

    other.hear(sender);
    assertThat(other.cache.size()).isOne();
    assertThat(other.cache.get(kept)).isEqualTo("old");
  }

  @Test
  void keyTooLongForAMessageDropsEverything() {
    Member sender = member();
    Member other = member();
    String key = "€".repeat(30_000);
    other.fill(key);

    sender.cache.remove(key);

    other.awaitMiss(key);
  }

  @Test
  void lastChangesLeaveWithAClosingManagerWhichDisturbsNothingElse() {
    Member other = member();
    other.fill("k", "bystander");
    Member job = member();

    job.cache.remove("k");
    job.manager.close();

    other.awaitMiss("k");
    assertThat(other.cache.get("bystander")).isEqualTo("old");
    assertThat(server.admin().zcard(Layout.broadcastKey(instances.namespace, "members"))).isOne();
    other.manager.close();
    assertThat(server.admin().keys("*")).allMatch(key -> server.admin().ttl(key) > 0).hasSize(1);
  }

  @Test
  void destroyingACacheEmptiesItElsewhereEvenIfItWasNeverOpenedHere() {
    Member other = member();
    other.fill("k");

    instances
        .manager(server.uri(), "defaults.store=heap", "caches.orders.broadcast=true")
        .destroyCache("orders");

    other.awaitMiss("k");
  }

  /** Names byte arrays by their contents. */
  public static final class BytesAsText implements Function<Object, String> {
    @Override
    public String apply(Object key) {
      return key instanceof byte[] bytes ? new String(bytes, ISO_8859_1) : null;
    }
  }

  private static final class Database
      implements CacheLoader<Object, Object>, CacheWriter<Object, Object> {
    final AtomicInteger version = new AtomicInteger();
    final List<Object> writes = new CopyOnWriteArrayList<>();

    MayflyConfiguration<Object, Object> configuration() {
      return MayflyConfiguration.from(
          new MutableConfiguration<>()
              .setReadThrough(true)
              .setCacheLoaderFactory(() -> this)
              .setWriteThrough(true)
              .setCacheWriterFactory(() -> this));
    }

    @Override
    public Object load(Object key) {
      return version.get();
    }

    @Override
    public Map<Object, Object> loadAll(Iterable<?> keys) {
      return Map.of(keys.iterator().next(), version.get());
    }

    @Override
    public void write(Cache.Entry<?, ?> entry) {
      writes.add(entry.getKey());
    }

    @Override
    public void writeAll(Collection<Cache.Entry<?, ?>> entries) {
      entries.forEach(this::write);
    }

    @Override
    public void delete(Object key) {
      writes.add(key);
    }

    @Override
    public void deleteAll(Collection<?> keys) {
      writes.addAll(keys);
    }
  }
}
