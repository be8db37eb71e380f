package com.shop;

import java.util.List;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Slice;
import org.springframework.data.jpa.repository.EntityGraph;
import org.springframework.data.jpa.repository.JpaRepository;

public interface Books extends JpaRepository<Book, Long> {
  /** A projection, which Spring Data answers with a proxy. */
  interface Title {
    String getTitle();
  }

  @EntityGraph(attributePaths = {"author", "author.books"})
  Book findWithAuthorById(long id);

  Slice<Book> findByAuthorIsNull(Pageable pageable);

  List<Title> findTitlesById(long id);
}
