package dev.mayfly.compatibility;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Version;
import java.math.BigDecimal;
import org.hibernate.annotations.Cache;
import org.hibernate.annotations.CacheConcurrencyStrategy;
import org.hibernate.annotations.NaturalId;
import org.hibernate.annotations.NaturalIdCache;

@Entity
@Cache(usage = CacheConcurrencyStrategy.READ_WRITE)
@NaturalIdCache
class Book {
  @Id private long id;
  @Version private int version;
  @NaturalId private String isbn = "";
  private Genre genre = Genre.FICTION;
  private BigDecimal price = BigDecimal.TEN;

  Book() {}

  Book(long id, String isbn, Genre genre) {
    this.id = id;
    this.isbn = isbn;
    this.genre = genre;
  }

  String isbn() {
    return isbn;
  }

  Genre genre() {
    return genre;
  }

  BigDecimal price() {
    return price;
  }

  void reprice(BigDecimal price) {
    this.price = price;
  }
}
