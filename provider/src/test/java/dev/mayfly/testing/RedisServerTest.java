package dev.mayfly.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import org.junit.jupiter.api.Test;

class RedisServerTest {
  @Test
  void serverListensUntilItIsClosed() throws IOException {
    InetAddress host = InetAddress.getLoopbackAddress();
    int port;
    try (RedisServer server = RedisServer.start();
        Socket socket = new Socket(host, server.port())) {
      port = server.port();
      assertThat(socket.isConnected()).isTrue();
    }
    assertThatThrownBy(() -> new Socket(host, port).close()).isInstanceOf(ConnectException.class);
  }
}
