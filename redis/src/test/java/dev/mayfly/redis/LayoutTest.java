package dev.mayfly.redis;

import static dev.mayfly.redis.Instances.UNTYPED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.testing.RecordingListener;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.cache.CacheManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.clients.jedis.Jedis;

/** Pins what docs/redis.md describes. A change here needs a new format version. */
final class LayoutTest {
  @RegisterExtension static final SharedServer server = new SharedServer();
  @RegisterExtension final Instances instances = new Instances();

  record Seat(String row, int number) implements Serializable {}

  private MayflyCache<Object, Object> open(String namespace, String name) {
    CacheManager manager =
        instances.manager(
            server.uri(), "redis.namespace=" + namespace, "redis.allowed-classes=dev.mayfly.**");
    return MayflyCache.of(manager.createCache(name, UNTYPED));
  }

  private static Map<String, String> strings() {
    return server.admin().keys("*:entry:*").stream()
        .collect(Collectors.toMap(key -> key, server.admin()::get));
  }

  @Test
  void commonTypesAreReadableText() {
    var cache = open("shop", "prices");
    cache.put("apple", "äpfel");
    cache.put(42L, 7);
    cache.put(42, 7L);
    cache.put(true, 1.5);
    cache.set(new UUID(1, 2), new byte[] {'a', 'b'}, Lifetime.FOREVER);

    assertThat(strings())
        .isEqualTo(
            Map.of(
                "shop:v1:entry:{prices:0}:s:apple", ".s:äpfel",
                "shop:v1:entry:{prices:0}:l:42", ".i:7",
                "shop:v1:entry:{prices:14}:i:42", ".l:7",
                "shop:v1:entry:{prices:28}:z:true", ".d:0x1.8p0",
                "shop:v1:entry:{prices:13}:u:00000000-0000-0001-0000-000000000002", "!b:ab"));
  }

  @Test
  void otherKeysAreDescribedByTheirContents() {
    var cache = open("shop", "prices");
    cache.put(new Seat("it's", 7), 1);
    cache.put(List.of(Set.of(2, 1), Map.of("a", DayOfWeek.MONDAY), LocalDate.of(2020, 1, 2)), 1);
    cache.put(List.of("x".repeat(300)), 1);

    assertThat(strings().keySet())
        .map(key -> key.substring(key.indexOf("}:") + 2))
        .containsExactlyInAnyOrder(
            "o:dev.mayfly.redis.LayoutTest$Seat(i:7,'it\\u0027s')",
            "o:[set[i:1,i:2],map[('a'=java.time.DayOfWeek.MONDAY)],java.time.LocalDate'2020-01-02']",
            "h:hz0dbki1Cwe9xARyh3jzft2FtuMos5XjxWEGNSA3-_g");
  }

  @Test
  void javaCodecSerializesTheKeyBeforeTheValue() throws IOException {
    instances
        .cache(server.uri(), UNTYPED, "redis.allowed-classes=dev.mayfly.**", "defaults.codec=java")
        .put(new Seat("a", 1), BigDecimal.ONE);

    byte[] key = serialize(new Seat("a", 1));
    var expected = new ByteArrayOutputStream();
    expected.write(".k".getBytes(UTF_8));
    expected.write(ByteBuffer.allocate(4).putInt(key.length).array());
    expected.write(key);
    expected.write("j:".getBytes(UTF_8));
    expected.write(serialize(BigDecimal.ONE));
    String name = strings().keySet().iterator().next();
    assertThat(server.admin().get(name.getBytes(UTF_8))).isEqualTo(expected.toByteArray());
  }

  static byte[] serialize(Object object) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(object);
    }
    return bytes.toByteArray();
  }

  @Test
  void leasesAndEventsShareTheTagOfTheirEntry() {
    var cache = open("shop", "prices");
    cache.registerCacheEntryListener(new RecordingListener<>().synchronous());
    Instant deadline = Instant.parse("2100-01-01T00:00:00Z");
    cache.set("apple", 3L, Lifetime.until(deadline));
    Jedis admin = server.admin();

    assertThat(admin.pexpireTime("shop:v1:entry:{prices:0}:s:apple"))
        .isEqualTo(deadline.toEpochMilli());
    assertThat(admin.zscore("shop:v1:due:{prices:0}", "s:apple"))
        .isEqualTo((double) deadline.toEpochMilli());
    assertThat(admin.hgetAll("shop:v1:shadow:{prices:0}")).isEqualTo(Map.of("s:apple", "!l:3"));
    assertThat(admin.xrange("shop:v1:log:{prices:0}", "-", "+").get(0).getFields())
        .containsOnlyKeys("sequence", "type", "name", "origin", "old", "new")
        .containsAllEntriesOf(
            Map.of("sequence", "1", "type", "CREATED", "name", "s:apple", "new", "!l:3"));
    String lease =
        cache.invoke("apple", (e, a) -> admin.hget("shop:v1:control:{prices:0}", "s:apple"));
    assertThat(lease).matches("P \\d{13} \\S+");
    for (String part : List.of("log", "due", "shadow")) {
      assertThat(admin.pttl("shop:v1:" + part + ":{prices:0}")).isBetween(1L, 180_000L);
    }
  }

  @Test
  void namesAreEscaped() {
    open("a:b", "c*}é").put("apple", 1);

    assertThat(strings()).containsOnlyKeys("a%3Ab:v1:entry:{c%2A%7D%u00E9:0}:s:apple");
  }

  @Test
  void noNameReachesAnotherCachesKeys() {
    List<String> names = List.of("a", "a*", "a?", "a}:b", "a:1", "a%2A", "[a]", "ab", "a\\", "");
    List<MayflyCache<Object, Object>> caches = new ArrayList<>();
    names.forEach(name -> caches.add(open("shop", name)));
    Stream.of("shop*", "shop:v1", "sho").forEach(namespace -> caches.add(open(namespace, "a")));
    caches.forEach(cache -> cache.put("k}:*", caches.indexOf(cache)));

    for (var cache : caches) {
      assertThat(cache)
          .map(entry -> entry.getKey() + "=" + entry.getValue())
          .containsExactly("k}:*=" + caches.indexOf(cache));
      cache.getCacheManager().destroyCache(cache.getName());
      assertThat(strings()).hasSize(caches.size() - caches.indexOf(cache) - 1);
    }
  }
}
