package dev.mayfly.redis.client;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.netty.channel.EventLoop;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs a manager's batches on its I/O thread, and keeps a {@link Primary} for each primary. */
final class Dispatcher {
  final Address address;
  final Connector connector;
  final Topology topology;
  final long timeoutNanos;
  final List<Runnable> recoveryListeners = new CopyOnWriteArrayList<>();

  /** The breaker for the time before any Sentinel or cluster node has named the primaries. */
  final Breaker discovery;

  private final EventLoop loop;
  private final Executor workers;
  private final Map<Endpoint, Primary> primaries = new ConcurrentHashMap<>();

  // Confined to the I/O thread.
  private final Set<Batch<?>> running = new HashSet<>();
  private boolean closed;

  Dispatcher(
      Address address,
      Connector connector,
      long timeoutNanos,
      Executor workers,
      ClassLoader loader) {
    this.address = address;
    this.connector = connector;
    this.timeoutNanos = timeoutNanos;
    this.workers = workers;
    loop = connector.loop();
    discovery = new Breaker(address.seeds(), this::announceRecovery);
    topology =
        new Topology(address, connector, timeoutNanos, loader, () -> runLater(this::followRoutes));
  }

  void submit(Batch<?> batch) {
    try {
      loop.execute(batch);
    } catch (RejectedExecutionException e) {
      batch.abort();
    }
  }

  /** Returns false if the manager is closed. */
  boolean admit(Batch<?> batch) {
    return !closed && running.add(batch);
  }

  void forget(Batch<?> batch) {
    running.remove(batch);
  }

  Primary primary(Endpoint server) {
    Primary primary = primaries.get(server);
    return primary != null
        ? primary
        : primaries.computeIfAbsent(server, where -> new Primary(where, this));
  }

  /** Returns the breaker that decides on a request now. Any thread may ask. */
  Breaker breakerFor(Request request) {
    Routes routes = topology.routes();
    return routes == null ? discovery : primary(request.target(routes)).breaker;
  }

  boolean isAvailable() {
    return !discovery.isOpen()
        && primaries.values().stream().noneMatch(primary -> primary.breaker.isOpen());
  }

  /** Gives up the servers that the routes do not name. */
  void followRoutes() {
    Routes routes = Objects.requireNonNull(topology.routes());
    discovery.close("has named the primaries");
    for (Primary primary : List.copyOf(primaries.values())) {
      if (!routes.primaries().contains(primary.endpoint)) {
        primaries.remove(primary.endpoint);
        primary.retire();
      }
    }
  }

  void announceRecovery() {
    if (!closed) {
      recoveryListeners.forEach(workers::execute);
    }
  }

  boolean isIoThread() {
    return loop.inEventLoop();
  }

  /** Runs a task on the I/O thread, after those that are waiting, unless the manager is closed. */
  void runLater(Runnable task) {
    try {
      loop.execute(task);
    } catch (RejectedExecutionException e) {
      // Closing has failed every batch that the task could have served.
    }
  }

  /** Runs a task on the I/O thread after a delay, unless the manager is closed by then. */
  @CanIgnoreReturnValue
  Future<?> schedule(Runnable task, long nanos) {
    try {
      return loop.schedule(task, nanos, TimeUnit.NANOSECONDS);
    } catch (RejectedExecutionException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  /** Goes on with a future's value or its fault on the I/O thread, unless the manager is closed. */
  <T extends @Nullable Object> void whenDone(
      CompletableFuture<T> future, Consumer<T> onValue, Consumer<Fault> onFault) {
    Fault.whenDone(future, task -> runLater(() -> runUnlessClosed(task)), onValue, onFault);
  }

  private void runUnlessClosed(Runnable task) {
    if (!closed) {
      task.run();
    }
  }

  /** Fails the batches under way, and all later ones. */
  void close() {
    runLater(
        () -> {
          closed = true;
          List.copyOf(running).forEach(Batch::abort);
        });
    topology.close();
  }
}
