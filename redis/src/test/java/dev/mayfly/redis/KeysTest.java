package dev.mayfly.redis;

import static dev.mayfly.redis.Instances.UNTYPED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.mayfly.MayflyCache;
import dev.mayfly.redis.OddKeys.AnyOrder;
import dev.mayfly.redis.OddKeys.Call;
import dev.mayfly.redis.OddKeys.Customer;
import dev.mayfly.redis.OddKeys.Email;
import dev.mayfly.redis.OddKeys.Filter;
import dev.mayfly.redis.OddKeys.Friendship;
import dev.mayfly.redis.OddKeys.Hour;
import dev.mayfly.redis.OddKeys.InOrder;
import dev.mayfly.redis.OddKeys.Labelled;
import dev.mayfly.redis.OddKeys.LazyHash;
import dev.mayfly.redis.OddKeys.LazyPath;
import dev.mayfly.redis.OddKeys.Names;
import dev.mayfly.redis.OddKeys.Price;
import dev.mayfly.redis.OddKeys.Regular;
import dev.mayfly.redis.OddKeys.Search;
import dev.mayfly.redis.OddKeys.Side;
import dev.mayfly.redis.OddKeys.TenantList;
import dev.mayfly.redis.OddKeys.Weekday;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.URI;
import java.time.DayOfWeek;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.cache.CacheException;
import javax.security.auth.x500.X500Principal;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.cache.interceptor.SimpleKey;

final class KeysTest {
  @RegisterExtension static final SharedServer server = new SharedServer();
  @RegisterExtension final Instances instances = new Instances();

  record Pair(Object first, Object second) {}

  public static final class FilterCodec implements Function<Object, String> {
    @Override
    public String apply(Object key) {
      return key instanceof Filter filter ? "filter:" + filter.text : null;
    }
  }

  /** Keeps all that it is in a transient field. */
  static final class Hooked implements Serializable {
    private static final long serialVersionUID = 1L;
    private transient int number;

    Hooked(int number) {
      this.number = number;
    }

    private void writeObject(ObjectOutputStream out) throws IOException {
      out.writeInt(number);
    }

    private void readObject(ObjectInputStream in) throws IOException {
      number = in.readInt();
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Hooked hooked && number == hooked.number;
    }

    @Override
    public int hashCode() {
      return number;
    }
  }

  /** Reads back as another key. */
  record Forgetful(int number) implements Serializable {
    private Object readResolve() {
      return new Forgetful(0);
    }
  }

  private MayflyCache<Object, Object> open(String codec) {
    return instances.cache(
        server.uri(), UNTYPED, "redis.allowed-classes=dev.mayfly.**", "redis.key-codec=" + codec);
  }

  @SuppressWarnings({"JdkObsolete", "JavaUtilDate"})
  static Stream<Pair> equalKeys() throws IOException {
    byte[] ip = {127, 0, 0, 1};
    String shared = "text";
    Map<Integer, Integer> roomy = new HashMap<>(1024);
    roomy.putAll(Map.of(1, 1, 17, 2, 100, 3));
    return Stream.of(
        new Pair(new Pair(shared, shared), new Pair(shared, new String(shared.toCharArray()))),
        new Pair(List.of(1, 2), new LinkedList<>(List.of(1, 2))),
        new Pair(List.of(1, 2), new ArrayList<>(List.of(0, 1, 2)).subList(1, 3)),
        new Pair(new LinkedHashSet<>(List.of(1, 2)), new LinkedHashSet<>(List.of(2, 1))),
        new Pair(roomy, new TreeMap<>(roomy).descendingMap()),
        new Pair(new Date(5), new java.sql.Date(5)),
        new Pair(Optional.of(List.of(1)), Optional.of(Arrays.asList(1))),
        new Pair(URI.create("SHOP://Tea:080/a%2fb"), URI.create("shop://tea:80/a%2Fb")),
        new Pair(new Hooked(1), new Hooked(1)),
        new Pair(new Call("an"), new Call("an")),
        new Pair(new Customer(1L, "Ann"), befriended(new Customer(1L, "Anne"))),
        new Pair(new Customer(null, "Ann"), befriended(new Customer(null, "Ann"))),
        new Pair(new Customer(1L, "Ann"), new Regular(1L, 7)),
        new Pair(new LazyHash("a"), new LazyHash("a").used()),
        new Pair(new LazyPath("a/b"), new LazyPath("a\\b")),
        new Pair(new Email("ann@shop"), new Email(" Ann@Shop")),
        new Pair(new Price("1.5"), new Price("1.50")),
        new Pair(new Labelled(1, "a"), new Labelled(1, "b")),
        new Pair(new Names(new Customer(1L, "Ann")), new Names(new Customer(2L, "Ann"))),
        new Pair(new Search(new Labelled(1, "a")), new Search(new Labelled(1, "b"))),
        new Pair(new GregorianCalendar(2027, 0, 32), new GregorianCalendar(2027, 1, 1)),
        new Pair(InetAddress.getByAddress("a", ip), InetAddress.getByAddress("b", ip)),
        new Pair(new SimpleKey(1, new String[] {"a"}), new SimpleKey(1, new Object[] {"a"})),
        new Pair(new SimpleKey(List.of("a"), null), new SimpleKey(Arrays.asList("a"), null)));
  }

