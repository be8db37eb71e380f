package dev.mayfly.compatibility;

import java.util.List;
import javax.cache.CacheManager;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** Runs the application while one class's tests do, and empties its caches before each. */
final class RunningLibrary implements BeforeAllCallback, BeforeEachCallback, AfterAllCallback {
  private final List<String> arguments;
  private ConfigurableApplicationContext context;

  RunningLibrary(String... arguments) {
    this.arguments = List.of(arguments);
  }

  <T> T bean(Class<T> type) {
    return context.getBean(type);
  }

  @Override
  public void beforeAll(ExtensionContext unused) {
    context = SpringApplication.run(Library.class, arguments.toArray(String[]::new));
  }

  @Override
  public void beforeEach(ExtensionContext unused) {
    CacheManager manager = bean(CacheManager.class);
    manager.getCacheNames().forEach(name -> manager.getCache(name).clear());
  }

  @Override
  public void afterAll(ExtensionContext unused) {
    if (context != null) {
      context.close();
    }
  }
}
