package shop;

import dev.mayfly.MayflyCache;
import java.io.Serializable;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.configuration.MutableConfiguration;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** Uses what packaging can break: service lookup, resources, reflection and JMX. */
public final class Main {
  private record Order(List<String> lines) implements Serializable {}

  private Main() {}

  /** Takes the name of the module that Mayfly should be in. */
  public static void main(String[] args) throws JMException {
    String module = Objects.requireNonNullElse(MayflyCache.class.getModule().getName(), "unnamed");
    expect("Mayfly's module", args[0], module);

    try (CacheManager manager = Caching.getCachingProvider().getCacheManager()) {
      Cache<Integer, Order> cache = manager.createCache("orders", new MutableConfiguration<>());
      MayflyCache<Integer, Order> orders = MayflyCache.of(cache);

      var order = new Order(new ArrayList<>(List.of("tea")));
      orders.put(1, order);
      order.lines().clear();
      expect("the stored copy", new Order(List.of("tea")), orders.get(1));
      expect("a deadline from mayfly.conf", true, orders.ttl(1) > 0);
      expect("the hits in JMX", 1L, attribute("CacheStatistics", "CacheHits"));
      expect("the settings in JMX", true, attribute("CacheConfiguration", "StoreByValue"));

      orders.expire(1, Duration.ZERO);
      expect("an expired entry", null, orders.get(1));
    }
  }

  private static Object attribute(String type, String name) throws JMException {
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    var pattern = new ObjectName("javax.cache:type=" + type + ",Cache=orders,*");
    return server.getAttribute(server.queryNames(pattern, null).iterator().next(), name);
  }

  private static void expect(String what, Object expected, Object actual) {
    if (!Objects.equals(expected, actual)) {
      throw new AssertionError(what + ": expected " + expected + " but was " + actual);
    }
  }
}