  private static Customer befriended(Customer customer) {
    customer.friends.add(customer);
    return customer;
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("equalKeys")
  void equalKeysFindOneEntry(Pair keys) {
    open("none").put(keys.first(), "found");
    var other = open("none");

    assertThat(other.get(keys.second())).isEqualTo("found");
    assertThat(other).singleElement().matches(entry -> entry.getKey().equals(keys.second()));
    // Last, since equals may fill a field.
    assertThat(keys.first()).isEqualTo(keys.second());
  }

  static Stream<Arguments> keysWithoutAName() {
    return Stream.of(
        arguments(
            new Filter("secret"), "a dev.mayfly.redis.OddKeys$Filter is compared by identity"),
        arguments(new SimpleKey(1, new Filter("secret")), "SimpleKey.params[] (a dev.mayfly"),
        arguments(new byte[1], "a byte[] is compared by identity"),
        arguments(new Pair(1, new int[1]), "Pair.second (a int[]) is compared by identity"),
        arguments(
            new Search(new int[1]), "Search.term (a java.lang.Object) is compared by identity"),
        arguments(List.of(new StringBuilder("secret")), "StringBuilder) is compared by identity"),
        arguments(new ArrayDeque<>(List.of(1)), "is not compared as a list"),
        arguments(new IdentityHashMap<>(), "is not compared as a list"),
        arguments(new TenantList("secret"), "is not compared as a list"),
        arguments(new Pair(1, (Runnable) () -> {}), "is a lambda"),
        arguments(new X500Principal("CN=secret"), "is closed to reflection"),
        arguments(new Hour(7_200_000), "Hour.millis (a long) is compared only in part"),
        arguments(new Friendship(1, 5), "may change places with first"),
        arguments(new AnyOrder(), "is compared in any order"),
        arguments(new InOrder(), "is compared in its order"),
        arguments(new Weekday(), "differs between JVMs"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("keysWithoutAName")
  void keyWithoutANameIsRefusedByEveryCall(Object key, String reason) {
    var cache = open("none");
    List<ThrowingCallable> calls =
        List.of(() -> cache.put(key, 1), () -> cache.get(key), () -> cache.remove(key));

    for (ThrowingCallable call : calls) {
      assertThatThrownBy(call)
          .isInstanceOf(CacheException.class)
          .hasMessageContainingAll("'orders'", reason, "mayfly.redis.key-codec")
          .hasMessageNotContaining("secret");
    }
    assertThat(cache).isEmpty();
  }

  @Test
  void keyThatChangesOnItsWayToTheServerIsRefused() {
    var cache = open("none");

    assertThatThrownBy(() -> cache.put(new Forgetful(1), 1))
        .hasMessageContainingAll("'orders'", "stored and read back", "mayfly.redis.key-codec");
    assertThat(cache).isEmpty();
  }

  @Test
  void keyThatSpellsOutToGigabytesIsRefused() {
    Object doubled = "x".repeat(1_000);
    for (int i = 0; i < 30; i++) {
      doubled = new Pair(doubled, doubled);
    }
    Object key = doubled;

    assertThatThrownBy(() -> open("none").get(key)).hasMessageContaining("characters");
  }

  @Test
  void removeAllLeavesNoOddKeyBehind() throws IOException {
    var cache = open("none");
    equalKeys().forEach(keys -> cache.put(keys.second(), 1));

    cache.removeAll();

    assertThat(server.admin().keys("*:entry:*")).isEmpty();
  }

  @Test
  void differentKeysStayApartAndComeBackFromAnIteration() {
    List<Object> keys =
        List.of(
            1,
            1L,
            (short) 1,
            (byte) 1,
            1f,
            1d,
            '1',
            "1",
            "i:1",
            "",
            "?",
            "\uD800",
            "\uD801",
            "😀",
            0d,
            -0d,
            new BigDecimal("1.0"),
            new BigDecimal("1.00"),
            List.of(),
            Set.of(),
            Map.of(),
            List.of("a", "b"),
            List.of("a','b"),
            List.of("b", "a"),
            List.of(List.of("a"), "b"),
            new Pair(null, 1),
            new Pair("null", 1),
            new Hooked(1),
            new Hooked(2),
            new Call("an"),
            new Call("c0"),
            new Customer(1L, "Ann"),
            new Customer(2L, "Ann"),
            new Customer(null, "Bob"),
            new Names(new Customer(1L, "Ann")),
            new Names(new Customer(1L, "Bob")),
            Side.LEFT,
            Side.RIGHT,
            new SimpleKey(1, new int[] {1}),
            new SimpleKey(1, new Integer[] {1}),
            new SimpleKey(1, new int[0]),
            new SimpleKey(1, new long[0]),
            Locale.ROOT,
            Locale.forLanguageTag("und-Latn"),
            SimpleKey.EMPTY,
            new SimpleKey(1, 2),
            new SimpleKey(1, 2L),
            String.class,
            Optional.empty(),
            Instant.EPOCH,
            Locale.UK,
            List.of("x".repeat(999)),
            List.of("x".repeat(998)));
    Map<Object, Object> entries = keys.stream().collect(Collectors.toMap(k -> k, keys::indexOf));
    open("none").putAll(entries);

    Map<Object, Object> found = new HashMap<>();
    open("none").forEach(entry -> found.put(entry.getKey(), entry.getValue()));
    assertThat(found).hasSize(keys.size()).isEqualTo(entries);
  }

  @Test
  void everyKindOfValueComesBack() {
    var cache = open("none");
    List<Object> values =
        List.of(
            "",
            "\uD800",
            Long.MIN_VALUE,
            Double.NaN,
            -0d,
            false,
            UUID.randomUUID(),
            new byte[0],
            new int[] {1},
            new Pair(Optional.of(1), Map.of("a", 1).keySet()),
            DayOfWeek.MONDAY,
            Instant.EPOCH.atZone(java.time.ZoneId.of("Europe/Paris")));

    for (Object value : values) {
      cache.put("k", value);
      assertThat(cache.get("k")).isEqualTo(value);
    }
  }

  @Test
  void codecNamesAPartThatWouldBeRefused() {
    var cache = open(FilterCodec.class.getName());
    cache.put(new SimpleKey(new Filter("a"), 1), "found");

    assertThat(cache.get(new SimpleKey(new Filter("a"), 1))).isEqualTo("found");
    assertThat(cache.get(new SimpleKey(new Filter("b"), 1))).isNull();
    assertThat(cache.get(new SimpleKey(new Filter("a"), 2))).isNull();
  }

  @Test
  void codecOfTheWrongTypeIsRefused() {
    assertThatThrownBy(() -> open(Object.class.getName()))
        .isInstanceOf(CacheException.class)
        .hasMessageContainingAll("mayfly.redis.key-codec", "Function<Object, String>");
  }

  @Test
  void keyWithACycleIsRefused() {
    List<Object> cycle = new ArrayList<>();
    cycle.add(new Pair(cycle, 1));

    assertThatThrownBy(() -> open("none").put(cycle, 1))
        .isInstanceOf(CacheException.class)
        .hasMessageContainingAll("'orders'", "cycle", "key-codec");
  }

  @Test
  void urisThatDifferStayApart() {
    var cache = open("none");

    Stream.of("s://h/a", "s://h/A", "s://u@h/a", "s://h:1/a", "s://h/a?", "s://h/a#", "s:a", "s:b")
        .forEach(text -> assertThat(cache.putIfAbsent(URI.create(text), 1)).isTrue());
  }
}
