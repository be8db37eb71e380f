package dev.mayfly.redis.broadcast;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.mayfly.internal.config.RedisSettings;
import dev.mayfly.redis.client.Replies;
import dev.mayfly.redis.client.Request;
import dev.mayfly.redis.client.Script;
import dev.mayfly.redis.format.Layout;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One instance's place in its namespace's log, which is a stream on the server. {@code
 * exchange.lua} holds the rules. One thread at a time may use it.
 */
final class BroadcastLog {
  /**
   * What other instances have sent.
   *
   * @param missed whether some of it is gone from the log
   */
  record Page(boolean missed, List<byte[]> messages) {}

  private static final Script TIME = new Script("#!lua flags=no-writes\nreturn redis.call('TIME')");
  private static final Script EXCHANGE = new Script(Script.read(BroadcastLog.class, "exchange"));
  private static final int PAGE_SIZE = 512;

  final String key;
  private final byte[][] keys;
  private final long leaseMillis;
  private final String member = UUID.randomUUID().toString();
  private final long openedNanos = System.nanoTime();

  private String cursor = "";
  private String newest = "";

  BroadcastLog(RedisSettings settings) {
    key = Layout.broadcastKey(settings.namespace(), "log");
    String members = Layout.broadcastKey(settings.namespace(), "members");
    keys = new byte[][] {key.getBytes(UTF_8), members.getBytes(UTF_8)};
    leaseMillis = Math.max(1, settings.lease().toMillis());
  }

  /** Renews this instance's lease, appends its messages, and reads on. */
  Page exchange(Collection<Message> messages, Function<Request, @Nullable Object> server) {
    return exchange(messages, leaseMillis, server);
  }

  private Page exchange(
      Collection<Message> messages, long termMillis, Function<Request, @Nullable Object> server) {
    if (cursor.isEmpty()) {
      cursor = String.valueOf(openedOnServersClock(server));
    }
    var arguments = new ArrayList<Object>(List.of(member, termMillis, cursor, newest, PAGE_SIZE));
    messages.forEach(message -> arguments.add(message.toBytes()));
    // A message that arrives twice only drops too much.
    List<?> reply =
        Replies.list(server.apply(Request.repeatable(EXCHANGE, keys, arguments.toArray())));
    cursor = Replies.text(reply.get(0));
    newest = Replies.text(reply.get(1));
    return new Page(
        Replies.number(reply.get(2)) != 0,
        Replies.list(reply.get(3)).stream().map(byte[].class::cast).toList());
  }

  /** Appends the last messages, and says that no others are owed. */
  void leave(Collection<Message> messages, Function<Request, @Nullable Object> server) {
    exchange(messages, 0, server);
  }

  /** A cache opens without waiting for the server, so reading begins no later than it did. */
  private long openedOnServersClock(Function<Request, @Nullable Object> server) {
    List<?> time = Replies.list(server.apply(Request.repeatable(TIME, keys)));
    long micros = Replies.number(time.get(0)) * 1_000_000 + Replies.number(time.get(1));
    return (micros - NANOSECONDS.toMicros(System.nanoTime() - openedNanos)) / 1000;
  }

  boolean hasJoined() {
    return !newest.isEmpty();
  }

  /** Whether the last page reached the end of the log. */
  boolean isCaughtUp() {
    return cursor.equals(newest);
  }
}
