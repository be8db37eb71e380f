package dev.mayfly.redis;

import static dev.mayfly.redis.Instances.UNTYPED;
import static dev.mayfly.redis.Waiting.inBackground;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.testing.RedisServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Duration;
import java.util.Collections;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.cache.CacheException;
import javax.cache.CacheManager;
import javax.cache.Caching;
import org.springframework.cache.interceptor.SimpleKey;

/** Another instance of the application, in a JVM of its own, that obeys one line at a time. */
final class Peer implements AutoCloseable {
  /** Its hash code differs from one JVM to the next, as any enum's does. */
  static final Object SPRING_KEY = new SimpleKey(DayOfWeek.MONDAY, Set.of("a", "b", "c", "d"));

  private final Process process;

  Peer(String uri) throws IOException {
    this(uri, Peer.class, "", "");
  }

  /** Starts another main class, with two arguments. */
  Peer(String uri, Class<?> main, String first, String second) throws IOException {
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Dmayfly.redis.uri=" + uri,
                "-Dmayfly.redis.timeout=30s",
                "-Dmayfly.defaults.store=redis",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName(),
                first,
                second)
            .redirectErrorStream(true)
            .start();
  }

  void tell(String line) {
    new PrintWriter(process.outputWriter(), true).println(line);
  }

  String hear() {
    try {
      return process.inputReader().readLine();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String ask(String line) {
    tell(line);
    return hear();
  }

  void signal(String name) {
    RedisServer.signal(process, name);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  public static void main(String[] arguments) throws IOException {
    var in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line; (line = in.readLine()) != null; ) {
      String[] words = line.split(" ", -1);
      Properties properties = new Properties();
      properties.put("mayfly.redis.namespace", words[1]);
      properties.put("mayfly.redis.lease", words.length > 2 ? words[2] : "1h");
      try (CacheManager manager =
          Caching.getCachingProvider().getCacheManager(null, null, properties)) {
        System.out.println(
            obey(words[0], MayflyCache.of(manager.createCache("orders", UNTYPED)), in));
      } catch (CacheException e) {
        System.out.println(e.getMessage());
      }
    }
  }

  private static Object obey(String order, MayflyCache<Object, Object> cache, BufferedReader in) {
    return switch (order) {
      case "count" -> count(cache);
      case "load" -> cache.computeIfAbsent("k", Lifetime.FOREVER, key -> pause(in));
      case "hold" ->
          cache.invoke(
              "k",
              (entry, none) -> {
                entry.setValue(pause(in));
                return "done";
              });
      case "write" -> {
        cache.put(SPRING_KEY, 1);
        cache.put(SPRING_KEY, 2);
        cache.expire(SPRING_KEY, Duration.ofMillis(20));
        yield "done";
      }
      case "read" -> String.valueOf(cache.get(SPRING_KEY));
      default -> throw new IllegalArgumentException(order);
    };
  }

  private static String pause(BufferedReader in) {
    System.out.println("holding");
    try {
      return in.readLine();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Adds 2,000 from four threads, half by a processor, and returns how often that ran. */
  static int count(MayflyCache<Object, Object> cache) {
    var runs = new AtomicInteger();
    Runnable both =
        () -> {
          cache.increment("k", 1, Lifetime.FOREVER);
          cache.invoke(
              "k",
              (entry, none) -> {
                runs.incrementAndGet();
                entry.setValue((Long) entry.getValue() + 1);
                return null;
              });
        };
    Stream.generate(
            () ->
                inBackground(
                    () -> {
                      Collections.nCopies(250, both).forEach(Runnable::run);
                      return null;
                    }))
        .limit(4)
        .toList()
        .forEach(CompletableFuture::join);
    return runs.get();
  }
}
