package dev.mayfly.redis.store;

import dev.mayfly.StoreUnavailableException.Outcome;
import dev.mayfly.redis.client.Client;
import dev.mayfly.redis.client.Request;
import dev.mayfly.redis.client.ServerException;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps time-outs from adding up. A thread's time-out also fails the other leases that it had, and
 * the threads that were waiting for them. Others go on, since their server may be sound.
 */
final class TimeOuts {
  private record TimeOut(ServerException failure, long nanos) {}

  private final Client client;
  private final Map<Thread, TimeOut> latest = Collections.synchronizedMap(new WeakHashMap<>());

  TimeOuts(Client client) {
    this.client = client;
  }

  /** Makes a request for a lease, unless its thread has timed out since it began. */
  @Nullable Object call(Lease lease, Request request) {
    requireNone(lease.thread, lease.startNanos);
    long start = System.nanoTime();
    try {
      return client.call(request);
    } catch (ServerException e) {
      if (client.hasTimedOut(start)) {
        latest.put(lease.thread, new TimeOut(e, System.nanoTime()));
      }
      throw e;
    }
  }

  void requireNone(Thread thread, long sinceNanos) {
    TimeOut last = latest.get(thread);
    if (last != null && last.nanos() - sinceNanos > 0) {
      throw last.failure().with(Outcome.NOT_WRITTEN);
    }
  }
}
