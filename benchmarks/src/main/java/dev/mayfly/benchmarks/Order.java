package dev.mayfly.benchmarks;

import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A typical mutable value, which a cache that stores by value has to copy. */
final class Order implements Serializable {
  private static final long serialVersionUID = 1;

  long id;
  String customer;
  BigDecimal total;
  Instant placed;
  List<Line> lines;

  Order(long id) {
    this.id = id;
    customer = "customer-" + id;
    total = BigDecimal.valueOf(4_999 + id, 2);
    placed = Instant.ofEpochSecond(1_700_000_000 + id);
    lines = new ArrayList<>();
    for (int i = 1; i <= 3; i++) {
      lines.add(new Line("article-" + i, i, 999L * i));
    }
  }

  Order(Order original) {
    id = original.id;
    customer = original.customer;
    total = original.total;
    placed = original.placed;
    lines = new ArrayList<>(original.lines.size());
    for (Line line : original.lines) {
      lines.add(new Line(line.article, line.quantity, line.cents));
    }
  }

  static final class Line implements Serializable {
    private static final long serialVersionUID = 1;

    String article;
    int quantity;
    long cents;

    Line(String article, int quantity, long cents) {
      this.article = article;
      this.quantity = quantity;
      this.cents = cents;
    }
  }
}
