package dev.mayfly.spring;

import java.lang.reflect.Method;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** A way for a method to give its result later: a future, a publisher, or Kotlin's suspension. */
interface AsyncType {
  boolean REACTOR_PRESENT =
      ClassUtils.isPresent("reactor.core.publisher.Mono", AsyncType.class.getClassLoader());

  /** Runs the method once, and gives its result. That of a stream is the list of its elements. */
  interface Body extends Supplier<CompletableFuture<@Nullable Object>> {}

  /** Gives the result for the caller, with or without running the method. */
  interface Advice extends Function<Body, CompletableFuture<@Nullable Object>> {}

  /** Returns the method's type, or null if it gives its result by returning it. */
  static @Nullable AsyncType of(Method method) {
    Class<?> returned = method.getReturnType();
    if (CompletableFuture.class.isAssignableFrom(returned) || returned == CompletionStage.class) {
      return new FutureType();
    }
    return REACTOR_PRESENT ? PublisherType.of(method) : null;
  }

  /** Returns the result in what the method has returned. */
  CompletableFuture<@Nullable Object> resultOf(@Nullable Object returned);

  /**
   * Returns what the method's caller gets.
   *
   * @param shared whether others may wait for this run, so that the caller must not cancel it
   */
  Object advise(MethodInvocation invocation, boolean shared, Advice advice) throws Throwable;
}
