package dev.mayfly.redis.store;

import dev.mayfly.internal.store.Signals;
import dev.mayfly.internal.store.Waits;
import dev.mayfly.redis.client.Backoff;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * Takes and gives up the leases behind one cache's claims.
 *
 * <p>A thread first gets the key among this JVM's threads, and only then asks the server. Waiters
 * queue in {@link Waits}, so each JVM polls for a key at most once at a time. A commit counts only
 * while the server still has its token, so a holder that was frozen past its lease changes nothing.
 * Running the user's code again on a conflict would need no leases, but writers and processors must
 * run once. ProcessesTest holds it to all this.
 */
final class ClaimLeases {
  /** The server's answer to a claim: its reply, or null if the ticket to be traded was void. */
  record Grant(Lease lease, @Nullable List<?> reply) {}

  /** The wait after which a thread books the next turn. Taking turns sooner would idle the key. */
  private static final long OVERDUE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private final Keyspace keyspace;
  private final LeaseKeeper keeper;
  private final Waits waits;
  private final Pauses pauses;
  private final Map<String, Lease> held = new ConcurrentHashMap<>();
  private final Signals releases = new Signals();

  ClaimLeases(Keyspace keyspace, LeaseKeeper keeper, Waits waits, Pauses pauses) {
    this.keyspace = keyspace;
    this.keeper = keeper;
    this.waits = waits;
    this.pauses = pauses;
  }

  /**
   * Takes a lease. Unless it may {@code wait}, it returns null if another has the key.
   *
   * @param ticket the token of the ticket that it replaces, or empty
   */
  @Nullable Grant take(String name, String ticket, boolean wait) {
    Lease lease = keeper.newLease(name);
    long startNanos = System.nanoTime();
    try {
      Grant grant = waits.isOverdue(name) ? null : tryTake(lease, ticket, startNanos);
      return grant != null || !wait
          ? grant
          : inTurn(name, () -> tryTake(lease, ticket, startNanos));
    } catch (CacheException | Error e) {
      keeper.abandon(lease);
      throw e;
    }
  }

  private @Nullable Grant tryTake(Lease lease, String ticket, long startNanos) {
    if (held.putIfAbsent(lease.name, lease) != null) {
      return null;
    }
    Object reply = null;
    try {
      byte[] overdue = Scripts.flag(System.nanoTime() - startNanos > OVERDUE_NANOS);
      long millis = keeper.duration.toMillis();
      reply =
          keyspace.client.call(
              keyspace.repeatable(Scripts.CLAIM, lease.name, lease.token, millis, overdue, ticket));
    } finally {
      if (reply instanceof List) {
        keeper.keep(lease);
      } else {
        leave(lease);
      }
    }
    return Scripts.metLease(reply)
        ? null
        : new Grant(lease, reply instanceof List<?> list ? list : null);
  }

  /** Repeats an attempt that has met a claim on the entry, until it gives a result. */
  <T> T inTurn(String name, Supplier<@Nullable T> attempt) {
    Backoff backoff = new Backoff();
    return waits.inTurn(
        name,
        attempt,
        () -> {
          Lease holder = held.get(name);
          return holder == null
              ? pauses.of(backoff.nextNanos())
              : releases.listen(holder, () -> holder.equals(held.get(name)));
        });
  }

  /** Lets this JVM's other threads have the key. */
  void leave(Lease lease) {
    keeper.forget(lease);
    held.remove(lease.name, lease);
    releases.fire(lease, null);
  }
}
