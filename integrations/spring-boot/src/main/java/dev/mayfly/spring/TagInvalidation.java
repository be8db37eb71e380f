package dev.mayfly.spring;

import java.util.List;
import java.util.Optional;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.core.annotation.AnnotatedElementUtils;

/** What one method's {@link InvalidateTags} says. */
record TagInvalidation(List<String> cacheNames, TagRule tags, @Nullable AsyncType asyncType) {
  /** Returns the method's, if it has the annotation. */
  static Optional<TagInvalidation> of(MethodSignature signature) {
    InvalidateTags annotation = signature.find(InvalidateTags.class);
    if (annotation == null) {
      return Optional.empty();
    }
    String place = signature.placeOf(InvalidateTags.class);
    CacheConfig defaults =
        AnnotatedElementUtils.findMergedAnnotation(signature.targetClass, CacheConfig.class);
    String[] names =
        annotation.cacheNames().length == 0 && defaults != null
            ? defaults.cacheNames()
            : annotation.cacheNames();
    if (names.length == 0) {
      throw new CacheException(
          place + " names no cache. Set cacheNames there, or in the class's @CacheConfig.");
    }
    return Optional.of(
        new TagInvalidation(
            List.of(names),
            new TagRule(annotation.tags(), signature, place),
            AsyncType.of(signature.method)));
  }
}
