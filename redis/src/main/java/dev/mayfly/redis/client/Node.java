package dev.mayfly.redis.client;

import dev.mayfly.redis.client.Attempt.Failure;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisException;

/**
 * Carries requests to one server, and lets busy threads share their round trips.
 *
 * <p>System calls cost both ends more than a brief request does. So only a few such trips are under
 * way at once, and a thread that finds no free lane queues. When a trip ends, the first in the
 * queue gets its lane and takes the others' requests along. A lone caller never waits or changes
 * threads, as it would with a thread that does all the I/O. SharedTripsTest holds it to all this.
 */
final class Node {
  private static final int LANES = Math.max(2, Runtime.getRuntime().availableProcessors());
  private static final long TRUSTED_IDLE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private enum Turn {
    WAIT,
    LEAD,
    DONE
  }

  private static final class Caller {
    final Thread thread = Thread.currentThread();
    final Attempt attempt;
    final long deadlineNanos;
    volatile Turn turn = Turn.WAIT;

    Caller(Attempt attempt, long deadlineNanos) {
      this.attempt = attempt;
      this.deadlineNanos = deadlineNanos;
    }

    void tell(Turn next) {
      turn = next;
      LockSupport.unpark(thread);
    }
  }

  private final HostAndPort address;
  private final Links links;

  // Guarded by this. Nobody queues while a lane is free.
  private final Queue<Caller> queue = new ArrayDeque<>();
  private int freeLanes = LANES;

  Node(HostAndPort address, Links links) {
    this.address = address;
    this.links = links;
  }

  /** Makes a trip of its own. Afterwards each attempt has its reply or its failure. */
  void send(List<Attempt> attempts, long deadlineNanos) {
    try {
      links.use(address, deadlineNanos, link -> exchange(link, attempts));
    } catch (JedisException e) {
      attempts.forEach(attempt -> attempt.fail(e));
    }
  }

  private static List<Object> exchange(Link link, List<Attempt> attempts) {
    if (link.idleNanos() > TRUSTED_IDLE_NANOS
        && !attempts.stream().allMatch(attempt -> attempt.request.isRepeatable())) {
      // A write to a link that died while idle would have to be reported as perhaps done.
      link.ping();
    }
    int commands = 0;
    for (Attempt attempt : attempts) {
      attempt.sendOn(link);
      commands += attempt.commands();
    }
    List<Object> replies = link.getMany(commands);
    int read = 0;
    for (Attempt attempt : attempts) {
      read += attempt.commands();
      attempt.receive(replies.get(read - 1));
      Failure failure = attempt.failure();
      if (failure != null && failure.fault().isFromReplica()) {
        // A new connection to the same name may lead to the new primary.
        link.setBroken();
      }
    }
    return replies;
  }

  /** Like {@link #send}, but perhaps on another thread's trip. */
  void sendShared(Attempt attempt, long deadlineNanos) {
    if (isVirtual(Thread.currentThread())) {
      // Its interruption closes its socket, which must not fail others' writes.
      send(List.of(attempt), deadlineNanos);
      return;
    }
    Caller caller = new Caller(attempt, deadlineNanos);
    if (takeLaneOrQueue(caller) || await(caller) == Turn.LEAD) {
      lead(caller);
    }
  }

  /** Java 17 has no method for this, and no virtual threads. */
  private static boolean isVirtual(Thread thread) {
    return thread.getClass().getName().equals("java.lang.VirtualThread");
  }

  private synchronized boolean takeLaneOrQueue(Caller caller) {
    if (freeLanes == 0) {
      queue.add(caller);
      return false;
    }
    freeLanes--;
    return true;
  }

  /** Like a read from a socket, it ignores interruption. */
  private Turn await(Caller caller) {
    boolean interrupted = false;
    while (caller.turn == Turn.WAIT) {
      long nanos = caller.deadlineNanos - System.nanoTime();
      if (nanos > 0) {
        LockSupport.parkNanos(this, nanos);
      } else if (leaveQueue(caller)) {
        caller.attempt.fail(new JedisConnectionException("earlier requests have no reply yet"));
        caller.turn = Turn.DONE;
      } else {
        // The trip that has its request ends by the earliest of its callers' deadlines.
        LockSupport.park(this);
      }
      interrupted |= Thread.interrupted();
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return caller.turn;
  }

  private synchronized boolean leaveQueue(Caller caller) {
    return queue.remove(caller);
  }

  private void lead(Caller leader) {
    List<Caller> others = List.of();
    try {
      others = takeQueue();
      List<Attempt> attempts = new ArrayList<>(others.size() + 1);
      attempts.add(leader.attempt);
      long deadlineNanos = leader.deadlineNanos;
      for (Caller other : others) {
        attempts.add(other.attempt);
        deadlineNanos += Math.min(0, other.deadlineNanos - deadlineNanos);
      }
      send(attempts, deadlineNanos);
    } catch (RuntimeException | Error e) {
      var failure = new JedisConnectionException("the sending thread failed", e);
      others.forEach(other -> other.attempt.fail(failure));
      throw e;
    } finally {
      // Before the lane, so that those who come straight back can join the next trip.
      others.forEach(other -> other.tell(Turn.DONE));
      passLane();
    }
  }

  private synchronized List<Caller> takeQueue() {
    List<Caller> taken = queue.isEmpty() ? List.of() : new ArrayList<>(queue);
    queue.clear();
    return taken;
  }

  private void passLane() {
    Caller next;
    synchronized (this) {
      next = queue.poll();
      freeLanes += next == null ? 1 : 0;
    }
    if (next != null) {
      next.tell(Turn.LEAD);
    }
  }
}
