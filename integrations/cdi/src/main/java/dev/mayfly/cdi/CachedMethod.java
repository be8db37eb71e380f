package dev.mayfly.cdi;

import static java.util.stream.Collectors.joining;

import jakarta.enterprise.inject.spi.AnnotatedMethod;
import jakarta.enterprise.inject.spi.AnnotatedParameter;
import jakarta.enterprise.inject.spi.AnnotatedType;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.enterprise.inject.spi.DefinitionException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.cache.annotation.CacheKey;
import javax.cache.annotation.CachePut;
import javax.cache.annotation.CacheValue;
import org.jspecify.annotations.Nullable;

/** A method of one bean class with a cache annotation, checked and with its defaults filled in. */
final class CachedMethod {
  private static final int NOT_INTERCEPTED = Modifier.PRIVATE | Modifier.STATIC | Modifier.FINAL;

  final Class<?> beanClass;
  final Method method;
  final Set<Annotation> annotations;
  final CacheAnnotation annotation;
  final String cacheName;
  final List<Parameter> parameters;
  final List<Parameter> keyParameters;
  final @Nullable Parameter valueParameter;

  record Parameter(int position, Class<?> type, Set<Annotation> annotations) {
    static Parameter of(AnnotatedParameter<?> parameter) {
      return new Parameter(
          parameter.getPosition(),
          parameter.getJavaParameter().getType(),
          Set.copyOf(parameter.getAnnotations()));
    }

    boolean has(Class<? extends Annotation> annotation) {
      return annotations.stream().anyMatch(annotation::isInstance);
    }
  }

  /**
   * Returns the method as cached by its own annotation, or else by that of its declaring class.
   *
   * @throws DefinitionException if the annotations cannot work
   */
  static Optional<CachedMethod> find(
      AnnotatedType<?> bean, AnnotatedMethod<?> annotated, BeanManager beans) {
    Method method = annotated.getJavaMember();
    // Not getDeclaringType(), which on Weld is the bean even for an inherited method.
    AnnotatedType<?> declarer =
        method.getDeclaringClass() == bean.getJavaClass()
            ? bean
            : beans.createAnnotatedType(method.getDeclaringClass());
    boolean intercepted = (method.getModifiers() & NOT_INTERCEPTED) == 0;
    List<CacheAnnotation> found = CacheAnnotation.on(annotated);
    if (found.isEmpty() && intercepted) {
      found = CacheAnnotation.on(declarer);
    }
    if (found.isEmpty()) {
      return Optional.empty();
    }
    require(
        intercepted,
        method,
        "has a cache annotation, but CDI cannot intercept a private, static or final method."
            + " Remove that modifier.");
    require(
        found.size() == 1,
        method,
        "has several cache annotations, but JCache allows one. Give each a method of its own.");
    CacheAnnotation annotation = found.get(0).withDefaultsOf(bean).withDefaultsOf(declarer);
    return Optional.of(new CachedMethod(bean.getJavaClass(), annotated, annotation));
  }

  private CachedMethod(
      Class<?> beanClass, AnnotatedMethod<?> annotated, CacheAnnotation annotation) {
    this.beanClass = beanClass;
    this.annotation = annotation;
    method = annotated.getJavaMember();
    annotations = Set.copyOf(annotated.getAnnotations());
    cacheName = annotation.cacheName().isEmpty() ? signature(method) : annotation.cacheName();
    parameters = annotated.getParameters().stream().map(Parameter::of).toList();

    List<Parameter> keys = parameters.stream().filter(p -> p.has(CacheKey.class)).toList();
    List<Parameter> values = parameters.stream().filter(p -> p.has(CacheValue.class)).toList();
    boolean puts = annotation.source() instanceof CachePut;
    require(
        values.size() == (puts ? 1 : 0),
        method,
        puts
            ? "has @CachePut, so mark exactly one parameter with @CacheValue."
            : "has a @CacheValue parameter, which only @CachePut stores. Remove the annotation.");
    require(
        values.stream().noneMatch(keys::contains),
        method,
        "has @CacheKey and @CacheValue on one parameter. To take the key from the value, name a"
            + " cacheKeyGenerator instead.");
    keyParameters =
        keys.isEmpty() ? parameters.stream().filter(p -> !values.contains(p)).toList() : keys;
    valueParameter = puts ? values.get(0) : null;
  }

  /** Returns JCache's default cache name, such as {@code com.shop.Books.find(int,long)}. */
  private static String signature(Method method) {
    String name = method.getDeclaringClass().getName() + "." + method.getName();
    return Arrays.stream(method.getParameterTypes())
        .map(Class::getName)
        .collect(joining(",", name + "(", ")"));
  }

  private static void require(boolean condition, Method method, String problem) {
    if (!condition) {
      throw new DefinitionException(signature(method) + " " + problem);
    }
  }
}
