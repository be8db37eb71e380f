package dev.mayfly.tck;

import jakarta.enterprise.inject.se.SeContainer;
import jakarta.enterprise.inject.se.SeContainerInitializer;
import javax.cache.annotation.BeanProvider;

/** Weld, which finds Mayfly's extension on the class path. */
final class CdiBeans implements BeanProvider {
  private final SeContainer container;

  CdiBeans(Class<?>... beans) {
    container = SeContainerInitializer.newInstance().addBeanClasses(beans).initialize();
  }

  @Override
  public <T> T getBeanByType(Class<T> type) {
    return container.select(type).get();
  }
}
