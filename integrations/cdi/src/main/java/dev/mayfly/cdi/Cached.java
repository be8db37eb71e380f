package dev.mayfly.cdi;

import jakarta.enterprise.util.AnnotationLiteral;
import jakarta.interceptor.InterceptorBinding;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Binds {@link CacheInterceptor}. JCache's own annotations cannot: they mark their members with
 * {@code javax}'s {@code Nonbinding}, which Jakarta CDI ignores.
 */
@InterceptorBinding
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
@interface Cached {
  final class Literal extends AnnotationLiteral<Cached> implements Cached {
    private static final long serialVersionUID = 1;

    static final Literal INSTANCE = new Literal();
  }
}
