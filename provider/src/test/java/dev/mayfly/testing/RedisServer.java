package dev.mayfly.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/**
 * A real server on a free loopback port, with a directory of its own.
 *
 * <p>The system property {@code mayfly.redis-server} names the binary, such as {@code
 * valkey-server}. Without a binary the test is skipped, or fails if {@code mayfly.require-redis} is
 * true.
 */
public final class RedisServer implements AutoCloseable {
  public static final String HOST = "127.0.0.1";

  /** In an argument, stands for the port that the server was given. */
  public static final String PORT = "<port>";

  private static final String BINARY = System.getProperty("mayfly.redis-server", "redis-server");
  private static final Pattern READY = Pattern.compile("Ready to accept|Sentinel ID is");
  private static final Set<Integer> PORTS_GIVEN = ConcurrentHashMap.newKeySet();

  private final Path directory;
  private final List<String> arguments;
  private final int port = freePort();
  private Process process;
  private Process watchdog;

  private RedisServer(Path directory, List<String> arguments) {
    this.directory = directory;
    this.arguments = arguments;
  }

  /** Starts a server with further command-line arguments, and waits until it listens. */
  public static RedisServer start(String... arguments) {
    return startWithFile("", arguments);
  }

  /** Starts a server from a configuration file with this text, as a Sentinel must be. */
  public static RedisServer startWithFile(String configuration, String... arguments) {
    try {
      RedisServer server =
          new RedisServer(Files.createTempDirectory("mayfly-redis"), List.of(arguments));
      try {
        Files.writeString(server.directory.resolve("server.conf"), configuration);
        server.restart();
        return server;
      } catch (IOException | RuntimeException | AssertionError e) {
        server.close();
        throw e;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Returns a loopback port on which nothing listens. None comes twice, since its first owner may
   * be about to start or restart.
   */
  public static int freePort() {
    while (true) {
      try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
        if (PORTS_GIVEN.add(socket.getLocalPort())) {
          return socket.getLocalPort();
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  public int port() {
    return port;
  }

  public String uri() {
    return "redis://" + HOST + ":" + port;
  }

  /** Sends the server a signal: STOP to stall it, CONT to let it go on. */
  public void signal(String name) {
    signal(process, name);
  }

  /** Sends a signal to a process that a test has started. */
  public static void signal(Process target, String name) {
    try {
      new ProcessBuilder("sh", "-c", "kill -" + name + " " + target.pid()).start().onExit().join();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Ends the server as a crash would, and keeps its files. */
  public void kill() {
    for (Process started : new Process[] {watchdog, process}) {
      if (started != null) {
        started.destroyForcibly().onExit().join();
      }
    }
  }

  /** Kills the server if it runs, and starts it again on the same port and files. */
  public void restart() {
    kill();
    Path log = directory.resolve("server.log");
    try {
      process = launch(log);
      // Its input ends when this JVM does, however that happens.
      watchdog = new ProcessBuilder("sh", "-c", "read _; kill -9 " + process.pid()).start();
      long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
      while (!READY.matcher(Files.readString(log)).find()) {
        if (!process.isAlive() || System.nanoTime() > deadline) {
          throw new IllegalStateException(BINARY + " did not start:\n" + Files.readString(log));
        }
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Process launch(Path log) {
    List<String> command = new ArrayList<>();
    command.addAll(List.of(BINARY, directory.resolve("server.conf").toString()));
    command.addAll(List.of("--bind", HOST, "--port", PORT, "--save", ""));
    command.addAll(arguments);
    command.replaceAll(argument -> argument.replace(PORT, String.valueOf(port)));
    try {
      return new ProcessBuilder(command)
          .directory(directory.toFile())
          .redirectErrorStream(true)
          .redirectOutput(log.toFile())
          .start();
    } catch (IOException e) {
      String advice =
          "Cannot run '%s'. Install Redis 7 or later (apt-get install redis-server), or name a binary with -Dmayfly.redis-server."
              .formatted(BINARY);
      if (Boolean.getBoolean("mayfly.require-redis")) {
        throw new AssertionError(advice, e);
      }
      // Surefire shows no reason for a class that is skipped as a whole.
      System.err.println("Skipped. " + advice);
      return Assumptions.abort(advice);
    }
  }

  @Override
  public void close() {
    kill();
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
