package dev.mayfly.redis;

import static dev.mayfly.redis.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.MayflyCachingProvider;
import dev.mayfly.MayflyConfiguration;
import java.io.File;
import java.lang.ref.WeakReference;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** An application that brings Mayfly, Lettuce and Netty along, as a web application does. */
final class UnloadingTest {
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  @RegisterExtension static final SharedServer server = new SharedServer();

  /** Runs in a class loader of its own. */
  public static final class Application implements Consumer<String> {
    @Override
    public void accept(String uri) {
      Properties settings = new Properties();
      settings.put("mayfly.redis.uri", uri);
      settings.put("mayfly.redis.timeout", "30s");
      settings.put("mayfly.defaults.store", "redis");
      ClassLoader loader = getClass().getClassLoader();
      try (var provider = new MayflyCachingProvider()) {
        var cache =
            provider
                .getCacheManager(URI.create("application"), loader, settings)
                .createCache(
                    "orders",
                    MayflyConfiguration.of(String.class, Long.class).withNearCacheMaxEntries(10));
        cache.put("k", 1L);
        cache.get("k");
      }
    }
  }

  /** Runs the application in a JVM of its own, and ends normally once its classes are gone. */
  public static final class Container {
    private record Newer(int number) {}

    public static void main(String[] arguments) throws Exception {
      WeakReference<ClassLoader> loader = runApplication(arguments[0]);
      // The JDK itself remembers the last record class that it has linked an equals() for.
      assertThat(new Newer(1)).isNotEqualTo(new Newer(2));
      eventually(
          () -> {
            System.gc();
            assertThat(loader.get()).isNull();
          });
    }

    @SuppressWarnings("unchecked")
    private static WeakReference<ClassLoader> runApplication(String uri) throws Exception {
      List<URL> path = new ArrayList<>();
      for (String entry : CLASS_PATH.split(File.pathSeparator, -1)) {
        path.add(Path.of(entry).toUri().toURL());
      }
      try (var loader =
          new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
        Class<?> application = loader.loadClass(Application.class.getName());
        ((Consumer<String>) application.getConstructor().newInstance()).accept(uri);
        return new WeakReference<>(loader);
      }
    }
  }

  @Test
  void closedApplicationLeavesNothingThatHoldsItsClassLoader() throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process container =
        new ProcessBuilder(
                java,
                "-XX:SoftRefLRUPolicyMSPerMB=0",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                CLASS_PATH,
                Container.class.getName(),
                server.uri())
            .redirectErrorStream(true)
            .start();

    String output = new String(container.getInputStream().readAllBytes(), UTF_8);

    assertThat(container.waitFor()).as(output).isZero();
    assertThat(output).doesNotContain("NoClassDefFoundError");
    assertThat(server.admin().dbSize()).isOne();
  }
}
