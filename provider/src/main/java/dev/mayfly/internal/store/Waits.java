package dev.mayfly.internal.store;

import java.time.Duration;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import javax.cache.CacheException;

/**
 * Parks threads that want a claimed key, and refuses a wait that could never end.
 *
 * <p>Every thread in a cycle is waiting, so only waiters say what they hold. An uncontended claim
 * therefore records no owner and never comes here. The maps span the JVM because a cycle may span
 * caches and managers; they are empty while nobody waits, and {@code LOCK} guards them.
 * NestedCallTest covers cycles, and WaiterTest interrupts and timeouts.
 */
public final class Waits {
  private static final Object LOCK = new Object();
  private static final IdentityHashMap<Object, List<Thread>> WAITERS = new IdentityHashMap<>();

  /** From each resource that a waiter holds to the one that it wants. */
  private static final IdentityHashMap<Object, Object> WANTED_BY_HOLDER = new IdentityHashMap<>();

  /** From each thread that waits inside a listener to the resource that it wants. */
  private static final IdentityHashMap<Thread, Object> WANTED_BY_LISTENER = new IdentityHashMap<>();

  private final String cacheName;
  private final long timeoutNanos;

  public Waits(String cacheName, Duration timeout) {
    this.cacheName = cacheName;
    this.timeoutNanos = TimeUnit.NANOSECONDS.convert(timeout);
  }

  /** Returns how long one operation may wait in all. */
  public long patienceNanos() {
    return timeoutNanos;
  }

  /**
   * Waits for one {@link #wake} of {@code resource}. It may return early, so callers loop.
   *
   * @param stillHeld asked once the thread is registered; if it says true, a wake must follow
   * @return what is left of {@code patienceNanos}
   * @throws CycleException if the holder is this thread or waits for it
   * @throws CacheException if patience has run out or the thread is interrupted
   */
  public long await(Object resource, BooleanSupplier stillHeld, long patienceNanos) {
    List<Claim<?>> held = Claim.held();
    long start = System.nanoTime();
    try {
      register(resource, held);
      if (stillHeld.getAsBoolean()) {
        requirePatience(patienceNanos, "a key that another thread holds");
        LockSupport.parkNanos(resource, patienceNanos);
      }
    } finally {
      unregister(resource, held);
    }
    return patienceNanos - (System.nanoTime() - start);
  }

  /** Throws if a thread that is about to wait for {@code what} should give up instead. */
  public void requirePatience(long patienceNanos, String what) {
    if (Thread.currentThread().isInterrupted()) {
      throw new CacheException(
          "Cache '%s' was interrupted while waiting for %s.".formatted(cacheName, what),
          new InterruptedException());
    }
    if (patienceNanos <= 0) {
      throw new CacheException(
          "Cache '%s' gave up after %d ms of waiting for %s. Look for a stuck loader, writer, processor or listener, or raise claim-timeout."
              .formatted(cacheName, timeoutNanos / 1_000_000, what));
    }
  }

  /** Wakes every thread that waits for {@code resource}. */
  public static void wake(Object resource) {
    List<Thread> threads;
    synchronized (LOCK) {
      threads = WAITERS.remove(resource);
    }
    if (threads != null) {
      threads.forEach(LockSupport::unpark);
    }
  }

  /** Whether a listener waits, perhaps behind other holders, for a key that this thread holds. */
  public static boolean holdsUpListener() {
    List<Claim<?>> held = Claim.held();
    synchronized (LOCK) {
      for (Object wanted : WANTED_BY_LISTENER.values()) {
        Object last = wanted;
        // This ends, because register refuses the wait that would close a cycle.
        for (Object next = wanted; next != null; next = WANTED_BY_HOLDER.get(next)) {
          last = next;
        }
        for (Claim<?> claim : held) {
          if (claim.resource() == last) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private void register(Object resource, List<Claim<?>> held) {
    synchronized (LOCK) {
      for (Claim<?> claim : held) {
        WANTED_BY_HOLDER.put(claim.resource(), resource);
      }
      Object next = resource;
      for (int steps = 1; next != null && steps <= WANTED_BY_HOLDER.size(); steps++) {
        next = WANTED_BY_HOLDER.get(next);
        if (next == resource) {
          // Forgotten before the lock is left, so that only one thread of the cycle is refused.
          unregister(resource, held);
          throw new CycleException(cacheName, steps == 1);
        }
      }
      if (Activity.listeningTo() != null) {
        WANTED_BY_LISTENER.put(Thread.currentThread(), resource);
      }
      WAITERS.computeIfAbsent(resource, unused -> new ArrayList<>()).add(Thread.currentThread());
    }
  }

  private static void unregister(Object resource, List<Claim<?>> held) {
    synchronized (LOCK) {
      for (Claim<?> claim : held) {
        WANTED_BY_HOLDER.remove(claim.resource());
      }
      WANTED_BY_LISTENER.remove(Thread.currentThread());
      List<Thread> threads = WAITERS.get(resource);
      if (threads != null && threads.remove(Thread.currentThread()) && threads.isEmpty()) {
        WAITERS.remove(resource);
      }
    }
  }

  /** Refuses a wait that could never end. */
  public static final class CycleException extends CacheException {
    private static final long serialVersionUID = 1L;

    private CycleException(String cacheName, boolean ownKey) {
      super(
          (ownKey
                  ? "A loader, writer or processor of cache '%s' asked for the key it is working on, which would never finish. Use the entry it was given, or read the key from its source."
                  : "A call on cache '%s' asked for a key whose holder waits for a key that this thread holds: a cycle that would never finish. Make loaders, writers and processors take keys in one order.")
              .formatted(cacheName));
    }
  }
}
