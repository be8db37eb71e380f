package dev.mayfly.compatibility;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.stereotype.Service;

/** Spring's cache annotations. Each method returns what its caller supplies, unless cached. */
@Service
class Catalog {
  record Shelf(Genre genre, List<String> titles) implements Serializable {}

  @Cacheable(cacheNames = "titles", key = "#isbn")
  public @Nullable String title(String isbn, Supplier<@Nullable String> source) {
    return source.get();
  }

  @Cacheable(cacheNames = "titles", key = "#isbn", sync = true)
  public @Nullable String syncTitle(String isbn, Supplier<@Nullable String> source) {
    return source.get();
  }

  @Cacheable(cacheNames = "titles", key = "#isbn")
  public Optional<String> findTitle(String isbn, Optional<String> found) {
    return found;
  }

  @CachePut(cacheNames = "titles", key = "#isbn")
  public String rename(String isbn, String title) {
    return title;
  }

  @CacheEvict("titles")
  public void withdraw(String isbn) {}

  @CacheEvict(cacheNames = "titles", allEntries = true)
  public void withdrawAll() {}

  /** Two parameters make the key a {@code SimpleKey}. */
  @Cacheable("shelves")
  public Shelf shelf(Genre genre, int floor) {
    return new Shelf(genre, new ArrayList<>(List.of("Floor " + floor)));
  }
}
