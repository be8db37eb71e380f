package dev.mayfly.redis.client;

import io.lettuce.core.cluster.SlotHash;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which server holds which keys.
 *
 * @param owners the primary of each slot, or of all keys if there is just one element
 * @param members every known node of a cluster, replicas included
 */
record Routes(List<Endpoint> owners, Set<Endpoint> primaries, Set<Endpoint> members) {
  static Routes toOnly(Endpoint primary) {
    return new Routes(List.of(primary), Set.of(primary), Set.of());
  }

  /** Reads the reply that {@code asked} gave to {@code CLUSTER SLOTS}. */
  static Routes ofSlots(@Nullable Object reply, Endpoint asked) {
    // A slot without an owner goes to the node that was asked, which will say what is wrong.
    List<Endpoint> owners = new ArrayList<>(Collections.nCopies(SlotHash.SLOT_COUNT, asked));
    Set<Endpoint> primaries = new LinkedHashSet<>();
    Set<Endpoint> members = new LinkedHashSet<>();
    for (Object item : Replies.list(reply)) {
      List<?> range = Replies.list(item);
      List<Endpoint> nodes = range.stream().skip(2).map(node -> parse(node, asked)).toList();
      int first = (int) Replies.number(range.get(0));
      int last = (int) Replies.number(range.get(1));
      Collections.fill(owners.subList(first, last + 1), nodes.get(0));
      primaries.add(nodes.get(0));
      members.addAll(nodes);
    }
    if (primaries.isEmpty()) {
      throw Fault.error("CLUSTERDOWN The cluster has assigned no slots");
    }
    return new Routes(owners, primaries, members);
  }

  /** Reads a host and a port. */
  static Endpoint parse(Object reply, Endpoint asked) {
    List<?> node = Replies.list(reply);
    String host = node.get(0) == null ? "" : Replies.text(node.get(0));
    int port = (int) Replies.number(node.get(1));
    return Endpoint.announced(host, port, asked);
  }

  /** Returns {@code node} if it is a primary, and otherwise one that is. */
  Endpoint orAnother(@Nullable Endpoint node) {
    return node != null && primaries.contains(node) ? node : primaries.iterator().next();
  }

  Endpoint ownerOf(byte[] key) {
    return owners.get(owners.size() == 1 ? 0 : SlotHash.getSlot(key));
  }
}
