package dev.mayfly.benchmarks;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The server behind the Redis rows. It listens on loopback, saves nothing and ends with the JVM.
 */
final class LocalRedis {
  private static final String HOST = "127.0.0.1";

  private LocalRedis() {}

  /** Returns the URI of a new server, or nothing if {@code binary} cannot be run. */
  static Optional<String> start(String binary, Path log) throws IOException, InterruptedException {
    String port;
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = String.valueOf(socket.getLocalPort());
    }
    Process server;
    try {
      server =
          new ProcessBuilder(binary, "--bind", HOST, "--port", port, "--save", "")
              .directory(log.resolveSibling(".").toFile())
              .redirectErrorStream(true)
              .redirectOutput(log.toFile())
              .start();
    } catch (IOException notInstalled) {
      return Optional.empty();
    }
    Runtime.getRuntime().addShutdownHook(new Thread(server::destroy));
    for (int tries = 0; !Files.readString(log).contains("Ready to accept"); tries++) {
      if (!server.isAlive() || tries == 1_000) {
        throw new IOException(binary + " did not start. See " + log);
      }
      Thread.sleep(10);
    }
    return Optional.of("redis://" + HOST + ":" + port);
  }
}
