package dev.mayfly.redis;

import static dev.mayfly.redis.Instances.UNTYPED;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.redis.KeysTest.Hooked;
import dev.mayfly.redis.KeysTest.Pair;
import dev.mayfly.redis.OddKeys.Call;
import dev.mayfly.redis.OddKeys.Customer;
import dev.mayfly.redis.OddKeys.Email;
import dev.mayfly.redis.OddKeys.Filter;
import dev.mayfly.redis.OddKeys.Labelled;
import dev.mayfly.redis.OddKeys.LazyHash;
import dev.mayfly.redis.OddKeys.Search;
import dev.mayfly.redis.OddKeys.Side;
import dev.mayfly.testing.RecordingListener;
import dev.mayfly.testing.RedisServer;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.io.File;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.sql.Timestamp;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Base64;
import java.util.BitSet;
import java.util.Currency;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import javax.cache.CacheManager;
import org.hibernate.KeyType;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.Cache;
import org.hibernate.annotations.CacheConcurrencyStrategy;
import org.hibernate.annotations.NaturalId;
import org.hibernate.annotations.NaturalIdCache;
import org.hibernate.cfg.Configuration;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.cache.support.NullValue;
import redis.clients.jedis.Jedis;

/**
 * What the resource {@code release-0.1.0.dump} holds, and the program that made it.
 *
 * <p>To make it again, compile this class and those it uses against the jars of release 0.1.0, with
 * its test jar, and run {@link #main} on them. Each line that it prints has one key of the server,
 * its deadline and its {@code DUMP}.
 */
@SuppressWarnings("JavaUtilDate")
final class Release010 {
  static final Instant DEADLINE = Instant.parse("2100-01-01T00:00:00Z");

  /** Their names stay. Each maps to its index. */
  static final List<Object> USUAL_KEYS =
      List.of(
          "apple",
          "é'\\}😀",
          "\uD800",
          42,
          42L,
          (short) 42,
          (byte) 42,
          'c',
          1.5,
          1.5f,
          true,
          new UUID(1, 2),
          new BigDecimal("1.50"),
          BigInteger.TEN,
          DayOfWeek.MONDAY,
          String.class,
          Locale.UK,
          Locale.ROOT,
          Currency.getInstance("EUR"),
          URI.create("shop://Tea/a%2fb?c"),
          new File("a/b"),
          BitSet.valueOf(new long[] {5}),
          new Date(5),
          new Timestamp(1_000_007),
          LocalDate.of(2027, 1, 4),
          Duration.ofSeconds(90),
          DEADLINE.atZone(ZoneId.of("Europe/Paris")),
          Optional.of("a"),
          OptionalInt.of(1),
          List.of("it's", List.of(1L)),
          List.of("x".repeat(300)),
          Set.of(1, 2, 3),
          Map.of("a", 1, "b", 2),
          new Pair("a", null),
          new Search(new Pair(DayOfWeek.FRIDAY, "Tea"), 2026, 2027),
          SimpleKey.EMPTY,
          new SimpleKey("a", 1, null),
          new SimpleKey(new byte[] {1}, new String[] {"a"}));

  /** Their names held too much or too little. Each maps to its index. */
  static final List<Object> RENAMED_KEYS =
      List.of(
          new Customer(1L, "Ann"),
          new LazyHash("a").used(),
          new Email("Ann@Shop"),
          new Labelled(1, "a"),
          new Hooked(1),
          Side.LEFT,
          GregorianCalendar.from(DEADLINE.atZone(ZoneId.of("Europe/Paris"))),
          new SimpleKey(1, new int[] {1}));

  /** Each is stored under its index. */
  static final List<Object> VALUES =
      List.of(
          "",
          "é😀",
          "\uD800",
          Long.MIN_VALUE,
          7,
          -0d,
          false,
          new UUID(1, 2),
          new byte[] {0, -1},
          new int[] {1},
          new BigDecimal("1234567890123456.78"),
          NullValue.INSTANCE,
          new Pair(Optional.of(1), OptionalInt.empty()),
          new TreeMap<>(Map.of("a", List.of(DayOfWeek.MONDAY))),
          Map.of("a", 1).keySet(),
          new Customer(1L, "Ann"),
          new Hooked(2));

