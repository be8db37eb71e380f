package dev.mayfly.hibernate;

import dev.mayfly.MayflyCache;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.processor.EntryProcessor;

/** Lets a test act between Hibernate's decision to cache a book and its arrival in the cache. */
final class Interruptions {
  private static final Set<String> WRITES = Set.of("put", "computeIfAbsent", "invoke");

  /** Runs once, before the next call that may write. */
  final AtomicReference<Runnable> beforeCall = new AtomicReference<>();

  /** Runs once, when the next load's function has chosen what to store. */
  final AtomicReference<Runnable> afterLoad = new AtomicReference<>();

  /** Runs once, when the next processor has chosen what to store. */
  final AtomicReference<Runnable> afterProcessor = new AtomicReference<>();

  CacheManager on(CacheManager manager) {
    return proxy(
        CacheManager.class,
        (self, method, args) -> {
          Object result = call(manager, method, args);
          return result instanceof Cache<?, ?> cache && cache.getName().equals("books")
              ? on(cache)
              : result;
        });
  }

  @SuppressWarnings("unchecked")
  private Cache<?, ?> on(Cache<?, ?> cache) {
    return proxy(
        MayflyCache.class,
        (self, method, args) -> {
          if (WRITES.contains(method.getName())) {
            runOnce(beforeCall, null);
          }
          switch (method.getName()) {
            case "unwrap" -> {
              return self;
            }
            case "computeIfAbsent" ->
                args[2] =
                    ((Function<Object, Object>) args[2]).andThen(row -> runOnce(afterLoad, row));
            case "invoke" -> args[1] = interrupted((EntryProcessor<Object, Object, ?>) args[1]);
            default -> {}
          }
          return call(cache, method, args);
        });
  }

  private EntryProcessor<Object, Object, ?> interrupted(EntryProcessor<Object, Object, ?> step) {
    return (entry, args) -> runOnce(afterProcessor, step.process(entry, args));
  }

  private static Object runOnce(AtomicReference<Runnable> pending, Object result) {
    Runnable interruption = pending.getAndSet(null);
    if (interruption != null) {
      interruption.run();
    }
    return result;
  }

  private static Object call(Object target, Method method, Object[] args) throws Throwable {
    try {
      return method.invoke(target, args);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
