package dev.mayfly.tck;

import javax.cache.annotation.BeanProvider;
import manager.CacheNameOnEachMethodBlogManagerImpl;
import manager.ClassLevelCacheConfigBlogManagerImpl;
import manager.UsingDefaultCacheNameBlogManagerImpl;

/** Gives the TCK its beans from the container that the property {@code tck.container} names. */
public final class ContainerBeanProvider implements BeanProvider {
  private final BeanProvider container = start(System.getProperty("tck.container", ""));

  private static BeanProvider start(String container) {
    Class<?>[] beans = {
      CacheNameOnEachMethodBlogManagerImpl.class,
      ClassLevelCacheConfigBlogManagerImpl.class,
      UsingDefaultCacheNameBlogManagerImpl.class
    };
    return switch (container) {
      case "SPRING" -> new SpringBeans(beans);
      case "CDI" -> new CdiBeans(beans);
      default -> throw new IllegalArgumentException("Set tck.container to SPRING or CDI.");
    };
  }

  @Override
  public <T> T getBeanByType(Class<T> type) {
    return container.getBeanByType(type);
  }
}
