package dev.mayfly.internal.heap;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A FIFO queue of nodes at four bytes each, in chunks so that it never copies itself whole.
 *
 * <p>A node that leaves the cache cannot be found in it, so it stays, stale and empty, until it
 * reaches the head. Once most are stale, each removal turns the queue a little to shed them.
 */
final class NodeQueue<K> {
  private static final int CHUNK = 256;
  private static final Object[] NO_CHUNK = {};

  private final byte id;

  // The slot after a chunk's nodes links to the next chunk.
  private @Nullable Object[] headChunk = NO_CHUNK;
  private @Nullable Object[] tailChunk = NO_CHUNK;
  private int head = CHUNK;
  private int tail = CHUNK;
  private long live;
  private long stale;

  /** Makes a queue whose live nodes have {@code id} in {@link Node#queue}. */
  NodeQueue(byte id) {
    this.id = id;
  }

  long size() {
    return live;
  }

  void add(Node<K> node) {
    makeRoom();
    tailChunk[tail++] = node;
    node.queue = id;
    live++;
  }

  private void makeRoom() {
    if (tail == CHUNK) {
      Object[] chunk = new Object[CHUNK + 1];
      if (live + stale == 0) {
        headChunk = chunk;
        head = 0;
      } else {
        tailChunk[CHUNK] = chunk;
      }
      tailChunk = chunk;
      tail = 0;
    }
  }

  /** Moves the oldest live node to the end of a queue, and returns it. */
  Node<K> moveHeadTo(NodeQueue<K> target) {
    // Room first, so that running out of memory loses no node.
    target.makeRoom();
    Node<K> node = remove();
    target.add(node);
    return node;
  }

  /** Returns the oldest live node, which must exist. */
  Node<K> peek() {
    while (first().queue != id) {
      dropStale();
    }
    return first();
  }

  /** Removes the oldest live node, which must exist. */
  Node<K> remove() {
    Node<K> node = peek();
    advance();
    node.queue = EvictionPolicy.OUTSIDE;
    live--;
    return node;
  }

  /** Stops counting a node, wherever it stands. */
  void abandon(Node<K> node) {
    node.queue = (byte) -id;
    live--;
    stale++;
  }

  /** Turns the queue while most of it is stale, this many times at most unless all of it is. */
  void tidy(long turns) {
    for (long i = 0; stale > live && (i < turns || live == 0); i++) {
      if (first().queue == id) {
        moveHeadTo(this);
      } else {
        dropStale();
      }
    }
  }

  /** Counts an abandoned node again, in its old place. */
  void restore(Node<K> node) {
    node.queue = id;
    live++;
    stale--;
  }

  private void dropStale() {
    first().queue = EvictionPolicy.OUTSIDE;
    advance();
    stale--;
  }

  @SuppressWarnings("unchecked") // Chunks hold only what add put there.
  private Node<K> first() {
    return (Node<K>) Objects.requireNonNull(headChunk[head]);
  }

  private void advance() {
    headChunk[head++] = null;
    if (head == CHUNK && headChunk[CHUNK] instanceof Object[] next) {
      // Cut, or an old dead chunk would keep its young successors alive.
      headChunk[CHUNK] = null;
      headChunk = next;
      head = 0;
    }
  }
}
