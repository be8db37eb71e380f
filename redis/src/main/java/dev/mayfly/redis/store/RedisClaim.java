package dev.mayfly.redis.store;

import dev.mayfly.StoreUnavailableException.Outcome;
import dev.mayfly.internal.store.Claim;
import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.store.StoreFailure;
import dev.mayfly.internal.time.Expiry;
import dev.mayfly.redis.client.Replies;
import dev.mayfly.redis.client.Request;
import dev.mayfly.redis.client.ServerException;
import dev.mayfly.redis.format.Records;
import dev.mayfly.redis.format.Stored;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The holder's side of a lease. Its change travels with its release, so a claim costs two round
 * trips in all. Every field is confined to the holder's thread.
 */
final class RedisClaim<K> extends Claim<K> {
  /** What commit.lua is to do. */
  private enum Change {
    NONE,
    SET,
    TOUCH,
    REMOVE,
    /** Removes the entry without an event. */
    DROP
  }

  private final RedisStore<K, ?> store;
  private final StoreContext<K, ?> context;
  private final Lease lease;

  /** Whether it has replaced a ticket, so that losing it only means that a load is not stored. */
  private final boolean loading;

  /** The digests of the tags that were invalidated while that load ran. */
  private final String staleTags;

  private final long claimedMillis;
  private final long claimedNanos = System.nanoTime();

  private byte @Nullable [] keyBytes;

  // The entry as it will be once the change has been sent.
  private byte[] record = Scripts.NOTHING;
  private @Nullable Object value;
  private long deadline = Expiry.NO_DEADLINE;
  private boolean explicit;

  private Change change = Change.NONE;
  private Expiry expiry = Expiry.KEEP;
  private Predicate<StoreFailure> tolerated = failure -> false;
  private boolean mayHaveCommitted;

  // Where this claim's events are awaited, and the last of them.
  private @Nullable EventLog<K> log;
  private @Nullable EventId lastEvent;

  RedisClaim(RedisStore<K, ?> store, K key, Lease lease, List<?> grant, boolean loading) {
    super(store.context.waits(), key, lease.name);
    this.store = store;
    context = store.context;
    this.lease = lease;
    this.loading = loading;
    staleTags = Replies.text(grant.get(4));
    claimedMillis = Replies.number(grant.get(2));
  }

  /** Takes in the entry that came with the grant. This runs users' deserialization hooks. */
  void look(List<?> grant) {
    if (grant.get(0) instanceof byte[] found) {
      value = context.format().read(found);
      if (value == null) {
        // The cache takes it for absent and will not ask for its removal, but the version that can
        // read it must not see it after a call that was meant to remove it.
        change = Change.DROP;
        return;
      }
      record = found;
      deadline = Replies.number(grant.get(1));
      explicit = Records.isExplicit(found);
    }
  }

  @Override
  protected Store<K, ?> store() {
    return store;
  }

  @Override
  public @Nullable Object value() {
    return value;
  }

  @Override
  public long deadlineAfter(Expiry expiry) {
    return expiry.deadline(deadline, now());
  }

