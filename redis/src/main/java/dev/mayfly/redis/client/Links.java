package dev.mayfly.redis.client;

import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.exceptions.JedisConnectionException;

/** Opens, lends and closes a manager's connections, and cuts those that are overdue. */
final class Links {
  private static final int MAX_PER_NODE = 64;
  private static final long MAX_IDLE_NANOS = TimeUnit.MINUTES.toNanos(1);
  private static final long LONGEST_PATROL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private record Pool(Semaphore permits, Deque<Link> idle) {}

  private final Address address;
  private final long patrolNanos;
  private final Map<HostAndPort, Pool> pools = new ConcurrentHashMap<>();
  private final Set<Link> open = ConcurrentHashMap.newKeySet();
  private final Routine patrol;
  private volatile boolean closed;

  Links(Address address, long timeoutNanos, ClassLoader loader) {
    this.address = address;
    patrolNanos = Math.min(timeoutNanos / 10, LONGEST_PATROL_NANOS);
    patrol = new Routine("timeouts", loader, this::patrol);
  }

  /** Lends {@code user} a link. If none can be had in time, it is not called. */
  <T> T use(HostAndPort node, long deadlineNanos, Function<Link, T> user) {
    Pool pool =
        pools.computeIfAbsent(
            node, unused -> new Pool(new Semaphore(MAX_PER_NODE), new ConcurrentLinkedDeque<>()));
    acquire(pool.permits, deadlineNanos);
    Link link = null;
    boolean reusable = false;
    try {
      link = pool.idle.pollFirst();
      if (link == null) {
        link = open(node, deadlineNanos);
      } else {
        link.useUntil(deadlineNanos);
      }
      T result = user.apply(link);
      reusable = link.rest();
      return result;
    } catch (JedisConnectionException e) {
      discardIdle(pool, 0);
      throw e;
    } finally {
      if (link != null && reusable) {
        pool.idle.addFirst(link);
      } else if (link != null) {
        discard(link);
      }
      pool.permits.release();
    }
  }

  private static void acquire(Semaphore permits, long deadlineNanos) {
    try {
      // The first try lets an interrupted thread release what it holds.
      if (permits.tryAcquire()
          || permits.tryAcquire(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS)) {
        return;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw new JedisConnectionException("all " + MAX_PER_NODE + " connections are in use");
  }

  /** Opens a link outside the pools, which the caller must {@link #discard}. */
  Link open(HostAndPort node, long deadlineNanos) {
    patrol.start();
    long millis = TimeUnit.NANOSECONDS.toMillis(deadlineNanos - System.nanoTime());
    int connectMillis = (int) Math.max(1, Math.min(millis, Integer.MAX_VALUE));
    Link link = new Link(node, address.configFor(node, connectMillis));
    link.useUntil(deadlineNanos);
    open.add(link);
    try {
      if (closed) {
        throw new JedisConnectionException("the cache manager is closed");
      }
      link.open();
      return link;
    } catch (RuntimeException e) {
      discard(link);
      throw e;
    }
  }

  void discard(Link link) {
    open.remove(link);
    link.cut();
  }

  private void discardIdle(Pool pool, long idleNanos) {
    for (Link link : List.copyOf(pool.idle)) {
      if (link.idleNanos() >= idleNanos && pool.idle.remove(link)) {
        discard(link);
      }
    }
  }

  private long patrol() {
    long now = System.nanoTime();
    open.stream().filter(link -> link.isOverdue(now)).forEach(Link::cut);
    pools.values().forEach(pool -> discardIdle(pool, MAX_IDLE_NANOS));
    return patrolNanos;
  }

  boolean isClosed() {
    return closed;
  }

  void close() {
    closed = true;
    open.forEach(this::discard);
    patrol.close();
  }
}
