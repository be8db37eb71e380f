package dev.mayfly.spring;

import dev.mayfly.MayflyCachingProvider;
import dev.mayfly.hibernate.MayflyRegionFactory;
import java.util.Map;
import javax.cache.CacheManager;
import org.hibernate.cache.jcache.ConfigSettings;
import org.hibernate.cfg.CacheSettings;
import org.springframework.util.ClassUtils;

/**
 * Puts Hibernate's second-level cache on the context's manager, through mayfly-hibernate or else
 * hibernate-jcache. Whatever the application has chosen stands. Either jar may be missing, so this
 * class uses only their compile-time constants.
 */
final class HibernateSettings {
  private static final String PROVIDER = MayflyCachingProvider.class.getName();
  private static final String MAYFLY_FACTORY = "dev.mayfly.hibernate.MayflyRegionFactory";
  private static final String JCACHE_FACTORY =
      "org.hibernate.cache.jcache.internal.JCacheRegionFactory";

  private final CacheManager manager;

  HibernateSettings(CacheManager manager) {
    this.manager = manager;
  }

  void customize(Map<String, Object> settings) {
    boolean namesAnotherManager =
        settings.containsKey(ConfigSettings.CONFIG_URI)
            || !PROVIDER.equals(settings.getOrDefault(ConfigSettings.PROVIDER, PROVIDER));
    if (isPresent(MAYFLY_FACTORY)) {
      // Applications hand Hibernate the context's manager themselves, which chooses no factory.
      if (!namesAnotherManager
          && manager.equals(settings.getOrDefault(ConfigSettings.CACHE_MANAGER, manager))) {
        settings.putIfAbsent(CacheSettings.CACHE_REGION_FACTORY, MAYFLY_FACTORY);
      }
      if (!settings.containsKey(MayflyRegionFactory.MANAGER_URI)) {
        settings.putIfAbsent(MayflyRegionFactory.MANAGER, manager);
      }
    }
    if (isPresent(JCACHE_FACTORY) && !namesAnotherManager) {
      settings.putIfAbsent(CacheSettings.CACHE_REGION_FACTORY, ConfigSettings.SIMPLE_FACTORY_NAME);
      settings.putIfAbsent(ConfigSettings.CACHE_MANAGER, manager);
      settings.putIfAbsent(ConfigSettings.MISSING_CACHE_STRATEGY, "create");
    }
  }

  private boolean isPresent(String className) {
    return ClassUtils.isPresent(className, manager.getClassLoader());
  }
}
