package dev.mayfly.redis.client;

import dev.mayfly.StoreUnavailableException.Outcome;
import dev.mayfly.redis.client.Address.Mode;
import io.lettuce.core.protocol.CommandType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Makes one cache's requests. Each round trip ends within the time-out, with its replies or a
 * {@link ServerException}.
 *
 * <p>The {@code send} methods never block. Their futures complete on the manager's one I/O thread,
 * so a stage that may block or runs users' code must move to an executor. Cancelling a future does
 * not withdraw its request. Requests that one thread sends to one primary run in that order, unless
 * one of them has to be sent again.
 */
public final class Client {
  private static final int BATCH_SIZE = 512;

  final long timeoutNanos;
  private final Dispatcher dispatcher;
  private final SpinWait spinWait;
  private final String cacheName;

  Client(Dispatcher dispatcher, SpinWait spinWait, String cacheName, long timeoutNanos) {
    this.dispatcher = dispatcher;
    this.spinWait = spinWait;
    this.cacheName = cacheName;
    this.timeoutNanos = timeoutNanos;
  }

  /** Returns a client whose time-out is no longer than this. */
  public Client within(long nanos) {
    return new Client(dispatcher, spinWait, cacheName, Math.min(nanos, timeoutNanos));
  }

  public CompletableFuture<@Nullable Object> send(Request request) {
    return this.<@Nullable Object>submit(List.of(request), replies -> replies.get(0));
  }

  /**
   * Returns the replies in the order of the requests. It takes one round trip for each 512, and
   * sends none of a round trip's requests if the breaker of any is open.
   */
  public CompletableFuture<List<@Nullable Object>> sendAll(List<Request> requests) {
    return sendInRounds(requests, BATCH_SIZE, Function.identity());
  }

  /** Returns the string at each key, or null. */
  public CompletableFuture<List<@Nullable Object>> sendGetAll(byte[][] keys) {
    if (dispatcher.address.mode() == Mode.CLUSTER) {
      // MGET must keep to one slot, and is refused while that slot moves.
      return sendAll(
          Arrays.stream(keys).map(key -> Request.command(CommandType.GET, key)).toList());
    }
    List<Request> requests = new ArrayList<>();
    for (int from = 0; from < keys.length; from += BATCH_SIZE) {
      Object[] rest = Arrays.copyOfRange(keys, from + 1, Math.min(from + BATCH_SIZE, keys.length));
      requests.add(Request.command(CommandType.MGET, keys[from], rest));
    }
    return sendInRounds(requests, 1, replies -> new ArrayList<>(Replies.list(replies.get(0))));
  }

  private CompletableFuture<List<@Nullable Object>> sendInRounds(
      List<Request> requests,
      int perRound,
      Function<List<@Nullable Object>, List<@Nullable Object>> reader) {
    if (requests.isEmpty()) {
      return CompletableFuture.completedFuture(List.of());
    }
    if (requests.size() <= perRound) {
      return submit(requests, reader);
    }
    return new Rounds(List.copyOf(requests), perRound, round -> submit(round, reader)).start();
  }

  private <T extends @Nullable Object> CompletableFuture<T> submit(
      List<Request> requests, Function<List<@Nullable Object>, T> result) {
    for (Request request : requests) {
      Breaker breaker = dispatcher.breakerFor(request);
      Fault outage = breaker.fault();
      if (outage != null) {
        return CompletableFuture.failedFuture(explain(outage, breaker.server, Outcome.NOT_WRITTEN));
      }
    }
    var batch = new Batch<T>(this, dispatcher, requests, result);
    dispatcher.submit(batch);
    return batch.future;
  }

  /**
   * Waits for a future that stands on this client's, and throws its failure unwrapped. Like a read
   * from a socket it ignores interruption, so that an interrupted thread can release what it holds.
   */
  public <T extends @Nullable Object> T await(CompletableFuture<T> future) {
    if (dispatcher.isIoThread() && !future.isDone()) {
      throw new IllegalStateException(
          "Cache '%s' was called on the thread that reads its replies, which would never finish. Call it from another thread."
              .formatted(cacheName));
    }
    spinWait.spinFor(future);
    try {
      return future.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof ServerException failure) {
        // A copy, whose stack trace is the caller's.
        throw failure.with(failure.outcome());
      } else if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException unchecked ? unchecked : e;
    }
  }

  public @Nullable Object call(Request request) {
    return this.<@Nullable Object>await(send(request));
  }

  public List<@Nullable Object> callAll(List<Request> requests) {
    return await(sendAll(requests));
  }

  public List<@Nullable Object> getAll(byte[][] keys) {
    return await(sendGetAll(keys));
  }

  /** Starts a walk over the keys that match a pattern. */
  public Scan scan(byte[] pattern) {
    return new Scan(this, dispatcher, pattern);
  }

  /** Returns the replies of the primaries that are known to {@code INFO} with these sections. */
  public CompletableFuture<List<@Nullable Object>> sendInfo(Object... sections) {
    Routes routes = dispatcher.topology.routes();
    Set<Endpoint> primaries = routes == null ? Set.of() : routes.primaries();
    return sendAll(primaries.stream().map(p -> Request.on(p, CommandType.INFO, sections)).toList());
  }

  /** Whether every primary's breaker is closed. It never waits. */
  public boolean isAvailable() {
    return dispatcher.isAvailable();
  }

  /** Whether the breaker of the primary that would get this request is closed. It never waits. */
  public boolean isAvailable(Request request) {
    return !dispatcher.breakerFor(request).isOpen();
  }

  /**
   * Runs a listener each time a breaker has closed, on a thread that it may block. Calls may reach
   * the server before it does. A call can also fail with no breaker opening, as when one reply is
   * lost, and then no recovery follows.
   */
  public void addRecoveryListener(Runnable listener) {
    dispatcher.recoveryListeners.add(listener);
  }

  public void removeRecoveryListener(Runnable listener) {
    dispatcher.recoveryListeners.remove(listener);
  }

  ServerException explain(Fault fault, Object server, Outcome outcome) {
    return fault.toException(cacheName, server, timeoutNanos, outcome);
  }
}
