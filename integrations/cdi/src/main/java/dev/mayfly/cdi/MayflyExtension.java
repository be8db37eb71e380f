package dev.mayfly.cdi;

import dev.mayfly.MayflyCachingProvider;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.AfterBeanDiscovery;
import jakarta.enterprise.inject.spi.AfterDeploymentValidation;
import jakarta.enterprise.inject.spi.AnnotatedType;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.enterprise.inject.spi.BeforeBeanDiscovery;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.ProcessAnnotatedType;
import jakarta.enterprise.inject.spi.WithAnnotations;
import jakarta.interceptor.Interceptor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.annotation.CachePut;
import javax.cache.annotation.CacheRemove;
import javax.cache.annotation.CacheRemoveAll;
import javax.cache.annotation.CacheResult;

/**
 * Makes {@link CacheResult}, {@link CachePut}, {@link CacheRemove} and {@link CacheRemoveAll} work
 * on beans, and supplies a {@link CacheManager} bean unless the application has one.
 *
 * <p>The container finds this extension by itself. Name it only where discovery is turned off.
 */
// Not final: the container proxies its extensions.
public class MayflyExtension implements Extension {
  private final Queue<CachedMethod> discovered = new ConcurrentLinkedQueue<>();
  private final Map<Site, Operation> operations = new ConcurrentHashMap<>();

  /** A method as one bean class has it: two beans can inherit it with different defaults. */
  private record Site(Class<?> beanClass, Method method) {}

  /** Creates the extension, which serves one container. */
  public MayflyExtension() {}

  void addBeans(@Observes BeforeBeanDiscovery event) {
    event.addAnnotatedType(CacheInterceptor.class, CacheInterceptor.class.getName());
    event.addAnnotatedType(Collaborators.class, Collaborators.class.getName());
  }

  <T> void bindInterceptor(
      @Observes
          @WithAnnotations({
            CacheResult.class,
            CachePut.class,
            CacheRemove.class,
            CacheRemoveAll.class
          })
          ProcessAnnotatedType<T> event,
      BeanManager beans) {
    AnnotatedType<T> bean = event.getAnnotatedType();
    if (Modifier.isAbstract(bean.getJavaClass().getModifiers())) {
      return; // Its methods come again with each subclass.
    }
    for (var method : event.configureAnnotatedType().methods()) {
      CachedMethod.find(bean, method.getAnnotated(), beans)
          .ifPresent(
              cached -> {
                discovered.add(cached);
                method.add(Cached.Literal.INSTANCE);
              });
    }
  }

  void addDefaultManager(@Observes AfterBeanDiscovery event, BeanManager beans) {
    if (beans.getBeans(CacheManager.class).isEmpty()) {
      event
          .<CacheManager>addBean()
          .types(CacheManager.class, Object.class)
          .scope(ApplicationScoped.class)
          .createWith(
              context ->
                  Caching.getCachingProvider(MayflyCachingProvider.class.getName())
                      .getCacheManager())
          .destroyWith((manager, context) -> manager.close());
    }
  }

  // Early, because other observers of this event may call cached methods.
  void prepareOperations(
      @Observes @Priority(Interceptor.Priority.PLATFORM_BEFORE) AfterDeploymentValidation event,
      BeanManager beans) {
    Collaborators collaborators = beans.createInstance().select(Collaborators.class).get();
    for (CachedMethod method : discovered) {
      operations.put(
          new Site(method.beanClass, method.method), Operation.of(method, collaborators));
    }
  }

  Operation operation(Object target, Method method) {
    // The target may be an instance of a subclass that the container generated.
    for (Class<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
      Operation operation = operations.get(new Site(type, method));
      if (operation != null) {
        return operation;
      }
    }
    throw new IllegalStateException(
        method
            + " was called before its cache was set up. Do not call cached methods while creating"
            + " a CacheManager, key generator or resolver.");
  }
}
