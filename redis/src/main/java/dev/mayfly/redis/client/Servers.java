package dev.mayfly.redis.client;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import redis.clients.jedis.HostAndPort;

/** One manager's way to its servers. It connects on first use, and again after any fault. */
public final class Servers {
  final Address address;
  final long timeoutNanos;
  final Links links;
  final Topology topology;
  private final Map<HostAndPort, Node> nodes = new ConcurrentHashMap<>();
  private final Invalidations invalidations;

  public Servers(String uri, Duration timeout, ClassLoader loader) {
    address = new Address(uri);
    timeoutNanos = timeout.toNanos();
    links = new Links(address, timeoutNanos, loader);
    topology = new Topology(address, links, timeoutNanos, loader);
    invalidations = new Invalidations(topology, links, timeoutNanos, loader);
  }

  Node node(HostAndPort where) {
    return nodes.computeIfAbsent(where, unused -> new Node(where, links));
  }

  public Client clientFor(String cacheName) {
    return new Client(this, cacheName, timeoutNanos);
  }

  public Invalidations invalidations() {
    return invalidations;
  }

  /** Ends every connection and thread. Calls in flight fail at once. */
  public void close() {
    links.close();
    invalidations.close();
    topology.close();
  }
}
