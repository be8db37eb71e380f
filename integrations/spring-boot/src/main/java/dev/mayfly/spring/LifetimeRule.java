package dev.mayfly.spring;

import dev.mayfly.Lifetime;
import dev.mayfly.internal.config.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Objects;
import java.util.stream.Stream;
import javax.cache.CacheException;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;

/** The lifetime that {@link CacheLifetime} gives a result. */
interface LifetimeRule {
  LifetimeRule DEFAULT = (invocation, caches, result) -> Lifetime.DEFAULT;

  /** Lets a write reach the {@code CacheWriter} and replace an older value, but keeps nothing. */
  Lifetime OVER = Lifetime.until(Instant.EPOCH);

  /** Returns the lifetime, or throws a {@link CacheException} if an expression fails. */
  Lifetime apply(
      MethodInvocation invocation, Collection<? extends Cache> caches, @Nullable Object result);

  static LifetimeRule of(MethodSignature signature) {
    CacheLifetime annotation = signature.find(CacheLifetime.class);
    if (annotation == null) {
      return DEFAULT;
    }
    String place = signature.placeOf(CacheLifetime.class);
    String text = resolve(annotation.value(), signature, place);
    // An expression without a variable, a bean or a call is more likely a misspelt duration.
    if (Stream.of("#", "@", "(").noneMatch(text::contains)) {
      Lifetime fixed = lifetimeOf(text, place);
      return (invocation, caches, result) -> fixed;
    }
    MethodExpression expression = MethodExpression.checked(text, signature, place);
    return (invocation, caches, result) -> {
      Object value;
      try {
        value = expression.evaluate(invocation, caches, result);
      } catch (RuntimeException e) {
        throw expression.failure(place, e);
      }
      return lifetimeOf(value, place);
    };
  }

  private static String resolve(String text, MethodSignature signature, String place) {
    try {
      return Objects.requireNonNullElse(signature.beans.resolveEmbeddedValue(text), text);
    } catch (IllegalArgumentException e) {
      throw new CacheException(place + ": " + e.getMessage(), e);
    }
  }

  private static Lifetime lifetimeOf(@Nullable Object value, String place) {
    if (value == null) {
      return Lifetime.DEFAULT;
    } else if (value instanceof Lifetime lifetime) {
      return lifetime;
    } else if (value instanceof Duration ttl) {
      return ttl.isZero() || ttl.isNegative() ? OVER : Lifetime.of(ttl);
    } else if (value instanceof Instant deadline) {
      return Lifetime.until(deadline);
    } else if (value instanceof String text) {
      return Lifetime.of(Durations.parse(place, "the lifetime", text));
    }
    throw new CacheException(
        "%s gave a %s. Give a Duration, an Instant, a Lifetime or text such as '10m'."
            .formatted(place, value.getClass().getName()));
  }
}
