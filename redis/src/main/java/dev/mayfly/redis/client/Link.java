package dev.mayfly.redis.client;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.DefaultJedisSocketFactory;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * One connection, with the time by which its present user must be done.
 *
 * <p>{@link Links} cuts a link that is overdue. A socket's own time-out would not do: it covers
 * neither a write to a server that has stopped reading nor a reply that trickles in.
 */
final class Link extends Connection {
  private static final long NO_DEADLINE = Long.MIN_VALUE;
  private static final int OLDEST_VERSION = 7;

  private final JedisClientConfig config;
  private volatile long deadlineNanos = NO_DEADLINE;
  private volatile long idleSinceNanos = System.nanoTime();
  private volatile boolean cut;

  Link(HostAndPort node, JedisClientConfig config) {
    super(new DefaultJedisSocketFactory(node, config));
    this.config = config;
  }

  void open() {
    initializeFromClientConfig(config);
    if (Integer.parseInt(version.substring(0, version.indexOf('.'))) < OLDEST_VERSION) {
      throw new JedisDataException("VERSION " + version + " is too old");
    }
  }

  @Override
  public void connect() {
    // Jedis would open a new socket, on the wrong database and without logging in.
    if (cut) {
      throw new JedisConnectionException("no reply came in time");
    }
    super.connect();
  }

  void useUntil(long deadlineNanos) {
    this.deadlineNanos = deadlineNanos;
  }

  /** Ends a use, and returns whether it ended early enough that nobody will cut the link. */
  boolean rest() {
    long deadline = deadlineNanos;
    deadlineNanos = NO_DEADLINE;
    long now = System.nanoTime();
    idleSinceNanos = now;
    return now - deadline < 0 && !isBroken();
  }

  long idleNanos() {
    return System.nanoTime() - idleSinceNanos;
  }

  boolean isOverdue(long nowNanos) {
    long deadline = deadlineNanos;
    return deadline != NO_DEADLINE && nowNanos - deadline >= 0;
  }

  /** Closes the socket from any thread, which ends a blocked read or write. */
  void cut() {
    cut = true;
    try {
      forceDisconnect();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sends a command whose reply another thread reads. */
  void post(CommandArguments command) {
    sendCommand(command);
    flush();
  }

  /** Reads a reply without touching the output, which another thread writes. */
  void awaitReply() {
    readProtocolWithCheckingBroken();
  }

  void onPush(Consumer<List<Object>> consumer) {
    addPushConsumer(
        context -> {
          consumer.accept(context.getMessage().getContent());
          return context;
        });
  }
}
