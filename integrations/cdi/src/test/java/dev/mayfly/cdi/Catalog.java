package dev.mayfly.cdi;

import jakarta.enterprise.context.ApplicationScoped;
import java.util.HashMap;
import java.util.Map;
import javax.cache.annotation.CacheDefaults;
import javax.cache.annotation.CachePut;
import javax.cache.annotation.CacheRemove;
import javax.cache.annotation.CacheRemoveAll;
import javax.cache.annotation.CacheResult;
import javax.cache.annotation.CacheValue;

@ApplicationScoped
@CacheDefaults(cacheName = "titles")
class Catalog {
  private final Map<String, String> database = new HashMap<>();

  @CacheResult
  String title(String isbn) {
    return database.get(isbn);
  }

  @CachePut
  void rename(String isbn, @CacheValue String title) {
    database.put(isbn, title);
  }

  @CacheRemove
  void delete(String isbn) {
    database.remove(isbn);
  }

  @CacheRemoveAll
  void deleteAll() {
    database.clear();
  }

  void changeBehindTheCache(String isbn, String title) {
    database.put(isbn, title);
  }
}
