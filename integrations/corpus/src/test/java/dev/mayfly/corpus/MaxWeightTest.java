package dev.mayfly.corpus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyCachingProvider;
import dev.mayfly.MayflyConfiguration;
import java.io.Serializable;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import javax.cache.CacheManager;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

/** Compares a bound in bytes with the heap that a full cache takes, in a JVM of its own. */
@Tag("slow")
class MaxWeightTest {
  private static final long BOUND = 2_000_000;
  private static final JsonMapper JACKSON_3 = new JsonMapper();
  private static final ObjectMapper JACKSON_2 = new ObjectMapper();

  private record Line(String sku, int quantity, BigDecimal price, String currency)
      implements Serializable {}

  @SuppressWarnings("unused") // The fields only take room.
  private static final class Order implements Serializable {
    private static final long serialVersionUID = 1;

    final UUID id = UUID.randomUUID();
    final Instant placed = Instant.now();
    final LocalDateTime due = LocalDateTime.now(ZoneOffset.UTC);
    final Long number;
    final String customer;
    final List<Line> lines = new ArrayList<>();

    Order(int n) {
      number = (long) n;
      customer = "customer-" + n + "@example.com";
      IntStream.range(0, n % 5).forEach(i -> lines.add(line(n + i)));
    }
  }

  private static Map<String, IntFunction<Object>> values() {
    Map<String, IntFunction<Object>> values = new TreeMap<>();
    values.put("number", n -> 1000L * n);
    values.put("short string", n -> "value " + n);
    values.put("page with a euro sign", n -> "x".repeat(5000) + "€" + n);
    values.put("bytes", n -> new byte[n % 2000]);
    values.put("record", MaxWeightTest::line);
    values.put("data class", Order::new);
    values.put("list of data", n -> IntStream.range(n, n + 100).mapToObj(Order::new).toList());
    values.put("list of strings", n -> new ArrayList<>(names(n, 1000)));
    values.put("set", n -> new HashSet<>(names(n, 20)));
    values.put("map", n -> new HashMap<>(Map.of("id", n, "name", "n" + n, "tags", names(n, 3))));
    values.put("JSON as maps", n -> JACKSON_3.readValue(json(n), Map.class));
    values.put("Jackson 3 tree", n -> JACKSON_3.readTree(json(n)));
    values.put(
        "Jackson 2 tree", n -> JACKSON_2.valueToTree(JACKSON_3.readValue(json(n), Map.class)));
    return values;
  }

  private static Line line(int n) {
    return new Line("sku-" + n, n, BigDecimal.valueOf(n, 2), "EUR");
  }

  private static List<String> names(int n, int count) {
    return IntStream.range(n, n + count).mapToObj(i -> "name " + i).toList();
  }

  private static String json(int n) {
    return """
        {"id": %d, "name": "Product %<d", "price": %<d.5, "active": true, "note": null,
         "tags": ["new", "t%<d"], "maker": {"id": %<d, "country": "NL", "rating": 4}}"""
        .formatted(n);
  }

  @Test
  void fullCacheTakesItsBoundWithinAQuarter() throws Exception {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx128m",
                "-Xlog:disable",
                "-XX:+UseSerialGC",
                "-XX:MarkSweepDeadRatio=0",
                "-XX:-UseTLAB",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                MaxWeightTest.class.getName())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);

    assertThat(process.waitFor()).as(output).isZero();
    assertThat(output.lines().filter(line -> line.contains(" = ")))
        .hasSize(2 * values().size())
        .allSatisfy(
            line -> assertThat(Integer.parseInt(line.split(" = ", -1)[1])).isBetween(80, 125));
  }

  /** Prints the heap that each kind of value takes, in percent of the bound. */
  public static void main(String[] args) {
    CacheManager manager = new MayflyCachingProvider().getCacheManager();
    values()
        .forEach(
            (name, value) -> {
              for (boolean byValue : new boolean[] {true, false}) {
                fill(manager, value, byValue);
                long full = liveBytes();
                manager.destroyCache("values");
                long percent = 100 * (full - liveBytes()) / BOUND;
                System.out.printf(
                    "%s by %s = %d%n", name, byValue ? "value" : "reference", percent);
              }
            });
  }

  private static void fill(CacheManager manager, IntFunction<Object> value, boolean byValue) {
    var configuration =
        MayflyConfiguration.of(String.class, Object.class)
            .withMaxWeight(BOUND)
            .withStoreByValue(byValue);
    var cache = MayflyCache.of(manager.createCache("values", configuration));
    for (int n = 1000; cache.statistics().evictions() <= cache.size() / 4; n++) {
      cache.put("key " + n, value.apply(n));
    }
  }

  private static long liveBytes() {
    System.gc();
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
