package dev.mayfly.redis.client;

import dev.mayfly.StoreUnavailableException.Outcome;
import dev.mayfly.redis.client.Address.Mode;
import dev.mayfly.redis.client.Attempt.Failure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisException;

/**
 * Makes one cache's requests. Each batch ends within the time-out, with its replies or a {@link
 * ServerException}.
 */
public final class Client {
  private static final int BATCH_SIZE = 512;

  private final Servers servers;
  private final String cacheName;
  private final long timeoutNanos;
  private final boolean cluster;

  Client(Servers servers, String cacheName, long timeoutNanos) {
    this.servers = servers;
    this.cacheName = cacheName;
    this.timeoutNanos = timeoutNanos;
    cluster = servers.address.mode() == Mode.CLUSTER;
  }

  /** Returns a client whose time-out is no longer than this. */
  public Client within(long nanos) {
    return new Client(servers, cacheName, Math.min(nanos, timeoutNanos));
  }

  public @Nullable Object call(Request request) {
    return callAll(List.of(request)).get(0);
  }

  /** Returns the replies in the order of the requests, which may run in any order. */
  public List<@Nullable Object> callAll(List<Request> requests) {
    List<@Nullable Object> replies = new ArrayList<>(requests.size());
    for (int from = 0; from < requests.size(); from += BATCH_SIZE) {
      int to = Math.min(from + BATCH_SIZE, requests.size());
      Batch batch = new Batch(requests.subList(from, to), cluster);
      complete(batch, from > 0 && !requests.get(0).isRepeatable());
      batch.addRepliesTo(replies);
    }
    return replies;
  }

  /** Returns what gives equal answers for the requests that would now go to one server. */
  public Function<Request, Object> router() {
    try {
      Routes routes = servers.topology.routes();
      return request -> request.target(routes);
    } catch (JedisException e) {
      // The requests will meet this fault themselves.
      return request -> servers.address.seeds();
    }
  }

  /** Whether a call that began then has used up its time. */
  public boolean hasTimedOut(long startNanos) {
    return System.nanoTime() - startNanos >= timeoutNanos;
  }

  /** Returns the string at each key, or null. */
  public List<@Nullable Object> getAll(byte[][] keys) {
    List<Request> requests = new ArrayList<>();
    if (cluster) {
      // MGET must keep to one slot, and is refused while that slot moves.
      for (byte[] key : keys) {
        requests.add(Request.command(Command.GET, key));
      }
      return callAll(requests);
    }
    List<@Nullable Object> strings = new ArrayList<>(keys.length);
    for (int from = 0; from < keys.length; from += BATCH_SIZE) {
      Object[] rest = Arrays.copyOfRange(keys, from + 1, Math.min(from + BATCH_SIZE, keys.length));
      strings.addAll(Replies.list(call(Request.command(Command.MGET, keys[from], rest))));
    }
    return strings;
  }

  /** Starts a walk over the keys that begin with {@code prefix}, which holds no wildcard. */
  public Scan scan(String prefix) {
    // Even an empty batch waits until the routes are known.
    complete(new Batch(List.of(), cluster), false);
    return new Scan(this, servers.topology, prefix);
  }

  private void complete(Batch batch, boolean afterWrites) {
    long deadlineNanos = System.nanoTime() + timeoutNanos;
    Backoff backoff = new Backoff();
    for (Failure failure; (failure = send(batch, deadlineNanos)) != null; ) {
      servers.topology.suspect();
      if (failure.retry()) {
        backoff.pause();
      }
      if (!failure.retry() || isTimeToGiveUp(deadlineNanos, failure)) {
        Outcome outcome =
            afterWrites || batch.mayHaveWritten() ? Outcome.UNKNOWN : Outcome.NOT_WRITTEN;
        long timeoutMillis = TimeUnit.NANOSECONDS.toMillis(timeoutNanos);
        throw failure.fault().toException(cacheName, failure.server(), timeoutMillis, outcome);
      }
    }
  }

  private @Nullable Failure send(Batch batch, long deadlineNanos) {
    Routes routes;
    try {
      routes = servers.topology.routes();
    } catch (JedisException e) {
      Fault fault = new Fault(e);
      return new Failure(fault, servers.address.seeds(), fault.mayPass());
    }
    batch.send(routes, servers, deadlineNanos);
    return batch.failure();
  }

  private boolean isTimeToGiveUp(long deadlineNanos, Failure failure) {
    // An interrupted thread cannot pause, but may still load a script to release its key.
    boolean interrupted = Thread.currentThread().isInterrupted() && !failure.fault().isNoScript();
    return System.nanoTime() - deadlineNanos >= 0 || interrupted || servers.links.isClosed();
  }
}
