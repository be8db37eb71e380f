package dev.mayfly.internal.heap;

import dev.mayfly.internal.time.Expiry;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One link of a chain that stands for many keys with the same hash code. Its map keeps {@code
 * Comparable} keys in a tree, so lookups stay logarithmic.
 *
 * <p>Taking a key out of the map would call {@code equals}, which the sampler must not. A member
 * that is gone therefore stays until a writer purges it or the whole bin is unlinked.
 * CollidingKeysTest covers the cost, and LinearizabilityTest the races.
 */
final class CollisionBin<K> extends Node<K> {
  /** How many nodes with one hash a chain takes before the rest form a bin. */
  static final int THRESHOLD = 8;

  private final ConcurrentHashMap<K, Node<K>> members = new ConcurrentHashMap<>();

  /** Members that are not gone, and threads about to add one. Guarded by the segment's lock. */
  int population;

  CollisionBin(int hash) {
    super(hash, null, NodeState.FRESH);
  }

  @Nullable Node<K> find(K key) {
    Node<K> member = members.get(key);
    return member == null || member.isGone() ? null : member;
  }

  /** Adds the node unless its key is here already, and returns the key's member. */
  Node<K> add(Node<K> node) {
    if (members.size() > 2 * population + THRESHOLD) {
      members.values().removeIf(Node::isGone);
    }
    K key = Objects.requireNonNull(node.key);
    return members.merge(key, node, (old, fresh) -> old.isGone() ? fresh : old);
  }

  @Override
  void forEachEntry(Consumer<Node<K>> action) {
    members.values().forEach(action);
  }

  @Override
  long earliestDeadline() {
    return members.values().stream()
        .mapToLong(Node::earliestDeadline)
        .min()
        .orElse(Expiry.NO_DEADLINE);
  }
}
