package dev.mayfly.spring;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.cache.interceptor.BeanFactoryCacheOperationSourceAdvisor;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.core.PriorityOrdered;

/** Puts a {@link HitShortcut} ahead of the interceptor that {@code @EnableCaching} sets up. */
final class HitShortcutInstaller
    implements BeanPostProcessor, PriorityOrdered, SmartInitializingSingleton {
  private final List<HitShortcut> shortcuts = new CopyOnWriteArrayList<>();

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    if (bean instanceof BeanFactoryCacheOperationSourceAdvisor advisor
        && advisor.getAdvice().getClass() == CacheInterceptor.class) {
      HitShortcut shortcut = new HitShortcut((CacheInterceptor) advisor.getAdvice());
      advisor.setAdvice(shortcut);
      shortcuts.add(shortcut);
    }
    return bean;
  }

  /** Spring, too, caches nothing before this moment. */
  @Override
  public void afterSingletonsInstantiated() {
    shortcuts.forEach(HitShortcut::start);
  }

  @Override
  public int getOrder() {
    return LOWEST_PRECEDENCE;
  }
}
