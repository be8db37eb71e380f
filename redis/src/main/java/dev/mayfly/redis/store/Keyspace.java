package dev.mayfly.redis.store;

import dev.mayfly.internal.store.Reply;
import dev.mayfly.internal.time.Expiry;
import dev.mayfly.redis.client.Client;
import dev.mayfly.redis.client.Invalidations;
import dev.mayfly.redis.client.Replies;
import dev.mayfly.redis.client.Request;
import dev.mayfly.redis.client.Scan;
import dev.mayfly.redis.client.Script;
import dev.mayfly.redis.client.Servers;
import dev.mayfly.redis.format.Layout;
import io.lettuce.core.protocol.CommandType;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One cache's keys on the servers, in terms of names and records. */
final class Keyspace {
  /**
   * An entry at one moment.
   *
   * @param record null if the entry is absent
   * @param ttlMillis negative if it has no deadline
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Snapshot(byte @Nullable [] record, long deadline, long ttlMillis) {}

  final String cacheName;
  final Layout layout;
  final Client client;
  final Invalidations invalidations;

  Keyspace(String cacheName, Layout layout, Servers servers) {
    this.cacheName = cacheName;
    this.layout = layout;
    client = servers.clientFor(cacheName);
    invalidations = servers.invalidations();
  }

  /** A script on one entry that must not run twice. */
  Request write(Script script, String name, Object... arguments) {
    return Request.write(script, layout.entryKeys(name), prepend(name, arguments));
  }

  /** A script on one entry that is harmless to repeat. */
  Request repeatable(Script script, String name, Object... arguments) {
    return Request.repeatable(script, layout.entryKeys(name), prepend(name, arguments));
  }

  /** A script that is harmless to repeat and names only the entry, so it runs while that moves. */
  Request onKeyAlone(Script script, String name, Object... arguments) {
    return Request.repeatable(script, new byte[][] {layout.entryKey(name)}, arguments);
  }

  private static Object[] prepend(String name, Object[] arguments) {
    Object[] all = new Object[arguments.length + 1];
    all[0] = name;
    System.arraycopy(arguments, 0, all, 1, arguments.length);
    return all;
  }

  /** A script on a whole bucket, which is harmless to repeat. */
  Request onBucket(Script script, int bucket, Object... arguments) {
    return Request.repeatable(script, layout.bucketKeys(bucket), arguments);
  }

  List<@Nullable Object> callEachBucket(IntFunction<Request> request) {
    return client.callAll(IntStream.range(0, Layout.BUCKETS).mapToObj(request).toList());
  }

  /** Calls a script that is harmless to repeat for each of the entries. */
  List<@Nullable Object> callEach(Script script, List<String> names, Object... arguments) {
    return client.callAll(names.stream().map(name -> repeatable(script, name, arguments)).toList());
  }

  Request command(CommandType command, String name) {
    return Request.command(command, layout.entryKey(name));
  }

  Reply<@Nullable Object> send(Request request) {
    return replyOf(client.send(request));
  }

  <T> Reply<T> replyOf(CompletableFuture<T> answer) {
    return Reply.after(answer, () -> client.await(answer));
  }

  Reply<List<Snapshot>> snapshots(List<String> names) {
    List<Request> reads = names.stream().map(name -> onKeyAlone(Scripts.READ, name)).toList();
    return replyOf(client.sendAll(reads))
        .then(replies -> replies.stream().map(reply -> snapshot(Replies.list(reply))).toList());
  }

  private static Snapshot snapshot(List<?> reply) {
    long deadline = Replies.number(reply.get(1));
    return new Snapshot(
        (byte[]) reply.get(0),
        deadline < 0 ? Expiry.NO_DEADLINE : deadline,
        Replies.number(reply.get(2)));
  }

  Scan scan() {
    return client.scan(layout.anyEntry());
  }

  /** Returns the names in a page of entries' keys. */
  static List<String> namesIn(List<byte[]> page) {
    return page.stream().map(key -> Layout.nameIn(Replies.text(key))).toList();
  }
}
