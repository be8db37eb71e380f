package dev.mayfly.redis.store;

import dev.mayfly.internal.store.Waits;
import dev.mayfly.redis.client.Backoff;
import dev.mayfly.redis.client.Replies;
import dev.mayfly.redis.client.Request;
import dev.mayfly.redis.client.Routine;
import dev.mayfly.redis.store.Renewals.Renewal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * Takes, renews and gives up one cache's leases.
 *
 * <p>A thread first gets the key among this JVM's threads, waiting through {@link Waits} so that
 * cycles are found, and only then asks the server. So each JVM polls for a key at most once at a
 * time. A commit counts only while the server still has its token, so a holder that was frozen past
 * its lease changes nothing. Running the user's code again on a conflict would need no leases, but
 * loaders, writers and processors must run once. ProcessesTest holds it to all this.
 */
final class Leases implements Routine.Task {
  /** A lease that the server has granted, with its reply. */
  record Grant(Lease lease, List<?> reply) {}

  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  /** The wait after which a thread books the next turn. Taking turns sooner would idle the key. */
  private static final long OVERDUE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  final TimeOuts timeOuts;

  private final Keyspace keyspace;
  private final Waits waits;
  private final Duration duration;
  private final Routine keeper;
  private final Renewals renewals;
  private final String instance = UUID.randomUUID().toString();
  private final AtomicLong serial = new AtomicLong();
  private final Map<String, Lease> held = new ConcurrentHashMap<>();

  /** Leases that the server may have though nobody holds them, with when that stops mattering. */
  private final Map<Lease, Long> abandoned = new ConcurrentHashMap<>();

  Leases(Keyspace keyspace, Waits waits, Duration duration, Routine keeper, Executor senders) {
    this.keyspace = keyspace;
    this.waits = waits;
    this.duration = duration;
    this.keeper = keeper;
    timeOuts = new TimeOuts(keyspace.client);
    renewals = new Renewals(keyspace.client, senders);
    keeper.add(this);
  }

  /** Returns what the tokens of the current thread's leases begin with. */
  String ownTokens() {
    return instance + ":" + Thread.currentThread().getId() + ":";
  }

  /** Takes a lease. Unless it may {@code wait}, it returns null if another has the key. */
  @Nullable Grant take(String name, boolean wait) {
    keeper.start();
    Lease lease = new Lease(name, ownTokens() + serial.incrementAndGet());
    long patienceNanos = waits.patienceNanos();
    for (Lease holder; (holder = held.putIfAbsent(name, lease)) != null; ) {
      if (!wait) {
        return null;
      }
      patienceNanos = await(holder, patienceNanos);
      timeOuts.requireNone(holder.thread, lease.startNanos);
    }
    Grant grant = null;
    try {
      grant = ask(lease, wait, patienceNanos);
      return grant;
    } catch (CacheException | Error e) {
      abandon(lease);
      throw e;
    } finally {
      if (grant == null) {
        leave(lease);
      }
    }
  }

  private long await(Lease holder, long patienceNanos) {
    holder.awaited = true;
    return waits.await(holder, () -> holder.equals(held.get(holder.name)), patienceNanos);
  }

  private @Nullable Grant ask(Lease lease, boolean wait, long patienceNanos) {
    long start = System.nanoTime();
    for (Backoff backoff = new Backoff(); ; backoff.pause()) {
      byte[] overdue = Scripts.flag(System.nanoTime() - start > OVERDUE_NANOS);
      Request claim =
          keyspace.repeatable(Scripts.CLAIM, lease.name, lease.token, duration.toMillis(), overdue);
      Object reply = timeOuts.call(lease, claim);
      if (!Scripts.metLease(reply)) {
        return new Grant(lease, Replies.list(reply));
      } else if (!wait) {
        return null;
      }
      waits.requirePatience(
          patienceNanos - (System.nanoTime() - start), "a key that another instance holds");
    }
  }

  /** Lets this JVM's other threads have the key. */
  void leave(Lease lease) {
    held.remove(lease.name, lease);
    if (lease.awaited) {
      Waits.wake(lease);
    }
  }

  /** Has a lease ended as soon as the server can be reached, after a call on it has failed. */
  void abandon(Lease lease) {
    abandoned.put(lease, System.nanoTime() + duration.toNanos());
    keeper.wake();
  }

  @Override
  public long run() {
    abandoned.values().removeIf(endNanos -> System.nanoTime() - endNanos >= 0);
    List<Renewal> round = new ArrayList<>();
    for (Lease lease : held.values()) {
      round.add(new Renewal(renewal(lease, duration.toMillis()), () -> {}));
    }
    for (Lease lease : abandoned.keySet()) {
      round.add(new Renewal(renewal(lease, 0), () -> abandoned.remove(lease)));
    }
    long restNanos = duration.toNanos() / 3;
    return renewals.start(round) && abandoned.isEmpty()
        ? restNanos
        : Math.min(restNanos, RETRY_NANOS);
  }

  private Request renewal(Lease lease, long millis) {
    return keyspace.repeatable(Scripts.RENEW, lease.name, lease.token, millis);
  }

  void close() {
    keeper.remove(this);
  }
}
