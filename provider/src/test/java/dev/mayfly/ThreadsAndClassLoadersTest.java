package dev.mayfly;

import static dev.mayfly.testing.Eventually.afterCollection;
import static dev.mayfly.testing.Eventually.eventually;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.testing.TestCaches;
import java.io.File;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import javax.cache.CacheManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What a manager takes from the JVM, and gives back. */
@Timeout(value = 3, unit = MINUTES)
final class ThreadsAndClassLoadersTest {
  private static final MayflyConfiguration<String, Long> PLAIN =
      MayflyConfiguration.of(String.class, Long.class);
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  @RegisterExtension final TestCaches caches = new TestCaches();

  /** Tells this test's threads from any other's, since they run with their manager's loader. */
  private final ClassLoader marker = new ClassLoader(getClass().getClassLoader()) {};

  private CacheManager manager(int hz) {
    var properties = new Properties();
    properties.setProperty("mayfly.hz", String.valueOf(hz));
    return caches.provider.getCacheManager(null, marker, properties);
  }

  private List<Thread> threads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getContextClassLoader() == marker)
        .toList();
  }

  @Test
  void oneSamplerForAllCachesStartsWithTheFirstDeadline() {
    CacheManager manager = manager(10);
    var first = MayflyCache.of(manager.createCache("first", PLAIN));
    var second = MayflyCache.of(manager.createCache("second", PLAIN));
    first.put("k", 1L);
    second.set("k", 1L, Lifetime.FOREVER);
    assertThat(threads()).isEmpty();

    first.expire("k", Duration.ofHours(1));
    second.expire("k", Duration.ofHours(1));

    assertThat(threads()).singleElement().matches(thread -> thread.getName().contains("sampler"));
  }

  @Test
  void samplerOutlivesACacheAndAStrayInterrupt() {
    CacheManager manager = manager(1000);
    var brief = PLAIN.withExpireAfterWrite(Duration.ofMillis(1));
    manager.createCache("first", brief).put("k", 1L);
    manager.destroyCache("first");
    threads().forEach(Thread::interrupt);

    var second = MayflyCache.of(manager.createCache("second", brief));
    second.put("k", 1L);

    eventually("the entry is reclaimed", () -> second.size() == 0);
  }

  @Test
  void zeroHzStartsNoThread() {
    manager(0).createCache("orders", PLAIN.withExpireAfterWrite(Duration.ofHours(1))).put("k", 1L);

    assertThat(threads()).isEmpty();
  }

  @Test
  void closingTheManagerEndsEveryThread() throws Exception {
    CacheManager manager = manager(10);
    BusyApplication.use(manager);
    assertThat(threads()).hasSizeGreaterThan(2).allMatch(Thread::isDaemon);

    manager.close();

    eventually("no thread is left", () -> threads().isEmpty());
  }

  @Test
  void jvmExitsSilentlyWhenMainReturnsWithoutClosing(@TempDir Path directory) throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Path output = directory.resolve("output");
    // The JVM's own log warns about some machines, such as those that share /tmp with others.
    Process process =
        new ProcessBuilder(
                java, "-Xlog:disable", "-cp", CLASS_PATH, BusyApplication.class.getName())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(process.waitFor()).isZero();
      assertThat(output).content().doesNotContainIgnoringCase("warning");
    } finally {
      process.destroyForcibly();
    }
  }

  @Test
  void undeployedApplicationIsCollectedWhileTheProviderLivesOn() throws Exception {
    ClassLoader withoutApplication =
        new ClassLoader(getClass().getClassLoader()) {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.startsWith(BusyApplication.class.getName())) {
              throw new ClassNotFoundException(name);
            }
            return super.loadClass(name, resolve);
          }
        };

    WeakReference<ClassLoader> loader = deployAndUndeploy(withoutApplication, caches.provider);

    afterCollection("the class loader is collected", () -> loader.refersTo(null));
  }

  @Test
  void undeployedApplicationIsCollectedWithItsOwnCopyOfMayfly() throws Exception {
    WeakReference<ClassLoader> loader =
        deployAndUndeploy(ClassLoader.getPlatformClassLoader(), null);

    afterCollection("the class loader is collected", () -> loader.refersTo(null));
  }

  /** Runs the application on this thread, which lives on as a server's would. */
  private static WeakReference<ClassLoader> deployAndUndeploy(ClassLoader parent, Object provider)
      throws IOException, ReflectiveOperationException {
    List<URL> urls = new ArrayList<>();
    for (String entry : CLASS_PATH.split(File.pathSeparator, -1)) {
      urls.add(Path.of(entry).toUri().toURL());
    }
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    try (var loader = new URLClassLoader(urls.toArray(URL[]::new), parent)) {
      Thread.currentThread().setContextClassLoader(loader);
      Class<?> application = loader.loadClass(BusyApplication.class.getName());
      assertThat(application.getClassLoader()).isSameAs(loader);
      application.getMethod("runAndClose", Object.class).invoke(null, provider);
      return new WeakReference<>(loader);
    } finally {
      Thread.currentThread().setContextClassLoader(context);
    }
  }
}
