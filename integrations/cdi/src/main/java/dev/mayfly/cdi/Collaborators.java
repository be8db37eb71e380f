package dev.mayfly.cdi;

import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.enterprise.inject.spi.Unmanaged;
import jakarta.enterprise.inject.spi.Unmanaged.UnmanagedInstance;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.cache.CacheManager;
import javax.cache.annotation.CacheKeyGenerator;
import javax.cache.annotation.CacheResolverFactory;

/**
 * The key generators and resolver factories that annotations name, one instance of each class. Only
 * the thread that deploys the application asks for them.
 */
@ApplicationScoped
@SuppressWarnings("NullAway.Init") // The container injects the fields.
class Collaborators {
  private final Map<Class<?>, Object> instances = new HashMap<>();
  private final List<UnmanagedInstance<?>> unmanaged = new ArrayList<>();

  @Inject private BeanManager beanManager;
  @Inject @Any private Instance<Object> beans;
  @Inject private Instance<CacheManager> manager;

  CacheKeyGenerator keyGenerator(Class<? extends CacheKeyGenerator> type) {
    return instance(type);
  }

  CacheResolverFactory resolverFactory(Class<? extends CacheResolverFactory> type) {
    return instance(type);
  }

  private <T> T instance(Class<T> type) {
    return type.cast(instances.computeIfAbsent(type, this::create));
  }

  private Object create(Class<?> type) {
    // The two interfaces themselves are the annotations' default values.
    if (type == CacheKeyGenerator.class) {
      return (CacheKeyGenerator) ArgumentsKey::of;
    }
    if (type == CacheResolverFactory.class) {
      return new NamedCaches(manager.get());
    }
    Instance<?> bean = beans.select(type);
    if (bean.isResolvable()) {
      return bean.get();
    }
    UnmanagedInstance<?> instance =
        new Unmanaged<>(beanManager, type).newInstance().produce().inject().postConstruct();
    unmanaged.add(instance);
    return instance.get();
  }

  @PreDestroy
  void destroy() {
    unmanaged.forEach(instance -> instance.preDestroy().dispose());
  }
}
