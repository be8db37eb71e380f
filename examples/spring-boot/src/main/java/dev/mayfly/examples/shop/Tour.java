package dev.mayfly.examples.shop;

import jakarta.persistence.EntityManagerFactory;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import javax.cache.CacheManager;
import javax.cache.configuration.MutableCacheEntryListenerConfiguration;
import javax.cache.event.CacheEntryExpiredListener;
import org.hibernate.SessionFactory;
import org.hibernate.stat.Statistics;
import org.springframework.boot.CommandLineRunner;
import org.springframework.data.domain.PageRequest;
import org.springframework.stereotype.Component;

/** Reads through each cache, waits until the short-lived entries expire, and reads those again. */
@Component
class Tour implements CommandLineRunner {
  private static final int READS = 100;

  private final Products products;
  private final Storefront storefront;
  private final CacheManager caches;
  private final Statistics hibernate;
  private final Semaphore expirations = new Semaphore(0);

  Tour(
      Products products, Storefront storefront, CacheManager caches, EntityManagerFactory factory) {
    this.products = products;
    this.storefront = storefront;
    this.caches = caches;
    this.hibernate = factory.unwrap(SessionFactory.class).getStatistics();
  }

  @Override
  public void run(String... args) throws InterruptedException {
    products.saveAll(List.of(new Product(1, "tea", 450), new Product(2, "tea", 380)));
    browse();

    caches.getCache("products").clear(); // Saving has cached them, and this part starts cold.
    announceExpiry("quotes");
    announceExpiry("products");

    read();
    System.out.println("\nNobody reads for a while...");
    if (!expirations.tryAcquire(2, 1, TimeUnit.MINUTES)) {
      throw new IllegalStateException("The entries have not expired. See application.yml.");
    }
    System.out.println();
    read();
  }

  private void browse() {
    count("page of entities", () -> storefront.browse(PageRequest.of(0, 20)));
    count("plain DTO", () -> storefront.offer("tea"));
    count("ResponseEntity", () -> storefront.respond("tea"));

    storefront.offer("tea").cents = 0;
    Offer offer = storefront.offer("tea");
    System.out.printf(
        "A caller changed its copy, but %s still costs %d%n%n", offer.title, offer.cents);
  }

  private void read() {
    count("@Cacheable query", () -> products.lowestPrice("tea"));
    count("Hibernate find", () -> products.findById(1L));
  }

  private void count(String what, Runnable read) {
    long before = hibernate.getPrepareStatementCount();
    for (int i = 0; i < READS; i++) {
      read.run();
    }
    long run = hibernate.getPrepareStatementCount() - before;
    System.out.printf("%d x %s: %d SQL run, %d saved%n", READS, what, run, READS - run);
  }

  private void announceExpiry(String name) {
    CacheEntryExpiredListener<Object, Object> listener =
        events ->
            events.forEach(
                event -> {
                  System.out.println("  expired in " + name + ": " + event.getKey());
                  expirations.release();
                });
    caches
        .getCache(name)
        .registerCacheEntryListener(
            new MutableCacheEntryListenerConfiguration<>(() -> listener, null, false, false));
  }
}
