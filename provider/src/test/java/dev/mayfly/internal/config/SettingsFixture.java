package dev.mayfly.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.mayfly.MayflyConfiguration;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.logging.Logger;
import javax.cache.CacheException;
import javax.cache.configuration.MutableConfiguration;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.assertj.core.api.ThrowableAssertAlternative;
import org.junit.jupiter.api.io.TempDir;

/** Loads settings from files in a temporary folder. */
abstract class SettingsFixture {
  static final URI NO_FILE = URI.create("mayfly:default");
  static final ClassLoader LOADER = SettingsFixture.class.getClassLoader();
  static final MayflyConfiguration<Object, Object> OPEN =
      MayflyConfiguration.of(Object.class, Object.class);

  @TempDir Path folder;

  URI write(String name, String text) {
    try {
      Path file = folder.resolve(name);
      Files.createDirectories(file.getParent());
      return Files.writeString(file, text).toUri();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  URI jar(Map<String, String> files) throws IOException {
    Path jar = folder.resolve("my app.jar");
    try (var out = new JarOutputStream(Files.newOutputStream(jar))) {
      for (var file : files.entrySet()) {
        out.putNextEntry(new JarEntry(file.getKey()));
        out.write(file.getValue().getBytes(UTF_8));
      }
    }
    return jar.toUri();
  }

  Settings file(String name, String text) {
    return load(write(name, text));
  }

  /** Loads what stands inside {@code mayfly { }}, keeping its line numbers. */
  Settings hocon(String body) {
    return file("shop.conf", "mayfly { " + body + "\n}");
  }

  Settings load(URI uri) {
    return load(uri, LOADER, new Properties());
  }

  /** Loads as if {@code mayfly-redis} were absent. */
  static Settings load(URI uri, ClassLoader loader, Properties properties) {
    return Settings.load(uri, loader, properties, /* hasRedisModule= */ () -> false);
  }

  Settings given(Object... keysAndValues) {
    return load(NO_FILE, LOADER, properties(keysAndValues));
  }

  static Properties properties(Object... keysAndValues) {
    Properties properties = new Properties();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      properties.put(keysAndValues[i], keysAndValues[i + 1]);
    }
    return properties;
  }

  /** Returns the configuration of a cache that a framework creates. */
  static MayflyConfiguration<Object, Object> cache(Settings settings, String name) {
    return settings.resolve(name, new MutableConfiguration<>());
  }

  static ThrowableAssertAlternative<CacheException> assertRefused(ThrowingCallable call) {
    return assertThatExceptionOfType(CacheException.class).isThrownBy(call);
  }

  /** Leaves out what other threads log, which may be the last words of an earlier test. */
  static List<String> logOf(Runnable action) {
    List<String> messages = new ArrayList<>();
    Logger logger = Logger.getLogger("dev.mayfly");
    Thread caller = Thread.currentThread();
    logger.setFilter(
        record -> !(caller.equals(Thread.currentThread()) && messages.add(record.getMessage())));
    try {
      action.run();
    } finally {
      logger.setFilter(null);
    }
    return messages;
  }
}
