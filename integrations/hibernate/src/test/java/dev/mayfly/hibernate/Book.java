package dev.mayfly.hibernate;

import static org.hibernate.annotations.CacheConcurrencyStrategy.READ_WRITE;

import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.HashSet;
import java.util.Set;
import org.hibernate.annotations.Cache;
import org.hibernate.annotations.NaturalId;
import org.hibernate.annotations.NaturalIdCache;

/** Has no version, so only the cache's own protocol tells an old row from a new one. */
@Entity(name = "Book")
@Cache(region = "books", usage = READ_WRITE)
@NaturalIdCache(region = "isbns")
class Book {
  @Id long id;

  @NaturalId(mutable = true)
  String isbn;

  int price;

  @ElementCollection
  @Cache(region = "tags", usage = READ_WRITE)
  Set<String> tags = new HashSet<>();

  Book() {}

  Book(long id) {
    this.id = id;
    isbn = "isbn-" + id;
    price = 1;
    tags.add("new");
  }
}
