package dev.mayfly.compatibility;

import jakarta.persistence.CascadeType;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.OneToMany;
import java.util.ArrayList;
import java.util.List;
import org.hibernate.annotations.Cache;
import org.hibernate.annotations.CacheConcurrencyStrategy;

@Entity
@Cache(usage = CacheConcurrencyStrategy.NONSTRICT_READ_WRITE)
class Author {
  @Id private long id;

  @OneToMany(cascade = CascadeType.ALL)
  @JoinColumn
  @Cache(usage = CacheConcurrencyStrategy.READ_WRITE)
  private List<Book> books = new ArrayList<>();

  Author() {}

  Author(long id, List<Book> books) {
    this.id = id;
    this.books.addAll(books);
  }

  List<Book> books() {
    return books;
  }
}
