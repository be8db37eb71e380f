package dev.mayfly.redis.client;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisException;

/**
 * Reads one server's invalidations until the connection ends.
 *
 * <p>It tracks by prefix ({@code BCAST}), so the server remembers nothing per key and the pooled
 * connections that read need no tracking of their own.
 */
final class Tracker {
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final HostAndPort node;
  private final List<Watcher> watchers;
  private final Map<String, Watcher> byPrefix = new HashMap<>();
  private final Links links;
  private final long timeoutNanos;
  private final Runnable onNews;

  /** Set while the server is tracking and the watchers have forgotten all that came before. */
  private volatile @Nullable Link live;

  private volatile boolean ended;
  private volatile boolean awaitingPong;
  private volatile long pingedNanos;
  private volatile long confirmedNanos;

  Tracker(
      HostAndPort node, List<Watcher> watchers, Links links, long timeoutNanos, Runnable onNews) {
    this.node = node;
    this.watchers = watchers;
    this.links = links;
    this.timeoutNanos = timeoutNanos;
    this.onNews = onNews;
    for (Watcher watcher : watchers) {
      watcher.prefixes().forEach(prefix -> byPrefix.put(prefix, watcher));
    }
  }

  /** Listens on the calling thread. */
  void run() {
    Link link = null;
    try {
      link = links.open(node, System.nanoTime() + timeoutNanos);
      track(link);
      while (!ended) {
        confirmedNanos = pingedNanos;
        link.useUntil(System.nanoTime() + PATIENCE_NANOS + timeoutNanos);
        live = link;
        awaitingPong = false;
        onNews.run();
        link.awaitReply();
      }
    } finally {
      ended = true;
      onNews.run();
      if (link != null) {
        links.discard(link);
      }
    }
  }

  private void track(Link link) {
    var command = new CommandArguments(Command.CLIENT).addObjects("TRACKING", "ON", "BCAST");
    byPrefix.keySet().forEach(prefix -> command.add("PREFIX").add(prefix));
    link.onPush(this::invalidate);
    pingedNanos = System.nanoTime();
    link.executeCommand(command);
    watchers.forEach(Watcher::changedAll);
  }

  private void invalidate(List<Object> push) {
    if (!Replies.text(push.get(0)).equals("invalidate")) {
      return;
    }
    if (push.get(1) == null) {
      // The server was flushed.
      watchers.forEach(Watcher::changedAll);
      return;
    }
    for (Object item : Replies.list(push.get(1))) {
      String key = Replies.text(item);
      byPrefix.forEach(
          (prefix, watcher) -> {
            if (key.startsWith(prefix)) {
              watcher.changed(key);
            }
          });
    }
  }

  /** Sends a heartbeat, unless the last one is still unanswered. */
  void beat() {
    Link link = live;
    if (link != null && !awaitingPong) {
      awaitingPong = true;
      pingedNanos = System.nanoTime();
      try {
        link.post(new CommandArguments(Command.PING));
      } catch (JedisException e) {
        close();
      }
    }
  }

  /** Returns for how long changes may have gone unheard. */
  long silenceNanos(long nowNanos) {
    return ended || live == null ? Long.MAX_VALUE : nowNanos - confirmedNanos;
  }

  boolean hasEnded() {
    return ended;
  }

  void close() {
    ended = true;
    Link link = live;
    if (link != null) {
      link.cut();
    }
  }
}
