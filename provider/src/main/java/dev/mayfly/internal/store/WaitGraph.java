package dev.mayfly.internal.store;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.cache.CacheException;

/**
 * The wait-for graph, which refuses a wait that could never end.
 *
 * <p>Every thread in a cycle holds something and waits, so only such threads come here: neither an
 * uncontended claim nor a waiter with empty hands records anything. The graph spans the JVM because
 * a cycle may span caches and managers. NestedCallTest covers cycles.
 */
public final class WaitGraph {
  private static final Object LOCK = new Object();

  /** From each resource that a waiter holds to the one that it wants. */
  @GuardedBy("LOCK")
  private static final IdentityHashMap<Object, Object> WANTED_BY_HOLDER = new IdentityHashMap<>();

  /** From each thread that waits inside a listener to the resource that it wants. */
  @GuardedBy("LOCK")
  private static final IdentityHashMap<Thread, Object> WANTED_BY_LISTENER = new IdentityHashMap<>();

  private WaitGraph() {}

  /**
   * Runs {@code wait}, during which the current thread wants {@code resource}.
   *
   * @throws CycleException if its holder is this thread or waits for it
   */
  static <T> T waitingFor(Object resource, String cacheName, Supplier<T> wait) {
    if (Activity.isIdle()) {
      return wait.get();
    }
    return withHeld(
        held -> {
          try {
            addEdges(held, resource, cacheName);
            return wait.get();
          } finally {
            removeEdges(held);
          }
        });
  }

  /** Whether a listener waits, perhaps behind other holders, for what this thread holds. */
  public static boolean holdsUpListener() {
    return withHeld(WaitGraph::holdsUpListener);
  }

  private static boolean holdsUpListener(List<Object> held) {
    synchronized (LOCK) {
      for (Object wanted : WANTED_BY_LISTENER.values()) {
        Object last = wanted;
        // This ends, because addEdges refuses the wait that would close a cycle.
        for (Object next = wanted; next != null; next = WANTED_BY_HOLDER.get(next)) {
          last = next;
        }
        for (Object resource : held) {
          if (resource == last) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /** Pins outside the lock, since finding a key's queue calls the key's own methods. */
  private static <T> T withHeld(Function<List<Object>, T> action) {
    List<Hold> holds = Hold.all();
    List<Object> held = new ArrayList<>(holds.size());
    try {
      holds.forEach(hold -> held.add(hold.pin()));
      return action.apply(held);
    } finally {
      for (int i = 0; i < held.size(); i++) {
        holds.get(i).unpin(held.get(i));
      }
    }
  }

  private static void addEdges(List<Object> held, Object wanted, String cacheName) {
    synchronized (LOCK) {
      for (Object resource : held) {
        WANTED_BY_HOLDER.put(resource, wanted);
      }
      Object next = wanted;
      for (int steps = 1; next != null && steps <= WANTED_BY_HOLDER.size(); steps++) {
        next = WANTED_BY_HOLDER.get(next);
        if (next == wanted) {
          // Forgotten before the lock is left, so that only one thread of the cycle is refused.
          removeEdges(held);
          throw new CycleException(cacheName, steps == 1);
        }
      }
      if (Activity.listeningTo() != null) {
        WANTED_BY_LISTENER.put(Thread.currentThread(), wanted);
      }
    }
  }

  private static void removeEdges(List<Object> held) {
    synchronized (LOCK) {
      for (Object resource : held) {
        WANTED_BY_HOLDER.remove(resource);
      }
      WANTED_BY_LISTENER.remove(Thread.currentThread());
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
