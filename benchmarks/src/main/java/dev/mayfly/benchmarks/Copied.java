package dev.mayfly.benchmarks;

import static java.util.stream.Collectors.toCollection;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageImpl;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Values, each with the copy that a careful programmer would write for it. */
enum Copied {
  ORDER("an order"),
  ORDERS("200 orders"),
  RECORDS("500 immutable records"),
  PAGE("a page of 20 orders"),
  JSON("a JsonNode of five orders");

  private record Price(long article, String currency, long cents) {}

  final String title;

  Copied(String title) {
    this.title = title;
  }

  Object of(long id) {
    return switch (this) {
      case ORDER -> Result.ORDER.of(id);
      case ORDERS -> Result.LIST.of(id);
      case RECORDS ->
          LongStream.range(id, id + 500)
              .mapToObj(article -> new Price(article, "EUR", 999))
              .collect(toCollection(ArrayList::new));
      case PAGE -> Result.PAGE.of(id);
      case JSON -> json(id);
    };
  }

  Object copyByHand(Object value) {
    return switch (this) {
      case ORDER -> new Order((Order) value);
      case ORDERS -> copyOrders((List<?>) value);
      case RECORDS -> new ArrayList<>((List<?>) value);
      case PAGE -> {
        Page<?> page = (Page<?>) value;
        yield new PageImpl<>(
            copyOrders(page.getContent()), page.getPageable(), page.getTotalElements());
      }
      case JSON -> ((JsonNode) value).deepCopy();
    };
  }

  private static List<Order> copyOrders(List<?> orders) {
    List<Order> copies = new ArrayList<>(orders.size());
    for (int i = 0; i < orders.size(); i++) {
      copies.add(new Order((Order) orders.get(i)));
    }
    return copies;
  }

  static JsonNode json(long first) {
    ArrayNode orders = JsonNodeFactory.instance.arrayNode();
    for (long id = first; id < first + 5; id++) {
      var order = new Order(id);
      ObjectNode node = orders.addObject().put("id", id).put("customer", order.customer);
      ArrayNode lines = node.put("total", order.total).putArray("lines");
      for (Order.Line line : order.lines) {
        lines
            .addObject()
            .put("article", line.article)
            .put("quantity", line.quantity)
            .put("cents", line.cents);
      }
    }
    return orders;
  }
}
