package dev.mayfly.redis;

import static dev.mayfly.MayflyConfiguration.CodecType.JSON;
import static dev.mayfly.redis.Instances.UNTYPED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.MayflyConfiguration.CodecType;
import dev.mayfly.ValueCodec;
import dev.mayfly.testing.RecordingLog;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import javax.cache.Cache;
import javax.cache.CacheException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.cache.support.NullValue;

public final class CodecsTest {
  private static final String ALLOWED = "redis.allowed-classes=dev.mayfly.redis.*";
  private static final String SEATS = "dev.mayfly.redis.CodecsTest$SeatCodec";
  private static final Seat SEAT = new Seat("A", 12);

  @RegisterExtension static final SharedServer server = new SharedServer();
  @RegisterExtension final Instances instances = new Instances();
  @RegisterExtension final RecordingLog log = new RecordingLog();

  public record Seat(String row, int number) {}

  record Sofa(String row, int number, String fabric) {}

  public static final class SeatCodec implements ValueCodec<Seat> {
    @Override
    public byte[] encode(Seat seat) {
      return (seat.row() + "/" + seat.number()).getBytes(UTF_8);
    }

    @Override
    public Seat decode(byte[] bytes) {
      String[] parts = new String(bytes, UTF_8).split("/", 2);
      return new Seat(parts[0], Integer.parseInt(parts[1]));
    }
  }

  /** Not Serializable. */
  static final class Ticket {
    final String code;

    Ticket(String code) {
      this.code = code;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Ticket ticket && ticket.code.equals(code);
    }

    @Override
    public int hashCode() {
      return code.hashCode();
    }
  }

  private MayflyCache<Object, Object> open(String codec) {
    return instances.cache(server.uri(), UNTYPED, ALLOWED, "defaults.codec=" + codec);
  }

  private static String onlyKey() {
    return server.admin().keys("*:entry:*").iterator().next();
  }

  private static String record() {
    return server.admin().get(onlyKey());
  }

  @Test
  void defaultCodecIsBinaryAndNeedsNoSerializable() {
    var cache = instances.cache(server.uri(), UNTYPED, ALLOWED);
    cache.put("k", new Ticket("t"));

    assertThat(record()).startsWith(".m:");
    assertThat(cache.get("k")).isEqualTo(new Ticket("t"));
    assertThatThrownBy(() -> open("java").put("k", new Ticket("t")))
        .isInstanceOf(CacheException.class);
  }

  @Test
  void changingTheCodecLosesNoEntry() {
    List<String> names = List.of("binary", "json", "java", SEATS);
    var caches = names.stream().map(this::open).toList();
    for (int i = 0; i < names.size(); i++) {
      caches.get(i).put(names.get(i), SEAT);
    }

    assertThat(caches).allSatisfy(cache -> assertThat(names).map(cache::get).containsOnly(SEAT));
  }

  @ParameterizedTest
  @EnumSource
  void keyNeedsNoSerializableUnderAnyCodec(CodecType codec) {
    var cache = instances.cache(server.uri(), UNTYPED.withCodec(codec), ALLOWED);
    cache.put(new Ticket("t"), 1L);

    assertThat(open("binary")).map(Cache.Entry::getKey).containsExactly(new Ticket("t"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"binary", "json", "java", SEATS})
  void springsNullStaysItselfUnderAnyCodec(String codec) {
    var cache = open(codec);
    cache.put("k", NullValue.INSTANCE);

    assertThat(cache.get("k")).isSameAs(NullValue.INSTANCE);
  }

  @Test
  void usersCodecIsNamedInTheRecordAndIsRunElsewhereOnlyIfAllowed() {
    open(SEATS).put("k", SEAT);

    assertThat(record()).isEqualTo(".c:" + SEATS + " A/12");
    assertThat(instances.cache(server.uri(), UNTYPED).get("k")).isNull();
    assertThat(log.messages()).singleElement().asString().contains("another ValueCodec");
  }

  @Test
  void usersCodecSeesStringsAndItsFailuresNameTheCache() {
    var failing =
        new ValueCodec<Object>() {
          @Override
          public byte[] encode(Object value) throws IOException {
            throw new IOException();
          }

          @Override
          public Object decode(byte[] bytes) {
            return bytes;
          }
        };
    var cache = instances.cache(server.uri(), UNTYPED.withCodec(failing));

    assertThatThrownBy(() -> cache.put("k", "text"))
        .isInstanceOf(CacheException.class)
        .hasMessageContaining("'orders'")
        .hasCauseInstanceOf(IOException.class);
  }

  @Test
  void jsonIsPlainAndOtherProgramsMayWriteItForATypedCache() {
    var cache =
        instances.cache(
            server.uri(), MayflyConfiguration.of(String.class, Seat.class).withCodec(JSON));
    cache.put("k", SEAT);

    assertThat(record()).startsWith(".n:").endsWith(" {\"row\":\"A\",\"number\":12}");
    server.admin().set(onlyKey(), ".n: {\"row\":\"B\",\"number\":1}");
    assertThat(cache.get("k")).isEqualTo(new Seat("B", 1));
  }

  @Test
  void jsonNeverBuildsAClassThatOnlyTheBytesName() {
    var cache = instances.cache(server.uri(), UNTYPED.withCodec(JSON));
    cache.put("k", 1L);
    server.admin().set(onlyKey(), ".n: {\"@class\":\"%s\"}".formatted(Seat.class.getName()));

    assertThatThrownBy(() -> cache.get("k")).hasMessageContaining("allowed-classes");
  }

  @Test
  void jsonOfAnotherVersionOfAClassCountsAsAbsent() {
    var cache = open("json");
    cache.put("k", List.of(SEAT));
    server.admin().set(onlyKey(), record().replace("$Seat", "$Sofa"));

    assertThat(cache.get("k")).isNull();
    assertThat(log.messages()).singleElement().asString().contains("another version");
  }

  @Test
  void jsonRefusesWhatItWouldBringBackChanged() {
    assertThatThrownBy(() -> open("json").put("k", Map.of(1L, "one")))
        .hasMessageContainingAll("'orders'", "maps' keys", "codec = binary");
  }
}
