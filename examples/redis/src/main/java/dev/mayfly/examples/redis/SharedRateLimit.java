package dev.mayfly.examples.redis;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Starts a server and two {@link Instance}s, which allow a client ten requests between them. */
public final class SharedRateLimit {
  private SharedRateLimit() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    run(System.out::println);
  }

  static void run(Consumer<String> output) throws IOException, InterruptedException {
    String port = freePort();
    Process server = startServer(port);
    Runtime.getRuntime().addShutdownHook(new Thread(server::destroy));
    try {
      String uri = "redis://127.0.0.1:" + port;
      for (Thread copier :
          List.of(startInstance("A", uri, output), startInstance("B", uri, output))) {
        copier.join();
      }
    } finally {
      server.destroy();
    }
  }

  private static String freePort() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return String.valueOf(socket.getLocalPort());
    }
  }

  private static Process startServer(String port) {
    String binary = System.getProperty("mayfly.redis-server", "redis-server");
    try {
      return new ProcessBuilder(binary, "--bind", "127.0.0.1", "--port", port, "--save", "")
          .redirectOutput(ProcessBuilder.Redirect.DISCARD)
          .start();
    } catch (IOException e) {
      throw new IllegalStateException(
          "Cannot run '%s'. Install Redis 7 or later, or name a binary with -Dmayfly.redis-server."
              .formatted(binary),
          e);
    }
  }

  /** Starts a JVM, and returns the thread that copies its output until it ends. */
  private static Thread startInstance(String name, String uri, Consumer<String> output)
      throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = System.getProperty("java.class.path");
    var builder = new ProcessBuilder(java, "-cp", classPath, Instance.class.getName(), name);
    builder.environment().put("REDIS_URI", uri);
    Process instance = builder.redirectErrorStream(true).start();
    Thread copier = new Thread(() -> instance.inputReader().lines().forEach(output));
    copier.start();
    return copier;
  }
}
