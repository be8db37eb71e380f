package dev.mayfly.internal.heap;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which nodes carry which tags. A node is here exactly while it has a tagged value, so the index
 * shrinks with the cache, and one that has no tags holds no map.
 *
 * <p>A load may learn its tags only from its result. So invalidations also form a list, of which
 * the index keeps only the last and each ticket the one before its load. A result is refused if a
 * later one names any of its tags, and the collector frees what no ticket needs. TagsTest covers
 * both.
 */
final class TagIndex<K> {
  /** One link of that list. */
  static final class Invalidation {
    private final String tag;
    private volatile @Nullable Invalidation next;

    private Invalidation(String tag) {
      this.tag = tag;
    }

    /** Whether one of the tags has been invalidated since this. */
    boolean isFollowedByAnyOf(List<String> tags) {
      for (Invalidation later = tags.isEmpty() ? null : next; later != null; later = later.next) {
        if (tags.contains(later.tag)) {
          return true;
        }
      }
      return false;
    }
  }

  /**
   * A hash table never shrinks, so the maps are rebuilt once they have this share of their peak.
   */
  private static final int SHRINK_FACTOR = 8;

  private volatile Invalidation latest = new Invalidation("");

  @GuardedBy("this")
  private Map<Node<K>, List<String>> tagsByNode = Map.of();

  @GuardedBy("this")
  private Map<String, Set<Node<K>>> nodesByTag = Map.of();

  @GuardedBy("this")
  private int peak;

  Invalidation latest() {
    return latest;
  }

  /**
   * Changes a node's value and tags together, during a write.
   *
   * @param tags null to keep those that it has
   * @param since for a load's result, the latest invalidation when the load began
   * @return false, with nothing changed, if one of the tags has been invalidated since
   */
  boolean swap(
      Node<K> node,
      @Nullable Object value,
      @Nullable List<String> tags,
      @Nullable Invalidation since) {
    if (tags == null || (tags.isEmpty() && !node.tagged)) {
      node.setValue(value);
      return true;
    }
    synchronized (this) {
      if (since != null && since.isFollowedByAnyOf(tags)) {
        return false;
      }
      remove(node);
      if (!tags.isEmpty()) {
        add(node, tags);
      }
      node.setValue(value);
      return true;
    }
  }

  @GuardedBy("this")
  @SuppressWarnings("IdentityHashMapUsage")
  private void add(Node<K> node, List<String> tags) {
    if (peak == 0) {
      // Nodes are equal only to themselves, and this map has no entry objects.
      tagsByNode = new IdentityHashMap<>();
      nodesByTag = new HashMap<>();
    }
    peak = Math.max(peak, tagsByNode.size() + 1);
    node.tagged = true;
    tagsByNode.put(node, tags);
    for (String tag : tags) {
      nodesByTag
          .computeIfAbsent(tag, unused -> Collections.newSetFromMap(new IdentityHashMap<>(1)))
          .add(node);
    }
  }

  @GuardedBy("this")
  private void remove(Node<K> node) {
    List<String> tags = node.tagged ? tagsByNode.remove(node) : null;
    node.tagged = false;
    if (tags == null) {
      return;
    }
    for (String tag : tags) {
      nodesByTag.computeIfPresent(
          tag, (same, nodes) -> nodes.remove(node) && nodes.isEmpty() ? null : nodes);
    }
    if (peak > SHRINK_FACTOR && tagsByNode.size() < peak / SHRINK_FACTOR) {
      Map<Node<K>, List<String>> remaining = tagsByNode;
      tagsByNode = Map.of();
      nodesByTag = Map.of();
      peak = 0;
      for (var entry : remaining.entrySet()) {
        add(entry.getKey(), entry.getValue());
      }
    }
  }

  /** Overtakes the loads that will turn out to have this tag. */
  synchronized void invalidate(String tag) {
    Invalidation added = new Invalidation(tag);
    latest.next = added;
    latest = added;
  }

  synchronized List<Node<K>> nodesWith(String tag) {
    return List.copyOf(nodesByTag.getOrDefault(tag, Set.of()));
  }

  synchronized List<String> tagsOf(Node<K> node) {
    return tagsByNode.getOrDefault(node, List.of());
  }
}