  /** The server's time, as near as can be told without asking. */
  private long now() {
    return claimedMillis + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - claimedNanos);
  }

  @Override
  public void reserve(int weight) {
    // A key that cannot be stored must be refused before the writer runs.
    keyBytes = keyBytes();
  }

  private byte[] keyBytes() {
    return keyBytes != null ? keyBytes : context.format().bytesOf(key(), lease.name);
  }

  @Override
  public boolean set(Object newValue, int weight, Expiry given, @Nullable List<String> tags) {
    if (value == null && isPast(given)) {
      return false;
    }
    List<String> newTags = tags != null ? tags : ownTags();
    // The server checks too, but those who wait for a load hear of its outcome before the commit.
    if (!staleTags.isEmpty()
        && newTags.stream().map(Scripts::digestOf).anyMatch(staleTags::contains)) {
      remove();
      return false;
    }
    byte[] newRecord =
        context
            .format()
            .recordOf(keyBytes(), newValue, context.refreshAt(remaining(given)), newTags);
    plan(Change.SET, newRecord, value == null && given.keeps() ? Expiry.NEVER : given, newValue);
    return true;
  }

  @Override
  public void tolerate(Predicate<StoreFailure> handler) {
    tolerated = tolerated.or(handler);
  }

  @Override
  public void touch(Expiry given) {
    if (value != null && !given.keeps() && (given.explicit() || !explicit)) {
      plan(Change.TOUCH, record, given, value);
    }
  }

  @Override
  public void remove() {
    plan(Change.REMOVE, Scripts.NOTHING, Expiry.NEVER, null);
  }

  /** Says that the holder's own thread is about to clear the cache. */
  void cleared() {
    plan(Change.NONE, Scripts.NOTHING, Expiry.NEVER, null);
  }

  /** Returns the time to live that the entry would have, free of the server's clock. */
  private Expiry remaining(Expiry given) {
    long ends = deadlineAfter(given);
    return ends == Expiry.NO_DEADLINE ? Expiry.NEVER : Expiry.afterMillis(ends - now());
  }

  private List<String> ownTags() {
    return value instanceof Stored stored ? stored.tags() : List.of();
  }

  private boolean isPast(Expiry given) {
    long now = now();
    return given.deadline(Expiry.NO_DEADLINE, now) <= now;
  }

  private void plan(Change next, byte[] newRecord, Expiry given, @Nullable Object newValue) {
    if (change != Change.NONE && change != Change.DROP) {
      send(/* last= */ false);
    }
    change = next;
    record = newRecord;
    // A kept deadline keeps its flag, which the server cannot look up if the entry has died since.
    expiry = given.keeps() ? new Expiry(Expiry.Kind.KEEP, 0, explicit) : given;
    value = isPast(given) ? null : newValue;
    deadline = value == null ? Expiry.NO_DEADLINE : deadlineAfter(given);
    explicit = value != null && expiry.explicit();
  }

  private void send(boolean last) {
    Change sent = change;
    change = Change.NONE;
    if (log == null && sent != Change.NONE) {
      log = store.expectEvents(lease);
    }
    Object reply;
    try {
      byte[] payload = sent == Change.SET || sent == Change.TOUCH ? record : Scripts.NOTHING;
      Object[] arguments = {
        lease.token, sent.name(), payload, Scripts.expiry(expiry), deadline, Scripts.flag(last)
      };
      reply = call(context.keyspace().write(Scripts.COMMIT, lease.name, arguments));
    } catch (ServerException e) {
      store.keeper.abandon(lease);
      if (sent == Change.NONE || tolerated.test(e)) {
        // What the holder has read was true when it claimed.
        return;
      }
      mayHaveCommitted |= e.outcome() != Outcome.NOT_WRITTEN;
      throw e;
    } finally {
      context.reader().forget(lease.name);
    }
    mayHaveCommitted |= sent != Change.NONE && !Scripts.metLease(reply);
    if (reply instanceof byte[]) {
      lastEvent = EventId.parse(reply);
    } else if (Scripts.metLease(reply) && sent != Change.NONE && !loading) {
      var lost =
          ServerException.outage(
              "Cache '%s' lost its lease on a key while it was working on it, through a long pause, a restart or a failover."
                  .formatted(context.keyspace().cacheName),
              Outcome.NOT_WRITTEN,
              "Repeat the call if its writer or processor may run again, or raise mayfly.redis.lease.");
      if (!tolerated.test(lost)) {
        throw lost;
      }
    }
  }

  private @Nullable Object call(Request request) {
    return context.keyspace().client.call(request);
  }

  @Override
  public boolean mayHaveCommitted() {
    return mayHaveCommitted;
  }

  @Override
  protected void unlock() {
    try {
      send(/* last= */ true);
    } finally {
      store.claims.leave(lease);
    }
  }

  @Override
  protected void announce() {
    EventLog<K> awaited = log;
    log = null;
    if (awaited != null) {
      try {
        awaited.announce(lease.token, lastEvent, this::call);
      } catch (ServerException e) {
        if (!tolerated.test(e)) {
          throw e;
        }
      }
    }
  }
}