  @Entity(name = "Tea")
  @Cache(usage = CacheConcurrencyStrategy.READ_WRITE)
  @NaturalIdCache
  static class Tea {
    @Id long id = 1;
    @NaturalId String code = "green";
    BigDecimal price = BigDecimal.TEN;
    LocalDate picked = LocalDate.EPOCH;

    @ElementCollection
    @Cache(usage = CacheConcurrencyStrategy.NONSTRICT_READ_WRITE)
    List<String> notes = new ArrayList<>(List.of("grassy"));
  }

  private Release010() {}

  static CacheManager manager(Instances instances, String uri, String... settings) {
    List<String> all = new ArrayList<>(List.of(settings));
    all.addAll(
        List.of(
            "redis.namespace=shop",
            "redis.allowed-classes=dev.mayfly.redis.*,java.io.File,jakarta.persistence.*"));
    return instances.manager(uri, all.toArray(String[]::new));
  }

  static MayflyCache<Object, Object> cache(CacheManager manager, String name) {
    return MayflyCache.of(manager.createCache(name, UNTYPED));
  }

  static SessionFactory hibernate(CacheManager manager, String schemaAction) {
    var configuration =
        new Configuration()
            .addAnnotatedClass(Tea.class)
            .setProperty("jakarta.persistence.jdbc.url", "jdbc:h2:mem:" + UUID.randomUUID())
            .setProperty("hibernate.hbm2ddl.auto", schemaAction)
            .setProperty("hibernate.cache.use_query_cache", "true")
            .setProperty("hibernate.cache.region.factory_class", "jcache")
            .setProperty("hibernate.javax.cache.missing_cache_strategy", "create");
    configuration.getProperties().put("hibernate.javax.cache.cache_manager", manager);
    return configuration.buildSessionFactory();
  }

  static List<Object> readTea(Session session) {
    return List.of(
        session.find(Tea.class, "green", KeyType.NATURAL).price.intValue(),
        List.copyOf(session.find(Tea.class, 1L).notes),
        session
            .createQuery("select code from Tea where picked = :day", String.class)
            .setParameter("day", LocalDate.EPOCH)
            .setCacheable(true)
            .getSingleResult(),
        session
            .createNativeQuery("select code, id, price, picked from Tea", Object[].class)
            .setCacheable(true)
            .getSingleResult()[0]);
  }

  public static void main(String[] arguments) {
    var instances = new Instances();
    try (RedisServer server = RedisServer.start();
        Jedis admin = Instances.connect(server)) {
      fill(manager(instances, server.uri(), "caches.rates.expire-after-write=36500d"));
      Base64.Encoder base64 = Base64.getEncoder();
      for (String key : new TreeSet<>(admin.keys("*"))) {
        System.out.printf(
            "%s %d %s%n",
            base64.encodeToString(key.getBytes(UTF_8)),
            key.contains(":entry:") ? admin.pexpireTime(key) : -1,
            base64.encodeToString(admin.dump(key)));
      }
      instances.afterEach(null);
    }
  }

  private static void fill(CacheManager manager) {
    Lifetime lifetime = Lifetime.until(DEADLINE);
    var usual = cache(manager, "usual keys");
    USUAL_KEYS.forEach(key -> usual.set(key, USUAL_KEYS.indexOf(key), lifetime));
    var renamed = cache(manager, "renamed");
    RENAMED_KEYS.forEach(key -> renamed.set(key, RENAMED_KEYS.indexOf(key), lifetime));
    renamed.put(new Customer(2L, "Bob"), "for ever");
    renamed.put(new Call("an"), "an's");
    renamed.put(new Filter("a"), "by identity");
    var values = cache(manager, "values");
    VALUES.forEach(value -> values.set(VALUES.indexOf(value), value, lifetime));
    values.put("eternal", 41L);
    cache(manager, "rates").put("configured", 1);

    var heard = cache(manager, "heard");
    heard.registerCacheEntryListener(new RecordingListener<>().synchronous());
    heard.set("session", "open", lifetime);

    SessionFactory hibernate = hibernate(manager, "create");
    hibernate.inTransaction(session -> session.persist(new Tea()));
    // A query's result counts only if it is younger than its table's last change.
    Waiting.until(System.currentTimeMillis());
    hibernate.fromTransaction(Release010::readTea);
  }
}
