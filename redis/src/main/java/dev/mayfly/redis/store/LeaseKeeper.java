package dev.mayfly.redis.store;

import dev.mayfly.redis.client.Routine;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** Renews one cache's claims and tickets while their holders live, and ends those given up. */
final class LeaseKeeper implements Routine.Task {
  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  final Duration duration;

  private final Keyspace keyspace;
  private final Routine thread;
  private final String instance = UUID.randomUUID().toString();
  private final AtomicLong serial = new AtomicLong();
  private final Set<Lease> kept = ConcurrentHashMap.newKeySet();

  /** Leases that the server may have though nobody holds them, with when that stops mattering. */
  private final Map<Lease, Long> abandoned = new ConcurrentHashMap<>();

  /** Those with a request under way, so that a stalled server is not sent one after another. */
  private final Set<Lease> unanswered = ConcurrentHashMap.newKeySet();

  LeaseKeeper(Keyspace keyspace, Duration duration, Routine thread) {
    this.keyspace = keyspace;
    this.duration = duration;
    this.thread = thread;
    thread.add(this);
  }

  /** Returns what the tokens of the current thread's leases begin with. */
  String ownTokens() {
    return instance + ":" + Thread.currentThread().getId() + ":";
  }

  Lease newLease(String name) {
    return new Lease(name, ownTokens() + serial.incrementAndGet());
  }

  void keep(Lease lease) {
    kept.add(lease);
    thread.start();
  }

  /** Stops renewing a lease that the server has ended. */
  void forget(Lease lease) {
    kept.remove(lease);
  }

  /** Ends a lease as soon as the server can be reached, without waiting for that. */
  void abandon(Lease lease) {
    kept.remove(lease);
    abandoned.put(lease, System.nanoTime() + duration.toNanos());
    var unused = end(lease).whenComplete((reply, failure) -> wakeIf(failure != null));
  }

  private void wakeIf(boolean failed) {
    if (failed) {
      thread.wake();
    }
  }

  @Override
  public long run() {
    abandoned.values().removeIf(endNanos -> System.nanoTime() - endNanos >= 0);
    kept.forEach(lease -> unlessUnanswered(lease, () -> send(lease, duration.toMillis())));
    abandoned.keySet().forEach(lease -> unlessUnanswered(lease, () -> end(lease)));
    long restNanos = duration.toNanos() / 3;
    return abandoned.isEmpty() ? restNanos : Math.min(restNanos, RETRY_NANOS);
  }

  /** A failure is left for the next round: callers hear of an outage from their own calls. */
  private void unlessUnanswered(Lease lease, Supplier<CompletableFuture<?>> request) {
    if (unanswered.add(lease)) {
      var unused = request.get().whenComplete((reply, failure) -> unanswered.remove(lease));
    }
  }

  private CompletableFuture<?> end(Lease lease) {
    return send(lease, 0).thenRun(() -> abandoned.remove(lease));
  }

  private CompletableFuture<?> send(Lease lease, long millis) {
    return keyspace.client.send(
        keyspace.repeatable(Scripts.RENEW, lease.name, lease.token, millis));
  }

  void close() {
    thread.remove(this);
  }
}
