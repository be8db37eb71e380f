package dev.mayfly.tck;

import javax.cache.Caching;
import javax.cache.annotation.BeanProvider;
import javax.cache.configuration.MutableConfiguration;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.jcache.JCacheCacheManager;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Spring's own support for the annotations, over the default JCache manager. */
final class SpringBeans implements BeanProvider {
  private final AnnotationConfigApplicationContext context =
      new AnnotationConfigApplicationContext();

  SpringBeans(Class<?>... beans) {
    context.register(CachingConfiguration.class);
    context.register(beans);
    context.refresh();
  }

  @Override
  public <T> T getBeanByType(Class<T> type) {
    return context.getBean(type);
  }

  @Configuration(proxyBeanMethods = false)
  @EnableCaching(proxyTargetClass = true)
  static class CachingConfiguration {
    /** The TCK expects a missing cache to be created, which Spring's manager does not do. */
    @Bean
    CacheManager cacheManager() {
      var manager = Caching.getCachingProvider().getCacheManager();
      return new JCacheCacheManager(manager) {
        @Override
        protected Cache getMissingCache(String name) {
          manager.createCache(name, new MutableConfiguration<>());
          return super.getMissingCache(name);
        }
      };
    }
  }
}
