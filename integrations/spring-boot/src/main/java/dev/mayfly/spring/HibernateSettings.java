package dev.mayfly.spring;

import dev.mayfly.MayflyCachingProvider;
import java.util.Map;
import javax.cache.CacheManager;
import org.hibernate.cache.jcache.ConfigSettings;
import org.hibernate.cfg.CacheSettings;

/** Puts Hibernate's second-level cache on the context's manager, unless it is told of another. */
final class HibernateSettings {
  private static final String PROVIDER = MayflyCachingProvider.class.getName();

  private final CacheManager manager;

  HibernateSettings(CacheManager manager) {
    this.manager = manager;
  }

  void customize(Map<String, Object> settings) {
    if (settings.containsKey(ConfigSettings.CONFIG_URI)
        || !PROVIDER.equals(settings.getOrDefault(ConfigSettings.PROVIDER, PROVIDER))) {
      return;
    }
    settings.putIfAbsent(CacheSettings.CACHE_REGION_FACTORY, ConfigSettings.SIMPLE_FACTORY_NAME);
    settings.putIfAbsent(ConfigSettings.CACHE_MANAGER, manager);
    settings.putIfAbsent(ConfigSettings.MISSING_CACHE_STRATEGY, "create");
  }
}
