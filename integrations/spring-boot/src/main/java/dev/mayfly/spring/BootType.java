package dev.mayfly.spring;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.boot.util.LambdaSafe;
import org.springframework.context.ApplicationContext;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * A type that Spring Boot 4 moved to another package. One jar serves Boot 3.5 and 4, so the starter
 * names these types only here, and reaches them by reflection while the context starts.
 */
enum BootType {
  CACHE_MANAGER_CUSTOMIZER(
      "autoconfigure.cache.CacheManagerCustomizer", "cache.autoconfigure.CacheManagerCustomizer"),
  JCACHE_MANAGER_CUSTOMIZER(
      "autoconfigure.cache.JCacheManagerCustomizer", "cache.autoconfigure.JCacheManagerCustomizer"),
  JCACHE_PROPERTIES_CUSTOMIZER(
      "autoconfigure.cache.JCachePropertiesCustomizer",
      "cache.autoconfigure.JCachePropertiesCustomizer"),
  HIBERNATE_PROPERTIES_CUSTOMIZER(
      "autoconfigure.orm.jpa.HibernatePropertiesCustomizer",
      "hibernate.autoconfigure.HibernatePropertiesCustomizer"),
  REDIS_CONNECTION_DETAILS(
      "autoconfigure.data.redis.RedisConnectionDetails",
      "data.redis.autoconfigure.DataRedisConnectionDetails"),
  HEALTH("actuate.health.Health", "health.contributor.Health"),
  HEALTH_INDICATOR("actuate.health.HealthIndicator", "health.contributor.HealthIndicator");

  private final String inBoot3;
  private final String inBoot4;

  BootType(String inBoot3, String inBoot4) {
    this.inBoot3 = inBoot3;
    this.inBoot4 = inBoot4;
  }

  /** Returns the type, or empty if the application lacks the part of Boot that has it. */
  Optional<Class<?>> find() {
    ClassLoader loader = BootType.class.getClassLoader();
    return Stream.of(inBoot4, inBoot3)
        .map(name -> "org.springframework.boot." + name)
        .filter(name -> ClassUtils.isPresent(name, loader))
        .findFirst()
        .map(name -> ClassUtils.resolveClassName(name, loader));
  }

  /** Returns the context's one bean of this type, if it has any. */
  Optional<Object> bean(ApplicationContext context) {
    return find().map(type -> context.getBeanProvider(type).getIfAvailable());
  }

  /** Hands the target to each customizer of this type that accepts it, in order. */
  void customize(Object target, ApplicationContext context) {
    find().ifPresent(type -> customize(type, target, context));
  }

  private static <C> void customize(Class<C> type, Object target, ApplicationContext context) {
    List<C> customizers = context.getBeanProvider(type).orderedStream().toList();
    var method =
        Stream.of(type.getMethods())
            .filter(it -> it.getName().equals("customize"))
            .findAny()
            .orElseThrow();
    LambdaSafe.callbacks(type, customizers, target)
        .invoke(customizer -> ReflectionUtils.invokeMethod(method, customizer, target));
  }

  /** Defines a bean of this interface, whose one abstract method takes an argument. */
  <T> FactoryBean<?> accepting(Supplier<Consumer<T>> body) {
    return implementedBy(body, handle(Consumer.class, "accept", void.class, Object.class));
  }

  /** Defines a bean of this interface, whose one abstract method returns a result. */
  FactoryBean<?> supplying(Supplier<Supplier<?>> body) {
    return implementedBy(body, handle(Supplier.class, "get", Object.class));
  }

  /** Spring creates the factory early, to learn its type, so the body's beans must wait. */
  private FactoryBean<?> implementedBy(Supplier<?> body, MethodHandle method) {
    Class<?> type = find().orElseThrow();
    return new FactoryBean<>() {
      @Override
      public Object getObject() {
        return MethodHandleProxies.asInterfaceInstance(type, method.bindTo(body.get()));
      }

      @Override
      public Class<?> getObjectType() {
        return type;
      }
    };
  }

  private static MethodHandle handle(
      Class<?> owner, String name, Class<?> result, Class<?>... parameters) {
    try {
      return MethodHandles.lookup().findVirtual(owner, name, methodType(result, parameters));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(owner + " has no method " + name, e);
    }
  }
}
