package dev.mayfly.redis.client;

import dev.mayfly.internal.store.Daemons;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.exceptions.JedisException;

/**
 * Tells {@link Watcher}s of changes, through one {@link Tracker} for each primary.
 *
 * <p>A watcher is trusted only while every primary has lately answered a heartbeat, which follows
 * all earlier invalidations on its connection. Trust runs out by itself, so a frozen process or a
 * silent network needs nobody to notice.
 */
public final class Invalidations {
  private static final System.Logger LOG = System.getLogger("dev.mayfly");
  private static final long HEARTBEAT_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
  private static final long TRUST_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long SETTLING_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  private final Topology topology;
  private final Links links;
  private final long timeoutNanos;
  private final List<Watcher> watchers = new CopyOnWriteArrayList<>();
  private final Routine keeper;
  private final ThreadFactory threads;
  private final AtomicBoolean warned = new AtomicBoolean();

  // Guarded by this.
  private final Map<HostAndPort, Tracker> trackers = new HashMap<>();
  private List<Watcher> served = List.of();

  Invalidations(Topology topology, Links links, long timeoutNanos, ClassLoader loader) {
    keeper = new Routine("heartbeat", loader, this::keepTrackers);
    threads = new Daemons("redis-tracking", loader);
    this.topology = topology;
    this.links = links;
    this.timeoutNanos = timeoutNanos;
  }

  public void add(Watcher watcher) {
    watchers.add(watcher);
    keeper.wake();
  }

  public void remove(Watcher watcher) {
    watchers.remove(watcher);
  }

  private long keepTrackers() {
    Set<HostAndPort> primaries;
    try {
      primaries = watchers.isEmpty() ? Set.of() : topology.routes().primaries();
    } catch (JedisException notKnownYet) {
      return SETTLING_NANOS;
    }
    replaceTrackers(List.copyOf(watchers), primaries).forEach(Tracker::beat);
    return HEARTBEAT_NANOS;
  }

  private synchronized List<Tracker> replaceTrackers(
      List<Watcher> wanted, Set<HostAndPort> primaries) {
    if (!wanted.equals(served) || !primaries.equals(trackers.keySet())) {
      trackers.values().forEach(Tracker::close);
      trackers.clear();
      reviewTrust();
      served = wanted;
    }
    for (HostAndPort primary : primaries) {
      Tracker tracker = trackers.get(primary);
      if (tracker == null || tracker.hasEnded()) {
        tracker = new Tracker(primary, served, links, timeoutNanos, this::reviewTrust);
        trackers.put(primary, tracker);
        start(tracker);
      }
    }
    return List.copyOf(trackers.values());
  }

  private void start(Tracker tracker) {
    threads.newThread(() -> run(tracker)).start();
  }

  private void run(Tracker tracker) {
    try {
      tracker.run();
    } catch (JedisException e) {
      Fault fault = new Fault(e);
      if (!fault.mayPass() && !warned.getAndSet(true)) {
        LOG.log(
            Level.WARNING,
            "The server sends no invalidations, so near caches are bypassed and events come late. "
                + fault.advice());
      }
    }
  }

  private synchronized void reviewTrust() {
    long now = System.nanoTime();
    long left =
        trackers.values().stream()
            .mapToLong(tracker -> TRUST_NANOS - tracker.silenceNanos(now))
            .min()
            .orElse(0);
    served.forEach(watcher -> watcher.trustUntil(now + Math.max(0, left)));
  }

  void close() {
    keeper.close();
    replaceTrackers(List.of(), Set.of());
  }
}
