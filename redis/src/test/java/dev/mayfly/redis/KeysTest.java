package dev.mayfly.redis;

import static dev.mayfly.redis.Instances.UNTYPED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.MayflyCache;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.math.BigDecimal;
import java.net.URI;
import java.time.DayOfWeek;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Date;
import java.util.HashMap;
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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.cache.interceptor.SimpleKey;

final class KeysTest {
  @RegisterExtension static final SharedServer server = new SharedServer();
  @RegisterExtension final Instances instances = new Instances();

  record Pair(Object first, Object second) {}

  /** Equal whatever its case. */
  record Tag(String text) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Tag tag && text.equalsIgnoreCase(tag.text);
    }

    @Override
    public int hashCode() {
      return text.length();
    }
  }

  public static final class TagCodec implements Function<Object, String> {
    @Override
    public String apply(Object key) {
      return key instanceof Tag tag ? tag.text().toLowerCase(Locale.ROOT) : null;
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

  private MayflyCache<Object, Object> open(String codec) {
    return instances.cache(
        server.uri(), UNTYPED, "redis.allowed-classes=dev.mayfly.**", "redis.key-codec=" + codec);
  }

  @SuppressWarnings({"JdkObsolete", "JavaUtilDate"})
  static Stream<Pair> equalKeys() {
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
        new Pair(new SimpleKey(List.of("a"), null), new SimpleKey(Arrays.asList("a"), null)));
  }

  @ParameterizedTest
  @MethodSource("equalKeys")
  void equalKeysFindOneEntry(Pair keys) {
    assertThat(keys.first()).isEqualTo(keys.second());
    open("none").put(keys.first(), "found");

    assertThat(open("none").get(keys.second())).isEqualTo("found");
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
  void codecGivesAKeyItsOwnIdeaOfEquality() {
    var cache = open(TagCodec.class.getName());
    cache.put(new SimpleKey(new Tag("Java"), 1), "found");

    assertThat(cache.get(new SimpleKey(new Tag("JAVA"), 1))).isEqualTo("found");
    assertThat(cache.get(new SimpleKey(new Tag("JAVA"), 2))).isNull();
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
