package dev.mayfly.redis.client;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One primary: the connection that all callers share, and its breaker. Confined to the I/O thread,
 * but for {@link #breaker} and {@link #session}.
 *
 * <p>Requests queue until the I/O thread has taken all that are ready, and leave in one write:
 * system calls cost both ends more than a brief request does.
 *
 * <p>The breaker opens when a call has used up its time-out and the server has served nobody during
 * the second half of it. Counting failures instead would open it at the first blip under many
 * threads, and only after many time-outs under one. BreakerTest holds it to this.
 */
final class Primary {
  private static final long RECONNECT_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
  private static final long PROBE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  final Endpoint endpoint;
  final Breaker breaker;
  private final Dispatcher dispatcher;
  private final Queue<Exchange> queue = new ArrayDeque<>();
  private final Runnable flush = this::flush;

  private @Nullable Pipeline pipeline;
  private volatile Object session = new Object();
  private boolean flushDue;
  private boolean connecting;
  private boolean retired;
  private long servedNanos = System.nanoTime();

  Primary(Endpoint endpoint, Dispatcher dispatcher) {
    this.endpoint = endpoint;
    this.dispatcher = dispatcher;
    breaker = new Breaker(endpoint, dispatcher::announceRecovery);
  }

  /**
   * Returns what stays the same for as long as requests go to one connection, so to one process.
   */
  Object session() {
    return session;
  }

  void send(Exchange exchange) {
    queue.add(exchange);
    flushSoon();
  }

  private void flushSoon() {
    if (!flushDue && !queue.isEmpty()) {
      flushDue = true;
      dispatcher.runLater(flush);
    }
  }

  private void flush() {
    flushDue = false;
    if (pipeline != null && !pipeline.connection.isOpen()) {
      disconnect("the connection was lost");
    }
    Pipeline current = pipeline;
    if (current == null) {
      connect();
      return;
    }
    while (current.hasRoom() && !queue.isEmpty()) {
      Exchange exchange = queue.remove();
      if (exchange.isWanted()) {
        current.add(exchange);
      }
    }
    current.flush();
  }

  private void connect() {
    if (connecting || queue.isEmpty()) {
      return;
    }
    connecting = true;
    dispatcher.whenDone(
        dispatcher.connector.connect(endpoint),
        connection -> {
          connecting = false;
          adopt(connection);
        },
        // After a pause, so that many callers make no storm of connections.
        fault -> dispatcher.schedule(() -> failToConnect(fault), RECONNECT_NANOS));
  }

  private void failToConnect(Fault fault) {
    connecting = false;
    emptyQueue(exchange -> exchange.fail(fault));
  }

  private void adopt(Connection connection) {
    if (retired || breaker.isOpen() || pipeline != null) {
      connection.close();
    } else {
      pipeline = new Pipeline(connection, this);
      flush();
    }
  }

  /** Takes note of a reply, or of the fault that came in its place. */
  void answered(Pipeline source, @Nullable Fault fault) {
    if (fault == null || !fault.isDown()) {
      servedNanos = System.nanoTime();
    } else if (fault.isFromReplica() && source == pipeline) {
      // A new connection to the same name may lead to the new primary.
      leaveConnection();
    }
    flushSoon();
  }

  /** Takes note of the time-out of a call that has been waiting for this server since then. */
  void timedOut(Request request, Fault fault, long sinceNanos) {
    long now = System.nanoTime();
    long silenceNanos = Math.min(now - sinceNanos, now - servedNanos);
    if (retired || breaker.isOpen() || silenceNanos < dispatcher.timeoutNanos / 2) {
      return;
    }
    breaker.open(fault);
    disconnect(fault.detail());
    emptyQueue(Exchange::route);
    probe(request.probe());
  }

  /** Asks on a new connection, since an old one can stay dead after its server is back. */
  private void probe(Request request) {
    if (retired) {
      return;
    }
    dispatcher.whenDone(
        dispatcher.connector.connect(endpoint),
        connection ->
            dispatcher.whenDone(
                dispatcher.connector.ask(connection, request),
                reply -> recover(connection),
                fault -> {
                  connection.close();
                  probeFailed(request, fault);
                }),
        fault -> probeFailed(request, fault));
  }

  private void probeFailed(Request request, Fault fault) {
    if (fault.isDown()) {
      dispatcher.topology.suspect();
      // This server may be one that only a redirection has named.
      dispatcher.followRoutes();
      dispatcher.schedule(() -> probe(request), PROBE_NANOS);
    } else {
      // Callers must hear a refusal, such as of their password, in the server's own words.
      breaker.close("answers again");
    }
  }

  private void recover(Connection connection) {
    breaker.close("answers again");
    adopt(connection);
  }

  /** Ends the use of a server that is no longer a primary. */
  void retire() {
    retired = true;
    leaveConnection();
    breaker.close("has been replaced");
    emptyQueue(Exchange::reroute);
  }

  /** Gives the replies that are due a moment to arrive, since a write without one is in doubt. */
  private void leaveConnection() {
    Pipeline left = detach();
    if (left != null) {
      left.drain();
      dispatcher.schedule(left.connection::close, dispatcher.timeoutNanos / 4);
    }
  }

  private void disconnect(String reason) {
    Pipeline left = detach();
    if (left != null) {
      left.connection.close(reason);
    }
  }

  private @Nullable Pipeline detach() {
    Pipeline left = pipeline;
    pipeline = null;
    session = new Object();
    return left;
  }

  private void emptyQueue(Consumer<Exchange> action) {
    List<Exchange> waiting = List.copyOf(queue);
    queue.clear();
    waiting.forEach(action);
  }
}
