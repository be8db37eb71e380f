package dev.mayfly.cdi;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.Set;
import javax.cache.annotation.CacheMethodDetails;

/** A cached method as a resolver factory sees it. */
class MethodDetails<A extends Annotation> implements CacheMethodDetails<A> {
  final CachedMethod cached;
  private final A annotation;

  MethodDetails(CachedMethod cached, A annotation) {
    this.cached = cached;
    this.annotation = annotation;
  }

  @Override
  public final Method getMethod() {
    return cached.method;
  }

  @Override
  public final Set<Annotation> getAnnotations() {
    return cached.annotations;
  }

  @Override
  public final A getCacheAnnotation() {
    return annotation;
  }

  @Override
  public final String getCacheName() {
    return cached.cacheName;
  }
}
