package dev.mayfly.redis.broadcast;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.mayfly.internal.config.RedisSettings;
import dev.mayfly.redis.client.Client;
import dev.mayfly.redis.client.Request;
import dev.mayfly.redis.client.Routine;
import dev.mayfly.redis.client.ServerException;
import dev.mayfly.redis.client.Servers;
import dev.mayfly.redis.client.Watcher;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The thread that sends one manager's invalidations and receives those of the other instances, with
 * one round trip for both. What gathers during a round trip goes in the next.
 *
 * <p>It makes one when an outbox has something, when the server says that the log has grown, and as
 * a heartbeat. So tracking only hastens matters, and whether the caches may serve depends on these
 * round trips alone. BroadcastFaultTest holds it to this.
 */
final class Broadcaster implements Watcher {
  private static final System.Logger LOG = System.getLogger("dev.mayfly");
  private static final long HEARTBEAT_NANOS = SECONDS.toNanos(1) / 3;
  private static final long RETRY_NANOS = MILLISECONDS.toNanos(100);

  private final Subscribers subscribers;
  private final Client client;
  private final Routine thread;
  private final String logKey;
  private final long heartbeatNanos;

  /** How long the caches go on serving while a reply is overdue. */
  private final long patienceNanos;

  /** The outboxes that are not empty. Those of closed caches are sent too. */
  private final Queue<Outbox> due = new ConcurrentLinkedQueue<>();

  @GuardedBy("this")
  private final BroadcastLog log;

  @GuardedBy("this")
  private boolean closed;

  /** Written under this object's monitor. */
  private volatile boolean failing;

  /** Makes one whose messages about the server name this cache. */
  Broadcaster(
      RedisSettings settings,
      Servers servers,
      String cacheName,
      Subscribers subscribers,
      ClassLoader loader) {
    this.subscribers = subscribers;
    client = servers.clientFor(cacheName);
    log = new BroadcastLog(settings);
    logKey = log.key;
    heartbeatNanos = Math.min(HEARTBEAT_NANOS, settings.lease().toNanos() / 3);
    patienceNanos = Math.max(SECONDS.toNanos(1), settings.timeout().toNanos() / 5);
    thread = new Routine("broadcast", loader, this::run);
  }

  void start() {
    thread.start();
  }

  Outbox newOutbox(String cacheName) {
    return new Outbox(
        cacheName,
        outbox -> {
          due.add(outbox);
          // While the server is away, a busy cache must not turn the retries into a spin.
          if (!failing) {
            thread.wake();
          }
        });
  }

  private synchronized long run() {
    if (closed) {
      return Long.MAX_VALUE;
    }
    Map<Outbox, Message> sent = takeDue();
    try {
      // The first connection also loads classes, and so gets the whole time-out.
      Function<Request, @Nullable Object> server = log.hasJoined() ? this::call : client::call;
      subscribers.deliver(log.exchange(sent.values(), server));
    } catch (RuntimeException | Error e) {
      fail(e);
      sent.forEach(Outbox::restore);
      return RETRY_NANOS;
    }
    if (!log.isCaughtUp()) {
      return 0;
    }
    subscribers.resume();
    if (failing) {
      failing = false;
      LOG.log(Level.INFO, "The caches that broadcast are back on Redis, and start empty.");
    }
    return due.isEmpty() ? heartbeatNanos : 0;
  }

  private Map<Outbox, Message> takeDue() {
    List<Outbox> outboxes = new ArrayList<>();
    for (Outbox outbox; (outbox = due.poll()) != null; ) {
      outboxes.add(outbox);
    }
    // Only now, since an outbox that has been emptied can come again.
    Map<Outbox, Message> messages = new HashMap<>();
    outboxes.forEach(outbox -> messages.put(outbox, outbox.take()));
    return messages;
  }

  private @Nullable Object call(Request request) {
    CompletableFuture<@Nullable Object> reply = client.send(request);
    try {
      return reply.get(patienceNanos, NANOSECONDS);
    } catch (TimeoutException e) {
      suspend("The server has not answered for %d ms.".formatted(patienceNanos / 1_000_000), null);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException e) {
      // Waiting for it says why.
    }
    return client.<@Nullable Object>await(reply);
  }

  private void fail(Throwable failure) {
    if (failure instanceof ServerException) {
      suspend(failure.getMessage(), null);
    } else {
      suspend("A message could not be applied.", failure);
    }
  }

  private void suspend(@Nullable String reason, @Nullable Throwable cause) {
    subscribers.suspend();
    if (!failing) {
      failing = true;
      LOG.log(
          Level.WARNING,
          "The caches that broadcast cannot hear of other instances' changes, and hold nothing until they can. "
              + reason,
          cause);
    }
  }

  @Override
  public List<String> prefixes() {
    return List.of(logKey);
  }

  @Override
  public void changed(String key) {
    thread.wake();
  }

  @Override
  public void changedAll() {
    thread.wake();
  }

  /** Sends what is left, if the server takes it within the time-out. */
  void close() {
    leave();
    thread.close();
  }

  private synchronized void leave() {
    closed = true;
    Map<Outbox, Message> last = takeDue();
    try {
      log.leave(last.values(), client::call);
    } catch (ServerException e) {
      LOG.log(
          last.isEmpty() ? Level.DEBUG : Level.WARNING,
          "A manager closed before it could broadcast its last changes, so other instances may serve outdated entries. Clear those caches once Redis is back. "
              + e.getMessage());
    }
  }
}
