package dev.mayfly.boot3;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.hibernate.annotations.Cache;
import org.hibernate.annotations.CacheConcurrencyStrategy;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.stereotype.Service;

@SpringBootApplication(proxyBeanMethods = false)
@EnableCaching
class Shop {
  @Entity(name = "Book")
  @Cache(region = "books", usage = CacheConcurrencyStrategy.READ_WRITE)
  static class Book {
    @Id long id = 1;
    String title = "Dune";
  }

  /** Each call that reaches a method returns a new number. */
  @Service
  static class Quotes {
    private final AtomicInteger calls = new AtomicInteger();

    @Cacheable("quotes")
    int plain(String item) {
      return calls.incrementAndGet();
    }

    @Cacheable(cacheNames = "quotes", key = "'sync:' + #item", sync = true)
    int sync(String item) {
      return calls.incrementAndGet();
    }

    @Cacheable("quotes")
    CompletableFuture<Integer> later(String item) {
      return CompletableFuture.completedFuture(calls.incrementAndGet());
    }

    @Cacheable("shared")
    int shared(String item) {
      return calls.incrementAndGet();
    }

    @CacheEvict(cacheNames = "quotes", allEntries = true)
    void forget() {}
  }
}
