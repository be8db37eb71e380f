package dev.mayfly.cdi;

import jakarta.enterprise.inject.spi.Annotated;
import java.lang.annotation.Annotation;
import java.util.List;
import java.util.Objects;
import javax.cache.annotation.CacheDefaults;
import javax.cache.annotation.CacheKeyGenerator;
import javax.cache.annotation.CachePut;
import javax.cache.annotation.CacheRemove;
import javax.cache.annotation.CacheRemoveAll;
import javax.cache.annotation.CacheResolverFactory;
import javax.cache.annotation.CacheResult;
import org.jspecify.annotations.Nullable;

/** One of the four annotations, with the members that they share for want of a common type. */
record CacheAnnotation(
    Annotation source,
    String cacheName,
    Class<? extends CacheResolverFactory> resolverFactory,
    Class<? extends CacheKeyGenerator> keyGenerator) {

  static List<CacheAnnotation> on(Annotated element) {
    return element.getAnnotations().stream()
        .map(CacheAnnotation::of)
        .filter(Objects::nonNull)
        .toList();
  }

  private static @Nullable CacheAnnotation of(Annotation source) {
    if (source instanceof CacheResult a) {
      return new CacheAnnotation(a, a.cacheName(), a.cacheResolverFactory(), a.cacheKeyGenerator());
    } else if (source instanceof CachePut a) {
      return new CacheAnnotation(a, a.cacheName(), a.cacheResolverFactory(), a.cacheKeyGenerator());
    } else if (source instanceof CacheRemove a) {
      return new CacheAnnotation(a, a.cacheName(), a.cacheResolverFactory(), a.cacheKeyGenerator());
    } else if (source instanceof CacheRemoveAll a) {
      return new CacheAnnotation(
          a, a.cacheName(), a.cacheResolverFactory(), CacheKeyGenerator.class);
    }
    return null;
  }

  /** Fills the members that are still unset from the class's {@link CacheDefaults}, if any. */
  CacheAnnotation withDefaultsOf(Annotated type) {
    CacheDefaults defaults = type.getAnnotation(CacheDefaults.class);
    if (defaults == null) {
      return this;
    }
    return new CacheAnnotation(
        source,
        cacheName.isEmpty() ? defaults.cacheName() : cacheName,
        resolverFactory == CacheResolverFactory.class
            ? defaults.cacheResolverFactory()
            : resolverFactory,
        keyGenerator == CacheKeyGenerator.class ? defaults.cacheKeyGenerator() : keyGenerator);
  }
}
