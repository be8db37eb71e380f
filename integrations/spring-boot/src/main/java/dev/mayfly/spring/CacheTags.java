package dev.mayfly.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Tags the results that a cached method stores, so that {@link InvalidateTags} can drop them
 * without knowing their keys. It stands beside the same annotations as {@link CacheLifetime}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface CacheTags {
  /**
   * Returns expressions over the arguments and {@code #result}, such as {@code 'category:' +
   * #result.category}. Each gives a tag, a collection or array of tags, or null for none.
   */
  String[] value();
}
