package dev.mayfly.benchmarks;

import static java.util.stream.Collectors.toCollection;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.PageRequest;

/** What a cached method typically returns. */
enum Result {
  STRING("a string"),
  ORDER("an order"),
  PAGE("a page of 20 orders"),
  LIST("a list of 200 orders"),
  JSON("a JSON tree");

  final String title;

  Result(String title) {
    this.title = title;
  }

  Object of(long id) {
    return switch (this) {
      case STRING -> "customer-" + id;
      case ORDER -> new Order(id);
      case PAGE -> new PageImpl<>(orders(id, 20), PageRequest.of(0, 20), 1_000);
      case LIST -> orders(id, 200);
      case JSON -> Copied.json(id);
    };
  }

  private static List<Order> orders(long first, int count) {
    return LongStream.range(first, first + count)
        .mapToObj(Order::new)
        .collect(toCollection(ArrayList::new));
  }
}
