package dev.mayfly.redis.store;

import dev.mayfly.internal.store.Lookup;
import dev.mayfly.internal.store.Reply;
import dev.mayfly.internal.store.Ticket.Purpose;
import dev.mayfly.redis.client.Backoff;
import dev.mayfly.redis.client.Replies;
import dev.mayfly.redis.client.Request;
import dev.mayfly.redis.format.Stored;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Gives out one cache's tickets. The server decides who loads, so one load serves the misses of all
 * instances, and nobody joins a load that another instance's write has overtaken. A caller who
 * finds this JVM's load running gets its outcome. For another instance's load, one poll serves all
 * who wait here, and they then find its value on the server.
 */
final class Tickets<K> {
  private final RedisStore<K, ?> store;
  private final Keyspace keyspace;
  private final LeaseKeeper keeper;
  private final Pauses pauses;

  /** By token, the outcomes of this JVM's loads and the ends of other instances'. */
  private final Map<String, CompletableFuture<@Nullable Object>> outcomes =
      new ConcurrentHashMap<>();

  Tickets(RedisStore<K, ?> store, Keyspace keyspace, LeaseKeeper keeper, Pauses pauses) {
    this.store = store;
    this.keyspace = keyspace;
    this.keeper = keeper;
    this.pauses = pauses;
  }

  /** Does {@link RedisStore#ticket}. */
  Reply<Lookup<K>> ask(K key, String name, Purpose purpose, boolean wait) {
    return askOnce(key, name, purpose, /* ignoreRecord= */ false)
        .then(
            first ->
                wait && first instanceof Lookup.Busy
                    ? store.claims.inTurn(name, () -> askUnlessBusy(key, name, purpose))
                    : first);
  }

  private @Nullable Lookup<K> askUnlessBusy(K key, String name, Purpose purpose) {
    Lookup<K> lookup = askOnce(key, name, purpose, /* ignoreRecord= */ false).await();
    return lookup instanceof Lookup.Busy ? null : lookup;
  }

  private Reply<Lookup<K>> askOnce(K key, String name, Purpose purpose, boolean ignoreRecord) {
    Lease lease = keeper.newLease(name);
    // Before the request, since others can learn of the ticket before its holder does.
    var outcome = new CompletableFuture<@Nullable Object>();
    outcomes.put(lease.token, outcome);
    return keyspace
        .send(request(lease, keeper.duration.toMillis(), purpose, ignoreRecord))
        .recover(
            e -> {
              keeper.abandon(lease);
              finish(lease.token, null);
              throw e;
            })
        .then(
            reply -> {
              if (purpose == Purpose.REFRESH) {
                // The entry is no longer due, or was not.
                store.context.reader().forget(name);
              }
              if (reply instanceof List<?> grant && grant.size() == 2) {
                keeper.keep(lease);
                List<String> tags =
                    purpose == Purpose.REFRESH ? tagsOf((byte[]) grant.get(1)) : List.of();
                return new RedisTicket<>(store, key, lease, purpose, outcome, tags, true);
              }
              finish(lease.token, null);
              return refusal(key, name, purpose, reply);
            });
  }

  private Request request(Lease lease, long millis, Purpose purpose, boolean ignoreRecord) {
    long now = purpose == Purpose.REFRESH ? store.context.clock().millis() : 0;
    return keyspace.repeatable(
        Scripts.TICKET, lease.name, lease.token, millis, purpose, Scripts.flag(ignoreRecord), now);
  }

  private Lookup<K> refusal(K key, String name, Purpose purpose, @Nullable Object reply) {
    if (reply instanceof byte[]) {
      Stored value = store.context.format().read(reply);
      // A value that this JVM cannot read must not keep it from loading one that it can.
      return value != null
          ? new Lookup.Found<>(value)
          : askOnce(key, name, purpose, /* ignoreRecord= */ true).await();
    }
    String holder = holderIn(reply);
    if (holder == null || purpose == Purpose.REFRESH) {
      return new Lookup.Busy<>();
    } else if (purpose == Purpose.WATCH) {
      // No write has come since that ticket was given, so it serves a later watcher as well.
      Lease shared = new Lease(name, holder);
      return new RedisTicket<>(store, key, shared, purpose, shared, List.of(), /* holder= */ false);
    }
    var foreign = new CompletableFuture<@Nullable Object>();
    var outcome = Objects.requireNonNullElse(outcomes.putIfAbsent(holder, foreign), foreign);
    if (outcome == foreign) {
      poll(keeper.newLease(name), holder, new Backoff());
    }
    return new Lookup.Loading<>(outcome, outcome);
  }

  private List<String> tagsOf(byte[] record) {
    return store.context.format().unread(record).tags();
  }

  private static @Nullable String holderIn(@Nullable Object reply) {
    return reply instanceof List<?> holder ? Replies.text(holder.get(0)) : null;
  }

  private void poll(Lease watcher, String holder, Backoff backoff) {
    var unused =
        pauses
            .of(backoff.nextNanos())
            .thenCompose(paused -> keyspace.client.send(request(watcher, 0, Purpose.RELOAD, true)))
            .whenComplete(
                (reply, failure) -> {
                  if (holder.equals(holderIn(reply))) {
                    poll(watcher, holder, backoff);
                  } else {
                    finish(holder, null);
                  }
                });
  }

  void finish(String token, @Nullable Object outcome) {
    var future = outcomes.remove(token);
    if (future != null) {
      future.complete(outcome);
    }
  }

  /** Ends the waits for loads that may never end now. */
  void close() {
    outcomes.keySet().forEach(token -> finish(token, null));
  }
}
