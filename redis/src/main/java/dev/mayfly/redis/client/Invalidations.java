package dev.mayfly.redis.client;

import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;

/**
 * Tells {@link Watcher}s of changes, through one {@link Tracker} for each primary.
 *
 * <p>A watcher is trusted only while every primary has lately answered a heartbeat, which follows
 * all earlier invalidations on its connection. Trust runs out by itself, so a frozen process or a
 * silent network needs nobody to notice.
 *
 * <p>All of it runs on a thread of its own, so that no watcher holds up the replies to calls.
 */
public final class Invalidations {
  private static final System.Logger LOG = System.getLogger("dev.mayfly");
  private static final long TRUST_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long HEARTBEAT_NANOS = TRUST_NANOS / 3;
  private static final long SETTLING_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  /** How long a server that has refused is left alone. An operator may mend its ACL meanwhile. */
  private static final long AFTER_REFUSAL_NANOS = TimeUnit.SECONDS.toNanos(30);

  private final Dispatcher dispatcher;
  private final Routine thread;
  private final Queue<Runnable> inbox = new ConcurrentLinkedQueue<>();

  // Confined to the thread.
  private final List<Watcher> watchers = new ArrayList<>();
  private final Map<Endpoint, Tracker> trackers = new HashMap<>();
  private Set<Endpoint> primaries = Set.of();
  private long nextBeatNanos = System.nanoTime();
  private long quietUntilNanos = System.nanoTime();
  private boolean warned;

  Invalidations(Dispatcher dispatcher, ClassLoader loader) {
    this.dispatcher = dispatcher;
    thread = new Routine("invalidations", loader, this::run);
  }

  /** Starts to watch, without waiting: {@link Watcher#changedAll} says when that has begun. */
  public void add(Watcher watcher) {
    execute(
        () -> {
          watchers.add(watcher);
          nextBeatNanos = System.nanoTime();
        });
  }

  /** Ends the watching, without waiting: the watcher may still hear news that had arrived. */
  public void remove(Watcher watcher) {
    execute(
        () -> {
          watchers.remove(watcher);
          trackers.values().forEach(tracker -> tracker.forget(watcher));
        });
  }

  private void execute(Runnable task) {
    inbox.add(task);
    thread.wake();
  }

  private long run() {
    do {
      runNextTask();
      if (System.nanoTime() - nextBeatNanos >= 0) {
        beat();
      }
    } while (!inbox.isEmpty());
    return watchers.isEmpty() && trackers.isEmpty()
        ? Long.MAX_VALUE
        : nextBeatNanos - System.nanoTime();
  }

  private void runNextTask() {
    Runnable task = inbox.poll();
    try {
      if (task != null) {
        task.run();
      }
    } catch (RuntimeException | Error e) {
      // A watcher has failed, so it or the next may have missed a change.
      trackers.values().forEach(Tracker::close);
      throw e;
    }
  }

  private void beat() {
    Routes routes = dispatcher.topology.routes();
    boolean settling = routes == null && !dispatcher.discovery.isOpen();
    nextBeatNanos = System.nanoTime() + (settling ? SETTLING_NANOS : HEARTBEAT_NANOS);
    Set<Endpoint> wanted = routes == null || watchers.isEmpty() ? Set.of() : routes.primaries();
    if (!wanted.equals(primaries)) {
      trackers.values().forEach(Tracker::close);
      trackers.clear();
      primaries = wanted;
    }
    primaries.forEach(this::beat);
  }

  private void beat(Endpoint primary) {
    Tracker tracker = trackers.get(primary);
    if (tracker != null && !tracker.hasEnded()) {
      tracker.beat();
    } else if (System.nanoTime() - quietUntilNanos >= 0
        && !dispatcher.primary(primary).breaker.isOpen()) {
      tracker =
          new Tracker(dispatcher.connector, this::execute, watchers, this::reviewTrust, this::note);
      trackers.put(primary, tracker);
      tracker.start(primary);
    }
  }

  private void note(Fault fault) {
    if (fault.mayPass()) {
      return;
    }
    quietUntilNanos = System.nanoTime() + AFTER_REFUSAL_NANOS;
    if (!warned && !fault.isClosed()) {
      warned = true;
      LOG.log(
          Level.WARNING,
          "The server sends no invalidations (%s), so near caches are bypassed and events come late. %s"
              .formatted(fault.detail(), fault.advice()));
    }
  }

  private void reviewTrust() {
    long now = System.nanoTime();
    for (Watcher watcher : watchers) {
      long silenceNanos =
          primaries.stream()
              .map(trackers::get)
              .mapToLong(
                  tracker -> tracker == null ? Long.MAX_VALUE : tracker.silenceNanos(watcher, now))
              .max()
              .orElse(Long.MAX_VALUE);
      watcher.trustUntil(now + Math.max(0, TRUST_NANOS - silenceNanos));
    }
  }

  void close() {
    thread.close();
  }
}
