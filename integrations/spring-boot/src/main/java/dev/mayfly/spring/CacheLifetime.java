package dev.mayfly.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Says how long the results that a cached method stores will live, in place of the cache's own
 * setting. It stands beside Spring's {@code @Cacheable} or {@code @CachePut}, or JCache's
 * {@code @CacheResult} or {@code @CachePut}. A mistake in it stops the application's start.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface CacheLifetime {
  /**
   * Returns a duration such as {@code 10m}, a placeholder such as <code>${shop.ttl}</code>, or an
   * expression over the arguments and {@code #result}, such as {@code #result.validUntil}.
   *
   * <p>An expression gives a {@link java.time.Duration} or its text, an {@link java.time.Instant},
   * a {@link dev.mayfly.Lifetime}, or null for the cache's own setting. A result whose time has
   * already passed is not kept.
   */
  String value();
}
