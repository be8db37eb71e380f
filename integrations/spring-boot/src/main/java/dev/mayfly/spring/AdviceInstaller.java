package dev.mayfly.spring;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.cache.interceptor.BeanFactoryCacheOperationSourceAdvisor;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.jcache.interceptor.BeanFactoryJCacheOperationSourceAdvisor;
import org.springframework.cache.jcache.interceptor.JCacheInterceptor;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.PriorityOrdered;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;

/**
 * Puts Mayfly's advice ahead of the interceptors that {@code @EnableCaching} sets up. It also reads
 * each bean's use of Mayfly's annotations, so that a mistake in one stops the start.
 */
final class AdviceInstaller
    implements BeanPostProcessor, PriorityOrdered, SmartInitializingSingleton {
  private static final List<Class<? extends Annotation>> ANNOTATIONS =
      List.of(CacheLifetime.class, CacheTags.class, InvalidateTags.class);

  private final ConfigurableListableBeanFactory beans;
  private final boolean takesShortcuts;
  private final List<CachingAdvice> installed = new CopyOnWriteArrayList<>();
  private final Set<Class<?>> checked = ConcurrentHashMap.newKeySet();

  AdviceInstaller(ConfigurableListableBeanFactory beans, boolean takesShortcuts) {
    this.beans = beans;
    this.takesShortcuts = takesShortcuts;
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    // Beside another Spring manager, the annotations are none of Mayfly's business.
    if (bean instanceof BeanFactoryCacheOperationSourceAdvisor advisor
        && advisor.getAdvice() instanceof CacheInterceptor spring
        && servesSpring()) {
      CachingAdvice advice = new CachingAdvice(spring, beans, takesShortcuts);
      advisor.setAdvice(advice);
      installed.add(advice);
    } else if (bean instanceof BeanFactoryJCacheOperationSourceAdvisor advisor
        && advisor.getAdvice() instanceof JCacheInterceptor spring
        && servesSpring()) {
      advisor.setAdvice(scoped(spring));
    }
    Transactions.watch(bean);
    check(bean.getClass());
    return bean;
  }

  private boolean servesSpring() {
    return beans.getBeanNamesForType(MayflyCacheManager.class, true, false).length > 0;
  }

  private MethodInterceptor scoped(JCacheInterceptor spring) {
    PerMethod<MethodPlan> plans =
        new PerMethod<>((method, type) -> new MethodPlan(new MethodSignature(method, type, beans)));
    return invocation ->
        ScopedInvocation.through(spring, new MethodCall(plans.get(invocation), invocation));
  }

  private void check(Class<?> type) {
    if (checked.contains(type) || !AnnotationUtils.isCandidateClass(type, ANNOTATIONS)) {
      return;
    }
    for (Method method : MethodIntrospector.selectMethods(type, AdviceInstaller::isAnnotated)) {
      MethodSignature signature = new MethodSignature(method, type, beans);
      var unusedPlan = new MethodPlan(signature);
      var unusedToo = TagInvalidation.of(signature);
    }
    checked.add(type);
  }

  private static boolean isAnnotated(Method method) {
    MergedAnnotations found = MergedAnnotations.from(method, SearchStrategy.TYPE_HIERARCHY);
    return ANNOTATIONS.stream().anyMatch(found::isPresent);
  }

  /** Spring, too, caches nothing before this moment. */
  @Override
  public void afterSingletonsInstantiated() {
    installed.forEach(CachingAdvice::start);
  }

  @Override
  public int getOrder() {
    return LOWEST_PRECEDENCE;
  }
}
