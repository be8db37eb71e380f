package dev.mayfly.spring;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.util.Collection;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationInvocationContext;
import org.springframework.cache.interceptor.CachePutOperation;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.cache.interceptor.KeyGenerator;
import org.springframework.cache.interceptor.SimpleCacheResolver;
import org.springframework.cache.interceptor.SimpleKeyGenerator;
import org.springframework.core.KotlinDetector;
import org.springframework.util.StringUtils;

/** One {@code @Cacheable}, {@code @CachePut} or {@code @CacheEvict}, with its parts looked up. */
final class PlannedOperation {
  final CacheOperation operation;
  final CacheResolver resolver;

  private final MethodSignature signature;
  private final KeyGenerator keyGenerator;
  private final @Nullable MethodExpression key;
  private final @Nullable MethodExpression condition;
  private final @Nullable MethodExpression unless;

  PlannedOperation(CacheOperation operation, MethodSignature signature, CacheInterceptor spring) {
    this.operation = operation;
    this.signature = signature;
    key = parse(operation.getKey());
    condition = parse(operation.getCondition());
    unless =
        parse(
            operation instanceof CacheableOperation read
                ? read.getUnless()
                : operation instanceof CachePutOperation put ? put.getUnless() : null);

    KeyGenerator generator =
        StringUtils.hasText(operation.getKeyGenerator())
            ? bean(KeyGenerator.class, operation.getKeyGenerator())
            : spring.getKeyGenerator();
    // Spring's own asks on every call whether the method is Kotlin's.
    keyGenerator =
        generator.getClass() == SimpleKeyGenerator.class
                && !KotlinDetector.isSuspendingFunction(signature.method)
            ? (target, method, arguments) -> SimpleKeyGenerator.generateKey(arguments)
            : generator;

    if (StringUtils.hasText(operation.getCacheResolver())) {
      resolver = bean(CacheResolver.class, operation.getCacheResolver());
    } else if (StringUtils.hasText(operation.getCacheManager())) {
      resolver = new SimpleCacheResolver(bean(CacheManager.class, operation.getCacheManager()));
    } else {
      resolver = requireNonNull(spring.getCacheResolver());
    }
  }

  private @Nullable MethodExpression parse(@Nullable String text) {
    return StringUtils.hasText(text) ? new MethodExpression(text, signature) : null;
  }

  private <T> T bean(Class<T> type, String name) {
    return BeanFactoryAnnotationUtils.qualifiedBeanOfType(signature.beans, type, name);
  }

  boolean reads() {
    return operation instanceof CacheableOperation;
  }

  boolean puts() {
    return operation instanceof CachePutOperation;
  }

  /** Whether it has {@code sync = true}. */
  boolean isShared() {
    return operation instanceof CacheableOperation read && read.isSync();
  }

  boolean hasUnless() {
    return unless != null;
  }

  Collection<? extends Cache> caches(MethodInvocation invocation) {
    return resolver.resolveCaches(new Resolution(invocation));
  }

  boolean applies(
      MethodInvocation invocation, Collection<? extends Cache> caches, @Nullable Object result) {
    return condition == null || condition.holds(invocation, caches, result);
  }

  boolean vetoes(
      MethodInvocation invocation, Collection<? extends Cache> caches, @Nullable Object result) {
    return unless != null && unless.holds(invocation, caches, result);
  }

  Object key(
      MethodInvocation invocation, Collection<? extends Cache> caches, @Nullable Object result) {
    Object made =
        key != null
            ? key.evaluate(invocation, caches, result)
            : keyGenerator.generate(
                requireNonNull(invocation.getThis()),
                signature.method,
                signature.arguments(invocation));
    if (made == null) {
      throw new IllegalArgumentException(
          "Null key for %s. If the key names a parameter, compile with -parameters."
              .formatted(operation));
    }
    return made;
  }

  private final class Resolution implements CacheOperationInvocationContext<CacheOperation> {
    private final MethodInvocation invocation;

    Resolution(MethodInvocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public CacheOperation getOperation() {
      return operation;
    }

    @Override
    public Object getTarget() {
      return requireNonNull(invocation.getThis());
    }

    @Override
    public Method getMethod() {
      return signature.method;
    }

    @Override
    public @Nullable Object[] getArgs() {
      return signature.arguments(invocation);
    }
  }
}
