package dev.mayfly.spring;

import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.MayflyStatistics;
import dev.mayfly.internal.config.SettingInForce;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;

/**
 * Shows each cache's settings, where each came from, and its statistics. It shows no key, value or
 * password, opens no cache, and never calls Redis.
 */
@Endpoint(id = "mayfly")
final class MayflyEndpoint {
  record ManagerReport(
      Map<String, SettingInForce> settings,
      Map<String, CacheReport> caches,
      List<String> notOpenYet)
      implements OperationResponseBody {}

  record CacheReport(Map<String, SettingInForce> settings, Map<String, Long> statistics)
      implements OperationResponseBody {}

  private final ContextManager manager;

  MayflyEndpoint(ContextManager manager) {
    this.manager = manager;
  }

  @ReadOperation
  ManagerReport manager() {
    Map<String, CacheReport> caches = new TreeMap<>();
    manager.openCaches().forEach((name, cache) -> caches.put(name, report(cache)));
    List<String> unopened = manager.names().stream().filter(it -> !caches.containsKey(it)).toList();
    return new ManagerReport(manager.settings().given(), caches, unopened);
  }

  @ReadOperation
  @Nullable CacheReport cache(@Selector String name) {
    MayflyCache<?, ?> cache = manager.openCaches().get(name);
    return cache == null ? null : report(cache);
  }

  private static CacheReport report(MayflyCache<?, ?> cache) {
    MayflyConfiguration<?, ?> configuration = ContextManager.configurationOf(cache);
    MayflyStatistics counts = cache.statistics();
    Map<String, Long> statistics = new LinkedHashMap<>();
    if (configuration.getStore() == MayflyConfiguration.StoreType.HEAP) {
      statistics.put("size", counts.size());
    }
    if (configuration.isStatisticsEnabled()) {
      statistics.put("hits", counts.hits());
      statistics.put("misses", counts.misses());
      statistics.put("puts", counts.puts());
      statistics.put("removals", counts.removals());
    }
    statistics.put("evictions", counts.evictions());
    statistics.put("expirations", counts.expirations());
    statistics.put("loads", counts.loads());
    statistics.put("failedLoads", counts.failedLoads());
    statistics.put("totalLoadMillis", counts.totalLoadTime().toMillis());
    statistics.put("refreshes", counts.refreshes());
    statistics.put("nearCacheHits", counts.nearCacheHits());
    statistics.put("bypassedCalls", counts.bypassedCalls());
    return new CacheReport(SettingInForce.of(configuration), statistics);
  }
}
