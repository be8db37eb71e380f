package dev.mayfly.examples.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import org.hibernate.annotations.Cache;
import org.hibernate.annotations.CacheConcurrencyStrategy;

@Entity
@Cache(region = "products", usage = CacheConcurrencyStrategy.READ_WRITE)
class Product {
  @Id long id;
  String category = "";
  long cents;

  Product() {}

  Product(long id, String category, long cents) {
    this.id = id;
    this.category = category;
    this.cents = cents;
  }
}
