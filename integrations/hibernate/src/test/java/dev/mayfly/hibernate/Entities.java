package dev.mayfly.hibernate;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Version;
import org.hibernate.annotations.Cache;
import org.hibernate.annotations.CacheConcurrencyStrategy;

/** One entity for each strategy besides {@link Book}'s. */
final class Entities {
  private Entities() {}

  @Entity(name = "Country")
  @Cache(region = "countries", usage = CacheConcurrencyStrategy.READ_ONLY)
  static class Country {
    @Id long id;
    String name = "Peru";
  }

  @Entity(name = "Review")
  @Cache(region = "reviews", usage = CacheConcurrencyStrategy.NONSTRICT_READ_WRITE)
  static class Review {
    @Id long id;
    int stars = 1;
  }

  @Entity(name = "Stock")
  @Cache(region = "stock", usage = CacheConcurrencyStrategy.TRANSACTIONAL)
  static class Stock {
    @Id long id;
    @Version int version;
    int copies = 1;
  }
}
