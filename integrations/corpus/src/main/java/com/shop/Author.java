package com.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.OneToMany;
import java.util.HashSet;
import java.util.Set;
import lombok.Getter;
import lombok.NoArgsConstructor;
import lombok.Setter;

/** An entity that is not Serializable, and equal to another with its id. */
@Entity
@Getter
@Setter
@NoArgsConstructor
public class Author {
  @Id private Long id;
  private String name;

  @OneToMany(mappedBy = "author")
  private Set<Book> books = new HashSet<>();

  public Author(Long id, String name) {
    this.id = id;
    this.name = name;
  }

  @Override
  public boolean equals(Object other) {
    return this == other
        || (other instanceof Author author && getId() != null && getId().equals(author.getId()));
  }

  @Override
  public int hashCode() {
    return Author.class.hashCode();
  }
}
