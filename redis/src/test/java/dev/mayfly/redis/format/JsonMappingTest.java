package dev.mayfly.redis.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.mayfly.internal.binary.Refusal;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds Jackson 2 and 3 to the same JSON, since instances with each may share a cache. */
@ParameterizedClass
@MethodSource("mappings")
record JsonMappingTest(JsonMapping mapping) {
  record Line(@JsonProperty("sku") String article, BigDecimal price) {}

  static final class Order {
    private final List<Line> lines = new ArrayList<>();
    private final Map<Long, String> notes = new LinkedHashMap<>();
    Object extra;

    public int getSize() {
      return lines.size();
    }
  }

  record Stranger() {}

  static Stream<JsonMapping> mappings() {
    ClassLoader loader = JsonMappingTest.class.getClassLoader();
    var allowed = new AllowedClasses("orders", List.of(), List.of(Order.class));
    return Stream.of(new Jackson2Mapping(loader, allowed), new Jackson3Mapping(loader, allowed));
  }

  @Test
  void fieldsAreMappedAndOnlyUndeclaredTypesAreNamed() throws IOException {
    var order = new Order();
    order.lines.add(new Line("tea", new BigDecimal("1.50")));
    order.notes.put(1L, "one");
    order.extra = 7L;
    List<Object> seen = new ArrayList<>();

    byte[] json = mapping.write(order, seen::add);

    assertThat(json)
        .asString(UTF_8)
        .contains("\"lines\":[{", "\"sku\":\"tea\"", "\"price\":1.50", "[\"java.lang.Long\",7]")
        .doesNotContain("size", "@class");
    assertThat(seen).containsExactlyInAnyOrder(order, order.lines.get(0), order.notes);
    assertThat(mappings())
        .allSatisfy(
            reader ->
                assertThat(reader.read(json, 0, Order.class))
                    .usingRecursiveComparison()
                    .isEqualTo(order));
  }

  @Test
  void elementsOfAnImmutableListComeBackAsTheirClass() throws IOException {
    List<Object> list = List.of(new Line("tea", BigDecimal.ONE), 2.5);
    List<Object> seen = new ArrayList<>();

    assertThat(mapping.read(mapping.write(list, seen::add), 0, list.getClass())).isEqualTo(list);
    assertThat(seen).containsExactly(list.get(0));
  }

  @Test
  void addedAndRemovedPropertiesAreTolerated() throws IOException {
    assertThat(mapping.read("{\"sku\":\"tea\",\"gone\":1}".getBytes(UTF_8), 0, Line.class))
        .isEqualTo(new Line("tea", null));
  }

  @ParameterizedTest
  @ValueSource(strings = {"%s", "java.util.ArrayList<%s>", "[L%s;"})
  void classThatIsNotAllowedIsRefusedHoweverItIsNamed(String form) {
    String name = form.formatted(Stranger.class.getName());
    String content = form.equals("%s") ? "{}" : "[{}]";
    byte[] json = "{\"extra\":[\"%s\",%s]}".formatted(name, content).getBytes(UTF_8);

    assertThatThrownBy(
            () -> Refusal.rethrowFrom(catchThrowable(() -> mapping.read(json, 0, Order.class))))
        .hasMessageContaining("allowed-classes");
  }
}
