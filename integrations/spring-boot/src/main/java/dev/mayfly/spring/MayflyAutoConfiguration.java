package dev.mayfly.spring;

import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.net.URI;
import java.util.Properties;
import javax.cache.CacheManager;
import javax.cache.configuration.MutableConfiguration;
import org.hibernate.cache.jcache.ConfigSettings;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.cache.autoconfigure.CacheAutoConfiguration;
import org.springframework.boot.cache.autoconfigure.CacheManagerCustomizer;
import org.springframework.boot.cache.autoconfigure.CacheManagerCustomizers;
import org.springframework.boot.cache.autoconfigure.CacheProperties;
import org.springframework.boot.cache.autoconfigure.JCacheManagerCustomizer;
import org.springframework.boot.cache.autoconfigure.JCachePropertiesCustomizer;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.hibernate.autoconfigure.HibernatePropertiesCustomizer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.io.Resource;

/**
 * Gives each application context a Mayfly manager of its own, for Spring's cache annotations,
 * Hibernate and the application's code. It backs off if the application defines a JCache manager or
 * names another provider.
 */
@AutoConfiguration(
    before = CacheAutoConfiguration.class,
    afterName =
        "org.springframework.boot.micrometer.metrics.autoconfigure.CompositeMeterRegistryAutoConfiguration")
@ConditionalOnMissingBean(CacheManager.class)
@ConditionalOnProperty(
    name = "spring.cache.jcache.provider",
    havingValue = "dev.mayfly.MayflyCachingProvider",
    matchIfMissing = true)
@EnableConfigurationProperties(CacheProperties.class)
public final class MayflyAutoConfiguration {
  MayflyAutoConfiguration() {}

  @Bean
  static ContextProvider mayflyProvider() {
    return new ContextProvider();
  }

  @Bean
  ContextManager jCacheCacheManager(
      ContextProvider provider,
      ConfigurableApplicationContext context,
      CacheProperties cacheProperties,
      ObjectProvider<JCachePropertiesCustomizer> propertiesCustomizers,
      ObjectProvider<javax.cache.configuration.Configuration<?, ?>> template,
      ObjectProvider<JCacheManagerCustomizer> managerCustomizers)
      throws IOException {
    Properties settings = EnvironmentSettings.of(context.getEnvironment());
    propertiesCustomizers.orderedStream().forEach(customizer -> customizer.customize(settings));
    Resource file = cacheProperties.resolveConfigLocation(cacheProperties.getJcache().getConfig());
    URI uri = file == null ? null : file.getURI();

    ContextManager manager =
        new ContextManager(
            provider.open(uri, context.getClassLoader(), settings),
            template.getIfAvailable(MutableConfiguration::new));
    managerCustomizers.orderedStream().forEach(customizer -> customizer.customize(manager));
    cacheProperties.getCacheNames().forEach(manager::getOrCreate);
    return manager;
  }

  @Bean
  @ConditionalOnMissingBean(
      value = org.springframework.cache.CacheManager.class,
      name = "cacheResolver")
  @ConditionalOnProperty(name = "spring.cache.type", havingValue = "jcache", matchIfMissing = true)
  MayflyCacheManager cacheManager(
      ContextManager manager, ObjectProvider<CacheManagerCustomizer<?>> customizers) {
    return new CacheManagerCustomizers(customizers.orderedStream().toList())
        .customize(new MayflyCacheManager(manager));
  }

  @Bean
  @ConditionalOnBooleanProperty(name = "spring.cache.mayfly.hit-shortcut", matchIfMissing = true)
  static HitShortcutInstaller mayflyHitShortcutInstaller() {
    return new HitShortcutInstaller();
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass({HibernatePropertiesCustomizer.class, ConfigSettings.class})
  static final class Hibernate {
    @Bean
    HibernatePropertiesCustomizer mayflyHibernateSettings(ContextManager manager) {
      return new HibernateSettings(manager);
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(MeterRegistry.class)
  @ConditionalOnBean(MeterRegistry.class)
  static final class Metrics {
    @Bean
    JCachePropertiesCustomizer mayflyStatisticsByDefault() {
      return settings -> settings.putIfAbsent("mayfly.defaults.statistics", "true");
    }

    @Bean
    ManagerMeters mayflyMeters(ContextManager manager) {
      return new ManagerMeters(manager);
    }
  }
}
