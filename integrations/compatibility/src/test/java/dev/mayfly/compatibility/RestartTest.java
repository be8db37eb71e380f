package dev.mayfly.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import javax.cache.CacheManager;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.devtools.restart.classloader.RestartClassLoader;
import org.springframework.context.ConfigurableApplicationContext;

/** DevTools loads the application's classes anew for each run, and keeps the libraries'. */
final class RestartTest {
  @Test
  void eachRunHasOneManagerThatCopiesIntoThatRunsClasses() throws Exception {
    CacheManager first = runInNewClassLoader();
    CacheManager second = runInNewClassLoader();

    assertThat(first.isClosed()).isTrue();
    assertThat(second).isNotSameAs(first);
  }

  private static CacheManager runInNewClassLoader() throws Exception {
    URL[] classes = {Library.class.getProtectionDomain().getCodeSource().getLocation()};
    try (RestartClassLoader loader =
        new RestartClassLoader(Library.class.getClassLoader(), classes)) {
      FutureTask<CacheManager> run = new FutureTask<>(() -> run(loader));
      Thread restartedMain = new Thread(run);
      restartedMain.setContextClassLoader(loader);
      restartedMain.start();
      return run.get();
    }
  }

  private static CacheManager run(ClassLoader loader) throws ClassNotFoundException {
    Class<?> application = loader.loadClass(Library.class.getName());
    assertThat(application).isNotEqualTo(Library.class);
    // DevTools itself would take this thread for a real start and restart the test runner.
    System.setProperty("spring.devtools.restart.enabled", "false");
    try (ConfigurableApplicationContext context = SpringApplication.run(application)) {
      CacheManager manager = context.getBean(CacheManager.class);
      assertThat(manager.getClassLoader()).isSameAs(loader);
      assertThat(context.getBean("report", Supplier.class).get().toString())
          .contains("one manager: true", "cached shelf: SCIENCE", "statements to find: 0");
      return manager;
    } finally {
      System.clearProperty("spring.devtools.restart.enabled");
    }
  }
}
