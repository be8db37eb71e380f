package dev.mayfly.hibernate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mayfly.testing.RedisServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;

/** Sends a test's server one inline command. */
final class Admin {
  private Admin() {}

  static String send(RedisServer server, String command) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
      socket.getOutputStream().write((command + "\r\nQUIT\r\n").getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
