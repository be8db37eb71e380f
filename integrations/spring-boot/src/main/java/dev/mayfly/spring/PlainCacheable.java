package dev.mayfly.spring;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.MayflyConfiguration.StoreType;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.cache.Cache.ValueWrapper;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.cache.interceptor.SimpleCacheResolver;
import org.springframework.cache.interceptor.SimpleKeyGenerator;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ReactiveAdapterRegistry;

/**
 * A method whose hits need no more than a key and a lookup. It has one unconditional
 * {@code @Cacheable} on one heap cache, returns an ordinary value, and its key is either Spring's
 * default or one parameter.
 */
final class PlainCacheable {
  private interface KeyRule extends Function<@Nullable Object[], @Nullable Object> {}

  private final SpringCache cache;
  private final KeyRule keyRule;

  private PlainCacheable(SpringCache cache, KeyRule keyRule) {
    this.cache = cache;
    this.keyRule = keyRule;
  }

  /** Returns the method's description, if it is plain. */
  static Optional<PlainCacheable> of(
      Method method, Class<?> targetClass, CacheInterceptor interceptor) {
    CacheOperationSource source = interceptor.getCacheOperationSource();
    Collection<CacheOperation> operations =
        source == null ? null : source.getCacheOperations(method, targetClass);
    if (operations == null
        || operations.size() != 1
        || !(operations.iterator().next() instanceof CacheableOperation operation)
        || !operation.getCondition().isEmpty()
        || method.isVarArgs()
        || isAsynchronous(method)) {
      return Optional.empty();
    }
    SpringCache cache = heapCacheOf(operation, interceptor);
    KeyRule keyRule =
        operation.getKey().isEmpty()
            ? defaultKey(operation, interceptor)
            : parameterKey(operation.getKey(), AopUtils.getMostSpecificMethod(method, targetClass));
    return cache == null || keyRule == null
        ? Optional.empty()
        : Optional.of(new PlainCacheable(cache, keyRule));
  }

  /** Returns the cached result for these arguments, or null. */
  @Nullable ValueWrapper find(@Nullable Object[] arguments) {
    Object key = keyRule.apply(arguments);
    return key == null ? null : cache.getIfPresent(key);
  }

  private static boolean isAsynchronous(Method method) {
    return CompletableFuture.class.isAssignableFrom(method.getReturnType())
        || ReactiveAdapterRegistry.getSharedInstance().getAdapter(method.getReturnType()) != null
        || KotlinDetector.isSuspendingFunction(method);
  }

  @SuppressWarnings("unchecked") // A class literal has no type arguments.
  private static @Nullable SpringCache heapCacheOf(
      CacheOperation operation, CacheInterceptor interceptor) {
    if (operation.getCacheNames().size() == 1
        && operation.getCacheManager().isEmpty()
        && operation.getCacheResolver().isEmpty()
        && interceptor.getCacheResolver() instanceof SimpleCacheResolver resolver
        && resolver.getClass() == SimpleCacheResolver.class
        && resolver.getCacheManager() instanceof MayflyCacheManager manager
        && manager.getCache(operation.getCacheNames().iterator().next())
            instanceof SpringCache cache) {
      // On a server, getIfPresent would cost a second round trip.
      StoreType store =
          cache.getNativeCache().getConfiguration(MayflyConfiguration.class).getStore();
      return store == StoreType.HEAP ? cache : null;
    }
    return null;
  }

  private static @Nullable KeyRule defaultKey(
      CacheOperation operation, CacheInterceptor interceptor) {
    return operation.getKeyGenerator().isEmpty()
            && interceptor.getKeyGenerator().getClass() == SimpleKeyGenerator.class
        ? SimpleKeyGenerator::generateKey
        : null;
  }

  private static @Nullable KeyRule parameterKey(String expression, Method method) {
    if (expression.equals("#root")) {
      return null; // Spring's own variable, even if a parameter has that name.
    }
    @Nullable String[] names = new DefaultParameterNameDiscoverer().getParameterNames(method);
    // Backwards, because in Spring the last parameter with a claim to a name gets it.
    for (int i = method.getParameterCount() - 1; i >= 0; i--) {
      if (expression.equals("#p" + i)
          || expression.equals("#a" + i)
          || (names != null && expression.equals("#" + names[i]))) {
        int index = i;
        return arguments -> arguments[index];
      }
    }
    return null;
  }
}
