package com.shop;

import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import lombok.EqualsAndHashCode;
import lombok.Getter;
import lombok.NoArgsConstructor;
import lombok.Setter;

/** An entity that is Serializable, although its author is not. */
@Entity
@Getter
@Setter
@NoArgsConstructor
@EqualsAndHashCode(onlyExplicitlyIncluded = true)
public class Book implements Serializable {
  private static final long serialVersionUID = 1L;

  @Id @EqualsAndHashCode.Include private Long id;
  private String title;

  @ManyToOne(fetch = FetchType.LAZY)
  private Author author;

  @ElementCollection(fetch = FetchType.EAGER)
  private List<String> topics = new ArrayList<>();

  public Book(Long id, String title, Author author) {
    this.id = id;
    this.title = title;
    this.author = author;
  }
}
