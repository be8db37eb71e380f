package dev.mayfly.spring;

import dev.mayfly.MayflyCachingProvider;
import java.net.URI;
import java.util.Properties;
import javax.cache.CacheManager;
import javax.cache.spi.CachingProvider;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * One context's provider, since the one in {@code Caching} shares its managers across the JVM.
 *
 * <p>It is a post-processor only to be created before ordinary beans, and so destroyed after them:
 * they may still call cached methods as they shut down.
 */
final class ContextProvider implements BeanFactoryPostProcessor, DisposableBean {
  private final CachingProvider provider = new MayflyCachingProvider();

  CacheManager open(@Nullable URI file, @Nullable ClassLoader loader, Properties settings) {
    return provider.getCacheManager(file, loader, settings);
  }

  @Override
  public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {}

  @Override
  public void destroy() {
    provider.close();
  }
}
