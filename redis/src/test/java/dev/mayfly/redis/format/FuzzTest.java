package dev.mayfly.redis.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.MayflyConfiguration.CodecType;
import dev.mayfly.internal.config.RedisSettings;
import dev.mayfly.redis.Forgery;
import java.io.Serializable;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import javax.cache.CacheException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Damages records at random. Allocation stands for both memory and time, since it can be counted
 * exactly on a busy machine. For a longer run: {@code -Dtest=FuzzTest -Drecords=1000000}.
 */
final class FuzzTest {
  private static final int RECORDS = Integer.getInteger("records", 1_500);

  /** Leaves room for loading and describing a class that the damage happens to name. */
  private static final long MOST_ALLOCATED = 8 << 20;

  private static final int VALUE_START = 3;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private final Random random = new Random(1);

  record Line(String article, int quantity, DayOfWeek day) implements Serializable {}

  static final class Order implements Serializable {
    private static final long serialVersionUID = 1L;
    static final Order NONE = new Order();

    long id = 7;
    BigDecimal total = new BigDecimal("49.99");
    Instant placed = Instant.EPOCH;
    int[] numbers = {1, 2, 3};
    List<Line> lines = new ArrayList<>(List.of(new Line("tea", 2, DayOfWeek.MONDAY)));
    Object note = new ArrayList<>(List.of("€", 5L));
  }

  record Bundle(Order order) {}

  private static Format<Object, Object> format(CodecType codec) {
    var settings =
        new RedisSettings(
            "",
            "",
            Duration.ZERO,
            Duration.ZERO,
            List.of("dev.mayfly.redis.format.*"),
            1 << 20,
            Optional.empty(),
            Optional.empty(),
            Optional.empty());
    return new Format<>(
        "orders",
        MayflyConfiguration.of(Object.class, Object.class).withCodec(codec),
        settings,
        key -> null,
        FuzzTest.class.getClassLoader());
  }

  /** Between them, every code and every form of descriptor. */
  private static List<Object> binarySamples() {
    var cyclic = new Bundle(new Order());
    cyclic.order().note = cyclic;
    var line = new Line("tea", 1, DayOfWeek.FRIDAY);
    return List.of(
        new Order(),
        cyclic,
        List.of(Order.NONE, Line.class, new Line[] {line, line}, new HashSet<>(Set.of(line))),
        new TreeMap<>(Map.of("a", Optional.of(1.5), "b", Collections.unmodifiableSet(Set.of(1)))),
        List.of(
            new EnumMap<>(Map.of(DayOfWeek.MONDAY, new long[3])), List.of(1, 2, 3).subList(0, 1)),
        List.of(new PriorityQueue<>(List.of(DayOfWeek.SUNDAY)), Locale.UK, ByteBuffer.allocate(2)));
  }

  @Test
  void damagedBinaryValueIsAlwaysAbsent() {
    Format<Object, Object> format = format(CodecType.BINARY);
    List<byte[]> records = recordsOf(format, binarySamples());

    for (int i = 0; i < RECORDS; i++) {
      byte[] whole = records.get(i % records.size());
      byte[] damaged = damage(whole, VALUE_START);
      if (!Arrays.equals(whole, damaged)) {
        assertThat(format.read(damaged)).as("record %d", i).isNull();
      }
    }
  }

  @Test
  void forgedBinaryValueIsReadOrAbsentOrRefusedAtABoundedCost() {
    Format<Object, Object> format = format(CodecType.BINARY);
    List<byte[]> records = recordsOf(format, binarySamples());

    int read = fuzz(format, records, 5 * RECORDS, this::forge);

    assertThat(read).as("forgeries that got past the checksum").isGreaterThan(RECORDS / 10);
  }

  @ParameterizedTest
  @EnumSource
  void damagedRecordWithAHeaderIsReadOrAbsentOrRefusedAtABoundedCost(CodecType codec) {
    Format<Object, Object> format = format(codec);
    var line = new Line("key", 1, DayOfWeek.MONDAY);
    byte[] key = format.bytesOf(line, format.nameOf(line));
    byte[] record = format.recordOf(key, format.encode(new Order()), 1234, List.of("a", "b"));

    assertThat(fuzz(format, List.of(record), RECORDS, whole -> damage(whole, 0)))
        .isLessThan(RECORDS);
  }

  /** Returns how many records were read. Anything thrown but a CacheException fails the test. */
  private static int fuzz(
      Format<Object, Object> format, List<byte[]> records, int count, UnaryOperator<byte[]> harm) {
    records.forEach(whole -> assertThat(format.read(whole)).isNotNull());
    // Damage can name the JSON codec, which takes megabytes to start.
    assertThat(format.read(".n: 1".getBytes(UTF_8))).isNotNull();
    int read = 0;
    for (int i = 0; i < count; i++) {
      byte[] record = harm.apply(records.get(i % records.size()));
      long before = THREADS.getCurrentThreadAllocatedBytes();
      try {
        Stored stored = format.read(record);
        format.keyOf("o:", record);
        if (stored != null) {
          assertThat(stored.value()).isNotNull();
          assertThat(stored.tags()).isNotNull();
          read++;
        }
      } catch (CacheException refused) {
        assertThat(refused).hasMessageContaining("'orders'");
      }
      assertThat(THREADS.getCurrentThreadAllocatedBytes() - before)
          .as("bytes allocated for record %d", i)
          .isLessThan(MOST_ALLOCATED);
    }
    return read;
  }

  private static List<byte[]> recordsOf(Format<Object, Object> format, List<Object> values) {
    return values.stream()
        .map(value -> format.recordOf(new byte[0], format.encode(value)))
        .toList();
  }

  private byte[] forge(byte[] whole) {
    byte[] damaged = damage(whole, VALUE_START);
    return Forgery.reseal(Arrays.copyOf(damaged, Math.max(damaged.length, 8)), VALUE_START);
  }

  private byte[] damage(byte[] whole, int from) {
    byte[] bytes = whole.clone();
    for (int blows = 1 + random.nextInt(3); blows > 0 && bytes.length > from; blows--) {
      int at = random.nextInt(from, bytes.length);
      int run = Math.min(1 + random.nextInt(8), bytes.length - at);
      switch (random.nextInt(8)) {
        case 0 -> bytes = Arrays.copyOf(bytes, at);
        case 1 -> Arrays.fill(bytes, at, at + run, (byte) (random.nextBoolean() ? 0xFF : 0x7F));
        case 2 -> System.arraycopy(bytes, random.nextInt(bytes.length - run + 1), bytes, at, run);
        case 3, 4 -> bytes[at] = (byte) random.nextInt(80);
        default -> bytes[at] ^= (byte) (1 << random.nextInt(8));
      }
    }
    return bytes;
  }
}
