package dev.mayfly.examples.shop;

/** A plain DTO: it can change, and is not Serializable. */
final class Offer {
  String title;
  long cents;

  Offer(Product product) {
    title = "the cheapest " + product.category;
    cents = product.cents;
  }
}
