package dev.mayfly.redis.client;

import io.lettuce.core.api.push.PushMessage;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.protocol.CommandType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Hears one server's invalidations until its connection ends. Confined to the thread of {@link
 * Invalidations}, which gets pushes and replies in the order of their arrival.
 *
 * <p>It tracks by prefix ({@code BCAST}), so the server remembers nothing per key and the
 * connection that reads needs no tracking of its own. A new watcher's prefixes join those on the
 * connection, and the other watchers miss nothing.
 */
final class Tracker {
  private static final Request PING = Request.keyless(CommandType.PING);

  /** A server cannot drop a single prefix, so only a new connection is rid of unwanted ones. */
  private static final int MOST_UNWANTED_PREFIXES = 100;

  /** Watchers that fall so many messages behind start afresh, which bounds the memory. */
  private static final int LONGEST_BACKLOG = 50_000;

  private final AtomicInteger backlog = new AtomicInteger();
  private final Connector connector;
  private final Executor thread;
  private final List<Watcher> watchers;
  private final Runnable onNews;
  private final Consumer<Fault> onFault;
  private final Set<String> prefixes = new HashSet<>();

  /** Those whose prefixes the server tracks, and that have forgotten all that came before. */
  private final Set<Watcher> served = new HashSet<>();

  private @Nullable Connection connection;
  private boolean awaitingReply;
  private boolean ended;
  private long confirmedNanos;

  /** Makes a tracker for a list of watchers, which {@code thread} may go on changing. */
  Tracker(
      Connector connector,
      Executor thread,
      List<Watcher> watchers,
      Runnable onNews,
      Consumer<Fault> onFault) {
    this.connector = connector;
    this.thread = thread;
    this.watchers = watchers;
    this.onNews = onNews;
    this.onFault = onFault;
  }

  void start(Endpoint primary) {
    Fault.whenDone(connector.connect(primary), thread, this::listen, this::fail);
  }

  private void listen(Connection opened) {
    connection = opened;
    if (ended) {
      opened.close();
    } else {
      opened.onPush(message -> push(message, opened));
      opened.onEnd(() -> thread.execute(this::close));
      beat();
    }
  }

  /** Runs on the I/O thread. */
  private void push(PushMessage message, Connection source) {
    if (!message.getType().equals("invalidate")) {
      return;
    }
    if (backlog.incrementAndGet() > LONGEST_BACKLOG) {
      source.close();
      return;
    }
    List<?> keys = (List<?>) message.getContent(StringCodec.UTF8::decodeKey).get(1);
    thread.execute(() -> invalidate(keys));
  }

  private void invalidate(@Nullable List<?> keys) {
    backlog.decrementAndGet();
    if (keys == null) {
      // The server was flushed.
      served.forEach(Watcher::changedAll);
      return;
    }
    for (Watcher watcher : served) {
      for (String prefix : watcher.prefixes()) {
        for (Object key : keys) {
          if (key instanceof String text && text.startsWith(prefix)) {
            watcher.changed(text);
          }
        }
      }
    }
  }

  /** Sends a heartbeat, with any new watchers' prefixes, unless the last one is unanswered. */
  void beat() {
    Connection current = connection;
    if (current == null || awaitingReply || ended) {
      return;
    }
    if (prefixes.size() - countWanted() > MOST_UNWANTED_PREFIXES) {
      close();
      return;
    }
    awaitingReply = true;
    List<Watcher> wanted = List.copyOf(watchers);
    long sentNanos = System.nanoTime();
    Fault.<@Nullable Object>whenDone(
        connector.ask(current, heartbeatFor(wanted)),
        thread,
        reply -> confirm(wanted, sentNanos),
        this::fail);
  }

  private int countWanted() {
    return watchers.stream().mapToInt(watcher -> watcher.prefixes().size()).sum();
  }

  private Request heartbeatFor(List<Watcher> wanted) {
    List<String> added =
        wanted.stream()
            .flatMap(watcher -> watcher.prefixes().stream())
            .filter(prefixes::add)
            .toList();
    if (added.isEmpty()) {
      return PING;
    }
    List<String> arguments = new ArrayList<>(List.of("TRACKING", "ON", "BCAST"));
    added.forEach(prefix -> arguments.addAll(List.of("PREFIX", prefix)));
    return Request.keyless(CommandType.CLIENT, arguments.toArray());
  }

  private void confirm(List<Watcher> covered, long sentNanos) {
    if (ended) {
      return;
    }
    awaitingReply = false;
    confirmedNanos = sentNanos;
    covered.stream().filter(watchers::contains).filter(served::add).forEach(Watcher::changedAll);
    onNews.run();
    if (served.size() < watchers.size()) {
      beat();
    }
  }

  void forget(Watcher watcher) {
    served.remove(watcher);
  }

  /** Returns for how long a watcher may have missed changes. */
  long silenceNanos(Watcher watcher, long nowNanos) {
    return served.contains(watcher) ? nowNanos - confirmedNanos : Long.MAX_VALUE;
  }

  boolean hasEnded() {
    return ended;
  }

  private void fail(Fault fault) {
    if (!ended) {
      onFault.accept(fault);
      close();
    }
  }

  void close() {
    ended = true;
    served.clear();
    if (connection != null) {
      connection.close();
    }
    onNews.run();
  }
}
