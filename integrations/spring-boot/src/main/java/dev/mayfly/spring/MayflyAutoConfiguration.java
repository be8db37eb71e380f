package dev.mayfly.spring;

import dev.mayfly.internal.config.HostProperties;
import dev.mayfly.internal.config.Origin;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import javax.cache.CacheManager;
import javax.cache.configuration.MutableConfiguration;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.aop.support.annotation.AnnotationMatchingPointcut;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnExpression;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.cache.interceptor.CacheAspectSupport;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Role;

/**
 * Gives each application context a Mayfly manager of its own, for Spring's cache annotations,
 * Hibernate and the application's code. It backs off if the application defines a JCache manager or
 * names another provider.
 */
@AutoConfiguration(
    beforeName = {
      "org.springframework.boot.autoconfigure.cache.CacheAutoConfiguration",
      "org.springframework.boot.cache.autoconfigure.CacheAutoConfiguration"
    },
    afterName = {
      "org.springframework.boot.actuate.autoconfigure.metrics.CompositeMeterRegistryAutoConfiguration",
      "org.springframework.boot.micrometer.metrics.autoconfigure.CompositeMeterRegistryAutoConfiguration"
    })
@ConditionalOnMissingBean(CacheManager.class)
@ConditionalOnProperty(
    name = "spring.cache.jcache.provider",
    havingValue = "dev.mayfly.MayflyCachingProvider",
    matchIfMissing = true)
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
      ObjectProvider<javax.cache.configuration.Configuration<?, ?>> template)
      throws IOException {
    HostProperties settings = new HostProperties(() -> ApplicationRedis.find(context));
    EnvironmentSettings.copy(context.getEnvironment(), settings);
    BootType.JCACHE_PROPERTIES_CUSTOMIZER.customize(settings, context);
    if (context.containsLocalBean("mayflyMeters")) {
      settings.add("mayfly.defaults.statistics", "true", new Origin("on for Micrometer", false));
    }

    Binder binder = Binder.get(context.getEnvironment());
    String file = binder.bind("spring.cache.jcache.config", String.class).orElseGet(() -> "");
    URI uri = file.isEmpty() ? null : context.getResource(file).getURI();
    ContextManager manager =
        new ContextManager(
            provider.open(uri, context.getClassLoader(), settings),
            template.getIfAvailable(MutableConfiguration::new));
    BootType.JCACHE_MANAGER_CUSTOMIZER.customize(manager, context);
    binder
        .bind("spring.cache.cache-names", Bindable.listOf(String.class))
        .ifBound(names -> names.forEach(manager::getOrCreate));
    return manager;
  }

  @Bean
  @ConditionalOnMissingBean(
      value = org.springframework.cache.CacheManager.class,
      name = "cacheResolver")
  @ConditionalOnProperty(name = "spring.cache.type", havingValue = "jcache", matchIfMissing = true)
  MayflyCacheManager cacheManager(ContextManager manager, ConfigurableApplicationContext context) {
    // Only here, since beside another Spring manager those properties are still in use.
    LeftoverProperties.refuse(context.getEnvironment(), manager.settings());
    MayflyCacheManager forSpring = new MayflyCacheManager(manager);
    BootType.CACHE_MANAGER_CUSTOMIZER.customize(forSpring, context);
    return forSpring;
  }

  @Bean
  static AdviceInstaller mayflyAdviceInstaller(ConfigurableApplicationContext context) {
    boolean takesShortcuts =
        Binder.get(context.getEnvironment())
            .bind("spring.cache.mayfly.hit-shortcut", Boolean.class)
            .orElse(true);
    return new AdviceInstaller(context.getBeanFactory(), takesShortcuts);
  }

  /** Last, so inside Spring's cache advice: what a {@code @CachePut} beside it stores will stay. */
  @Bean
  @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
  @ConditionalOnBean(CacheAspectSupport.class)
  static DefaultPointcutAdvisor mayflyTagAdvisor(ConfigurableApplicationContext context) {
    return new DefaultPointcutAdvisor(
        new AnnotationMatchingPointcut(null, InvalidateTags.class, /* checkInherited= */ true),
        new TagAdvice(context.getBeanFactory()));
  }

  @Bean
  @ConditionalOnBootType(BootType.HIBERNATE_PROPERTIES_CUSTOMIZER)
  @ConditionalOnClass(name = "org.hibernate.SessionFactory")
  static FactoryBean<?> mayflyHibernateSettings(ObjectProvider<ContextManager> manager) {
    return BootType.HIBERNATE_PROPERTIES_CUSTOMIZER.<Map<String, Object>>accepting(
        () -> new HibernateSettings(manager.getObject())::customize);
  }

  @Bean
  @ConditionalOnBootType(BootType.HEALTH_INDICATOR)
  @ConditionalOnExpression(
      "${management.health.mayfly.enabled:${management.health.defaults.enabled:true}}")
  static FactoryBean<?> mayflyHealthIndicator(ObjectProvider<ContextManager> manager) {
    return BootType.HEALTH_INDICATOR.supplying(() -> new OutageHealth(manager.getObject()));
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
  static final class Actuator {
    @Bean
    @ConditionalOnAvailableEndpoint
    MayflyEndpoint mayflyEndpoint(ContextManager manager) {
      return new MayflyEndpoint(manager);
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(MeterRegistry.class)
  @ConditionalOnBean(MeterRegistry.class)
  static final class Metrics {
    @Bean
    ManagerMeters mayflyMeters(ContextManager manager) {
      return new ManagerMeters(manager);
    }
  }
}
