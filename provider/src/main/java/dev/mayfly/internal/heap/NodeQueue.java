package dev.mayfly.internal.heap;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A FIFO queue of nodes at four bytes each, in chunks so that it never copies itself whole. */
final class NodeQueue<K> {
  private static final int CHUNK = 256;
  private static final Object[] NO_CHUNK = {};

  // The slot after a chunk's nodes links to the next chunk.
  private @Nullable Object[] headChunk = NO_CHUNK;
  private @Nullable Object[] tailChunk = NO_CHUNK;
  private int head = CHUNK;
  private int tail = CHUNK;
  private long size;

  /** Counts nodes that are gone too. */
  long size() {
    return size;
  }

  void add(Node<K> node) {
    if (tail == CHUNK) {
      Object[] chunk = new Object[CHUNK + 1];
      if (size == 0) {
        headChunk = chunk;
        head = 0;
      } else {
        tailChunk[CHUNK] = chunk;
      }
      tailChunk = chunk;
      tail = 0;
    }
    tailChunk[tail++] = node;
    size++;
  }

  /**
   * Drops the gone nodes at the head, and returns the next. So as not to hold the policy's lock for
   * long after a mass expiry, it gives up after a few chunks of them.
   */
  @Nullable Node<K> peek() {
    for (int drops = 0; size > 0 && drops < 4 * CHUNK; drops++) {
      if (!first().isGone()) {
        return first();
      }
      removeHead();
    }
    return null;
  }

  /** Moves the oldest node to the end of a queue, or drops it if it is gone. */
  void moveHeadTo(NodeQueue<K> target) {
    if (!first().isGone()) {
      target.add(first());
    }
    removeHead();
  }

  void removeHead() {
    size--;
    headChunk[head++] = null;
    if (head == CHUNK && headChunk[CHUNK] instanceof Object[] next) {
      // Cut, or an old dead chunk would keep its young successors alive.
      headChunk[CHUNK] = null;
      headChunk = next;
      head = 0;
    }
  }

  @SuppressWarnings("unchecked") // Chunks hold only what add put there.
  private Node<K> first() {
    return (Node<K>) Objects.requireNonNull(headChunk[head]);
  }
}
