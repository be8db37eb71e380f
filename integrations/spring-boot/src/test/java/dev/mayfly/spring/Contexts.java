package dev.mayfly.spring;

import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import java.util.Map;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.cache.autoconfigure.CacheAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Starts application contexts with the starter, and looks into them. */
final class Contexts {
  private Contexts() {}

  @Configuration(proxyBeanMethods = false)
  @EnableCaching
  static class Caching {}

  static ApplicationContextRunner starter() {
    return new ApplicationContextRunner()
        .withUserConfiguration(Caching.class)
        .withConfiguration(
            AutoConfigurations.of(MayflyAutoConfiguration.class, CacheAutoConfiguration.class));
  }

  /** Starts a context that several tests share. */
  static ConfigurableApplicationContext start(Map<String, Object> settings, Class<?>... beans) {
    return new SpringApplicationBuilder(Starter.class)
        .sources(beans)
        .bannerMode(Banner.Mode.OFF)
        .properties(settings)
        .run();
  }

  @Import(Caching.class)
  @ImportAutoConfiguration({MayflyAutoConfiguration.class, CacheAutoConfiguration.class})
  static class Starter {}

  static Cache cache(ApplicationContext context, String name) {
    return context.getBean(CacheManager.class).getCache(name);
  }

  @SuppressWarnings("unchecked")
  static MayflyCache<Object, Object> nativeCache(ApplicationContext context, String name) {
    return (MayflyCache<Object, Object>) cache(context, name).getNativeCache();
  }

  @SuppressWarnings("unchecked")
  static MayflyConfiguration<Object, Object> configuration(
      ApplicationContext context, String name) {
    return nativeCache(context, name).getConfiguration(MayflyConfiguration.class);
  }
}
