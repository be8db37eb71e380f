package dev.mayfly.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Drops the entries that carry any of some {@linkplain CacheTags tags}, once the method has
 * succeeded. In a transaction they are dropped again at its commit.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface InvalidateTags {
  /** Returns the caches to drop them from, by default those of the class's {@code @CacheConfig}. */
  String[] cacheNames() default {};

  /** Returns expressions as for {@link CacheTags}. */
  String[] tags();
}
