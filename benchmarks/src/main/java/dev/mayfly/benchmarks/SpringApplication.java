package dev.mayfly.benchmarks;

import java.util.function.BiFunction;
import javax.cache.CacheManager;
import javax.cache.annotation.CacheResult;
import javax.cache.configuration.MutableConfiguration;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.jcache.JCacheCacheManager;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

/** Hits on a Spring bean's cached methods, with the cache as Spring Boot creates it. */
@EnableCaching
final class SpringApplication {
  private static final int ORDERS = 1_024;

  private SpringApplication() {}

  static Workload hitsOn(BiFunction<Orders, Long, Order> method) {
    return contender -> {
      CacheManager manager = Caches.provider(contender).getCacheManager();
      manager.createCache("orders", new MutableConfiguration<>());
      var context = new AnnotationConfigApplicationContext();
      context.registerBean(JCacheCacheManager.class, () -> new JCacheCacheManager(manager));
      context.register(SpringApplication.class, Orders.class);
      context.refresh();

      Orders orders = context.getBean(Orders.class);
      for (long id = 0; id < ORDERS; id++) {
        Order unused = method.apply(orders, id);
      }
      orders.forbidMisses();
      return thread -> {
        int[] ids = Traffic.ZIPF.sequence(ORDERS, thread);
        return step -> method.apply(orders, (long) ids[step & (ids.length - 1)]);
      };
    };
  }

  /** Open to Spring's subclass proxy. */
  public static class Orders {
    private boolean missesForbidden;

    @Cacheable("orders")
    public Order cacheable(Long id) {
      return load(id);
    }

    @CacheResult(cacheName = "orders")
    public Order cacheResult(Long id) {
      return load(id);
    }

    public void forbidMisses() {
      missesForbidden = true;
    }

    private Order load(Long id) {
      if (missesForbidden) {
        throw new IllegalStateException("A call that should have hit the cache missed it");
      }
      return new Order(id);
    }
  }
}
