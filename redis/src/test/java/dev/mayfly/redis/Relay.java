package dev.mayfly.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.mayfly.testing.RedisServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** The network between a cache and its server, in a test's hands. */
final class Relay implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final AtomicReference<String> unanswered = new AtomicReference<>();

  /** Where new connections lead. */
  volatile RedisServer server;

  // Each sees every piece of traffic, and may hold it up, or say false to cut its connection.
  volatile Predicate<String> requests = text -> true;
  volatile Predicate<String> replies = text -> true;

  volatile UnaryOperator<String> rewriteReplies = text -> text;

  Relay(RedisServer server) throws IOException {
    this.server = server;
    start(this::accept);
  }

  String uri() {
    return "redis://" + RedisServer.HOST + ":" + listener.getLocalPort();
  }

  /** Lets the next request that holds this text run, and cuts its connection before the reply. */
  void loseReplyTo(String text) {
    unanswered.set(text);
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        Socket upstream = new Socket(InetAddress.getLoopbackAddress(), server.port());
        sockets.addAll(List.of(client, upstream));
        var doomed = new AtomicBoolean();
        start(() -> pump(client, upstream, text -> request(text, doomed)));
        start(() -> pump(upstream, client, text -> doomed.get() ? null : reply(text)));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private String request(String text, AtomicBoolean doomed) {
    String marker = unanswered.get();
    if (marker != null && text.contains(marker) && unanswered.compareAndSet(marker, null)) {
      doomed.set(true);
    }
    return requests.test(text) ? text : null;
  }

  private String reply(String text) {
    return replies.test(text) ? rewriteReplies.apply(text) : null;
  }

  private static void pump(Socket from, Socket to, UnaryOperator<String> passage) {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      byte[] buffer = new byte[1 << 16];
      for (int length; (length = from.getInputStream().read(buffer)) > 0; ) {
        String text = passage.apply(new String(buffer, 0, length, ISO_8859_1));
        if (text == null) {
          return;
        }
        to.getOutputStream().write(text.getBytes(ISO_8859_1));
      }
    } catch (IOException closed) {
      // One side has hung up, and now the other knows.
    }
  }

  private static void start(Runnable task) {
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() {
    try {
      listener.close();
      for (Socket socket : sockets) {
        socket.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
