package dev.mayfly.cdi;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import jakarta.enterprise.inject.se.SeContainer;
import jakarta.enterprise.inject.se.SeContainerInitializer;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import javax.cache.Cache;
import javax.cache.CacheManager;
import org.junit.jupiter.api.AfterEach;

/** Gives each test a Weld container of its own, with only the beans that the test names. */
abstract class WeldFixture {
  SeContainer container;

  /** Starts the container and returns the first bean. */
  <T> T start(Class<T> bean, Class<?>... others) {
    container =
        SeContainerInitializer.newInstance()
            .disableDiscovery()
            .addExtensions(new MayflyExtension())
            .addBeanClasses(bean)
            .addBeanClasses(others)
            .initialize();
    return container.select(bean).get();
  }

  CacheManager manager() {
    return container.select(CacheManager.class).get();
  }

  Cache<Object, Object> cache(String name) {
    return manager().getCache(name);
  }

  /** Runs on another thread, since Weld intercepts no call to a bean from inside that bean. */
  static Object elsewhere(Callable<Object> work) {
    var task = new FutureTask<>(work);
    new Thread(task).start();
    return assertDoesNotThrow(() -> task.get());
  }

  @AfterEach
  void stop() {
    if (container != null && container.isRunning()) {
      container.close();
    }
  }
}
