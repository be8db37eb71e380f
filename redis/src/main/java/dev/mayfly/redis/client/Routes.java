package dev.mayfly.redis.client;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.util.JedisClusterCRC16;

/**
 * Which server holds which keys.
 *
 * @param owners the primary of each slot, or of all keys if there is just one element
 * @param members every known node of a cluster, replicas included
 */
record Routes(List<HostAndPort> owners, Set<HostAndPort> primaries, Set<HostAndPort> members) {
  static Routes toOnly(HostAndPort primary) {
    return new Routes(List.of(primary), Set.of(primary), Set.of());
  }

  /** Reads the reply that {@code asked} gave to {@code CLUSTER SLOTS}. */
  static Routes ofSlots(Object reply, HostAndPort asked) {
    // A slot without an owner goes to the node that was asked, which will say what is wrong.
    List<HostAndPort> owners =
        new ArrayList<>(Collections.nCopies(Protocol.CLUSTER_HASHSLOTS, asked));
    Set<HostAndPort> primaries = new LinkedHashSet<>();
    Set<HostAndPort> members = new LinkedHashSet<>();
    for (Object item : Replies.list(reply)) {
      List<?> range = Replies.list(item);
      List<HostAndPort> nodes = range.stream().skip(2).map(node -> parse(node, asked)).toList();
      int first = (int) Replies.number(range.get(0));
      int last = (int) Replies.number(range.get(1));
      Collections.fill(owners.subList(first, last + 1), nodes.get(0));
      primaries.add(nodes.get(0));
      members.addAll(nodes);
    }
    if (primaries.isEmpty()) {
      throw new JedisConnectionException("the cluster has assigned no slots");
    }
    return new Routes(owners, primaries, members);
  }

  /** Reads a host and a port. A server that does not know its own host leaves it empty. */
  static HostAndPort parse(Object reply, HostAndPort asked) {
    List<?> node = Replies.list(reply);
    String host = node.get(0) == null ? "" : Replies.text(node.get(0));
    int port = (int) Replies.number(node.get(1));
    return new HostAndPort(host.isEmpty() ? asked.getHost() : host, port);
  }

  /** Returns {@code node} if it is a primary, and otherwise one that is. */
  HostAndPort orAnother(HostAndPort node) {
    return primaries.contains(node) ? node : primaries.iterator().next();
  }

  HostAndPort ownerOf(byte[] key) {
    return owners.get(owners.size() == 1 ? 0 : JedisClusterCRC16.getSlot(key));
  }
}
