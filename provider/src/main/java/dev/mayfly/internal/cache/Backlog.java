package dev.mayfly.internal.cache;

import dev.mayfly.internal.store.Activity;
import dev.mayfly.internal.store.WaitGraph;
import dev.mayfly.internal.store.Waits;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * Counts one cache's undelivered events that no writer is waiting for, and holds writers back while
 * there are too many.
 *
 * <p>A listener's own writes never wait, since the listener may be what has to make room. Their
 * events count against the cache that it listens to instead, which slows their real origin. Nor
 * does a writer wait while it holds a key that a listener is waiting for. BacklogTest covers each
 * case.
 */
final class Backlog {
  static final int LIMIT = 16_384;

  private static final long FIRST_NAP_NANOS = 100_000;
  private static final long LONGEST_NAP_NANOS = 10_000_000;

  private final String cacheName;
  private final Waits waits;
  private final AtomicInteger size = new AtomicInteger();
  private volatile boolean closed;

  Backlog(String cacheName, Waits waits) {
    this.cacheName = cacheName;
    this.waits = waits;
  }

  boolean hasRoom() {
    return size.get() < LIMIT;
  }

  /** Counts an event, and returns the backlog that must hear when it is {@link #done}. */
  Backlog add() {
    Backlog origin = (Backlog) Activity.listeningTo();
    Backlog charged = origin != null ? origin : this;
    charged.size.incrementAndGet();
    return charged;
  }

  void done() {
    size.decrementAndGet();
  }

  /** Polls, since waking writers for each event would slow the listener that they wait for. */
  void awaitRoom() {
    if (hasRoom() || Activity.listeningTo() != null) {
      return;
    }
    long start = System.nanoTime();
    for (long nap = FIRST_NAP_NANOS; mustWait(); nap = Math.min(2 * nap, LONGEST_NAP_NANOS)) {
      waits.patienceLeft(start, "its listeners to catch up, and changed nothing");
      LockSupport.parkNanos(this, nap);
    }
    if (closed) {
      throw CacheLifecycle.closed(cacheName);
    }
  }

  private boolean mustWait() {
    return !hasRoom() && !closed && !WaitGraph.holdsUpListener();
  }

  /** Turns the waiting writers away. */
  void close() {
    closed = true;
  }
}
