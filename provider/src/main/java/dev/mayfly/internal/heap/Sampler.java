package dev.mayfly.internal.heap;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.mayfly.internal.time.Expiry;
import java.lang.System.Logger.Level;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/**
 * One manager's thread for reclaiming the dead entries that nobody reads. It starts with the first
 * deadline, sleeps while nothing is due, makes at most {@code hz} passes a second, and runs no user
 * code.
 *
 * <p>It earns a quarter of the time that passes as credit, and spends that on passes. Credit can be
 * saved up, so that a burst at a high {@code hz} is not spread over many tiny passes.
 * ActiveExpiryTest and ClockFaultTest hold it to this.
 */
final class Sampler {
  /** A stepped clock goes unnoticed for this long at most. */
  static final long LONGEST_SLEEP_MILLIS = 1000;

  private static final System.Logger LOGGER = System.getLogger("dev.mayfly");
  private static final int CORE_SHARE = 4;
  private static final long BACKLOG_NAP_NANOS = MILLISECONDS.toNanos(1);
  private static final long BURST_NANOS = MILLISECONDS.toNanos(25);

  private final Clock clock;
  private final long periodNanos;
  private final Thread thread;
  private final AtomicBoolean started = new AtomicBoolean();
  private final Set<Occupancy<?>> occupancies = ConcurrentHashMap.newKeySet();

  /** A deadline before this must wake the thread. Zero while it would not sleep through one. */
  private volatile long wakeAt;

  private volatile boolean behind;
  private volatile boolean closed;

  // Confined to the thread.
  private long creditNanos;
  private long creditedAtNanos;

  /** With an {@code hz} of zero, the thread never starts. */
  Sampler(Clock clock, int hz, ThreadFactory threads) {
    this.clock = clock;
    periodNanos = hz == 0 ? 0 : SECONDS.toNanos(1) / hz;
    wakeAt = hz == 0 ? 0 : Expiry.NO_DEADLINE;
    thread = threads.newThread(this::run);
  }

  void add(Occupancy<?> occupancy) {
    occupancies.add(occupancy);
  }

  void remove(Occupancy<?> occupancy) {
    occupancies.remove(occupancy);
  }

  /** Whether the last pass left work undone, so that writers should help. */
  boolean isBehind() {
    return behind;
  }

  void wakeBy(long deadline) {
    if (deadline < wakeAt) {
      if (started.compareAndSet(false, true)) {
        thread.start();
      } else {
        LockSupport.unpark(thread);
      }
    }
  }

  void close() {
    closed = true;
    LockSupport.unpark(thread);
    try {
      thread.join(LONGEST_SLEEP_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void run() {
    creditNanos = BURST_NANOS;
    creditedAtNanos = System.nanoTime();
    while (!closed) {
      try {
        passOrSleep();
      } catch (OutOfMemoryError e) {
        // Reporting it would need memory too, and reclaiming may be what frees some.
        rest(System.nanoTime());
      } catch (RuntimeException | Error e) {
        LOGGER.log(Level.WARNING, "Mayfly's sampler failed, and will try again.", e);
        sleep(MILLISECONDS.toNanos(LONGEST_SLEEP_MILLIS));
      }
    }
  }

  private void passOrSleep() {
    long now = clock.tick();
    // Announced before the bounds are read, so that a writer either is seen or sees this.
    wakeAt = now + LONGEST_SLEEP_MILLIS;
    long next = wakeAt;
    for (Occupancy<?> occupancy : occupancies) {
      next = Math.min(next, occupancy.earliestDeadline());
    }
    if (next > now) {
      behind = false;
      wakeAt = next;
      sleep(MILLISECONDS.toNanos(next - now));
    } else {
      wakeAt = 0;
      long startNanos = System.nanoTime();
      pass(now, startNanos);
      rest(startNanos);
    }
  }

  /** Gives each cache with something due one segment at a time, in turn. */
  private void pass(long now, long startNanos) {
    long earned = (startNanos - creditedAtNanos) / CORE_SHARE;
    creditNanos = Math.min(creditNanos + earned, Math.max(BURST_NANOS, periodNanos / CORE_SHARE));
    creditedAtNanos = startNanos;

    List<Occupancy<?>> due = new ArrayList<>(occupancies);
    due.removeIf(occupancy -> occupancy.earliestDeadline() > now);
    // There may be more caches than one pass reaches, and none may always come last.
    Collections.shuffle(due, ThreadLocalRandom.current());
    Queue<Sweep<?>> turns = new ArrayDeque<>();
    due.forEach(occupancy -> turns.add(occupancy.sweep(now)));
    List<Sweep<?>> blocked = new ArrayList<>();
    boolean leftBlocked = false;
    long nappedNanos = 0;
    while (!turns.isEmpty() && !closed && System.nanoTime() - startNanos < creditNanos) {
      Sweep<?> sweep = turns.remove();
      if (sweep.step()) {
        turns.add(sweep);
      } else if (sweep.wasBlocked()) {
        blocked.add(sweep);
      }
      if (turns.isEmpty() && !blocked.isEmpty()) {
        // Without a wait for the listeners, a pass could reclaim no more than one backlog.
        nappedNanos += nap();
        blocked.stream().filter(waiting -> waiting.hasRoom()).forEach(turns::add);
        leftBlocked |= turns.size() < blocked.size();
        blocked.clear();
      }
    }
    behind = leftBlocked || !turns.isEmpty() || !blocked.isEmpty();
    // A pass overruns by one segment at most. More than that was a pause, and is not a debt.
    creditNanos =
        Math.max(-BURST_NANOS, creditNanos - (System.nanoTime() - startNanos - nappedNanos));
  }

  private long nap() {
    long startNanos = System.nanoTime();
    sleep(BACKLOG_NAP_NANOS);
    return System.nanoTime() - startNanos;
  }

  private void rest(long startNanos) {
    long left;
    while (!closed && (left = periodNanos - (System.nanoTime() - startNanos)) > 0) {
      sleep(left);
    }
  }

  private void sleep(long nanos) {
    // A stray interrupt would make every later park return at once.
    Thread.interrupted();
    LockSupport.parkNanos(this, nanos);
  }
}
