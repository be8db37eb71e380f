package dev.mayfly.redis.client;

import io.lettuce.core.protocol.CommandType;
import io.netty.channel.EventLoop;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Opens connections that are logged in, to servers that are fit for use. */
final class Connector {
  private static final int OLDEST_VERSION = 7;
  private final Address address;
  private final Duration timeout;
  private final Duration loginCheck;
  private final Executor workers;
  private final EventLoop loop;
  private final Transport transport;

  /** Makes a connector that runs whatever may block, such as a DNS query, on {@code workers}. */
  Connector(
      Address address,
      Duration timeout,
      Duration loginCheck,
      Executor workers,
      ClassLoader loader) {
    this.address = address;
    this.timeout = timeout;
    this.loginCheck = loginCheck;
    this.workers = workers;
    transport = Transport.start(address.tls(), timeout, loader);
    loop = transport.loop();
  }

  EventLoop loop() {
    return loop;
  }

  /** Connects and logs in, without blocking. {@link Fault#of} explains a failure. */
  CompletableFuture<Connection> connect(Endpoint server) {
    return connect(server, address.certifiedNames(server).iterator())
        .thenCompose(connection -> vet(connection, server));
  }

  private CompletableFuture<Connection> connect(Endpoint server, Iterator<String> names) {
    return CompletableFuture.completedFuture(names.next())
        .thenComposeAsync(name -> open(server, name), workers)
        .exceptionallyCompose(
            failure ->
                Fault.of(failure).isFailedHandshake() && names.hasNext()
                    ? connect(server, names)
                    : CompletableFuture.failedFuture(failure));
  }

  private CompletableFuture<Connection> open(Endpoint server, String name) {
    Login login = address.loginFor(server);
    return transport
        .open(resolve(server, name), login, address.databaseOf(server))
        .thenApply(connection -> keepLoggedIn(connection, server, login));
  }

  /** Logs a connection in again whenever the application's credentials have changed. */
  private Connection keepLoggedIn(Connection connection, Endpoint server, Login accepted) {
    if (address.loginMayChange() && connection.isOpen()) {
      var unused =
          CompletableFuture.supplyAsync(() -> address.loginFor(server), this::atNextLoginCheck)
              .thenCompose(
                  login ->
                      login.equals(accepted)
                          ? CompletableFuture.completedFuture(login)
                          : ask(connection, login.request()).thenApply(ok -> login))
              // The old login holds until the server says otherwise, which calls will then report.
              .exceptionally(failure -> accepted)
              .thenAccept(login -> keepLoggedIn(connection, server, login));
    }
    return connection;
  }

  private void atNextLoginCheck(Runnable task) {
    var unused =
        loop.schedule(() -> workers.execute(task), loginCheck.toNanos(), TimeUnit.NANOSECONDS);
  }

  /** Looks a server up, and labels its address with the name that its certificate must have. */
  private static InetSocketAddress resolve(Endpoint server, String name) {
    try {
      byte[] ip = InetAddress.getByName(server.host()).getAddress();
      return new InetSocketAddress(InetAddress.getByAddress(name, ip), server.port());
    } catch (UnknownHostException e) {
      throw Fault.loss(e);
    }
  }

  /** Sends one command, and closes the connection if no reply comes within the time-out. */
  CompletableFuture<@Nullable Object> ask(Connection connection, Request request) {
    var timer =
        loop.schedule(
            () -> connection.close(Fault.noReply().detail()),
            timeout.toNanos(),
            TimeUnit.NANOSECONDS);
    return connection.send(request).whenComplete((reply, failure) -> timer.cancel(false));
  }

  private CompletableFuture<Connection> vet(Connection connection, Endpoint server) {
    return ask(connection, Request.keyless(CommandType.HELLO))
        .thenApply(
            hello -> {
              requireFit(Replies.list(hello), server);
              return connection;
            })
        .whenComplete(
            (fit, failure) -> {
              if (failure != null) {
                connection.close();
              }
            });
  }

  private void requireFit(List<?> hello, Endpoint server) {
    String version = Replies.field(hello, "version");
    if (Integer.parseInt(version.substring(0, version.indexOf('.'))) < OLDEST_VERSION) {
      throw Fault.error("VERSION " + version + " is too old");
    }
    if (address.mustBePrimary(server) && Replies.field(hello, "role").equals("replica")) {
      throw Fault.error("READONLY It is a replica");
    }
  }

  void close() {
    transport.close();
  }
}
