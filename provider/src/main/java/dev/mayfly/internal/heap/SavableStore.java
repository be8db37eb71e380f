package dev.mayfly.internal.heap;

import static dev.mayfly.internal.heap.NodeState.CLAIMED;
import static dev.mayfly.internal.heap.NodeState.EXPLICIT;
import static dev.mayfly.internal.heap.NodeState.WRITING;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.internal.store.Claim;
import dev.mayfly.internal.store.Codec;
import dev.mayfly.internal.store.Condition;
import dev.mayfly.internal.store.ExpireCondition;
import dev.mayfly.internal.store.Observer;
import dev.mayfly.internal.store.Reply;
import dev.mayfly.internal.store.Selection;
import dev.mayfly.internal.store.Waits;
import dev.mayfly.internal.time.Expiry;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A heap store whose entries can be saved when it closes, and restored before it is used.
 *
 * <p>A call that began before {@code close()} may reach the store after its entry has been saved.
 * If it then returned normally, the next start would undo it. So saving first seals the store, and
 * every change looks at the seal once it has acted: either the saver sees the change, or the caller
 * is told that the cache is closed. A claim looks before its holder acts, and the saver waits for
 * it. SnapshotRaceTest holds it to this.
 *
 * <p>It is a subclass so that other caches pay nothing for the seal.
 */
public final class SavableStore<K, V> extends HeapStore<K, V> {
  private final String name;
  private volatile boolean sealed;

  SavableStore(
      String name,
      MayflyConfiguration<K, V> configuration,
      Table<K> table,
      Codec<K, V> codec,
      Observer<K> observer,
      Clock clock,
      Sampler sampler,
      Waits waits) {
    super(name, configuration, table, codec, observer, clock, sampler, waits);
    this.name = name;
  }

  // Restoring, by the one thread that opens the cache

  /** Returns the time by which {@link #restore}'s caller tells the dead. */
  public long now() {
    return clock.now();
  }

  /** Adds an entry without an event, unless its key is present or it would evict another. */
  public boolean restore(SavedEntry<K, Object> entry, int weight, long now) {
    if (!occupancy.hasRoomFor(weight)) {
      return false;
    }
    K key = entry.key();
    long state = NodeState.withDeadline(entry.explicit() ? EXPLICIT : 0, entry.deadline());
    Node<K> node = newNode(key, Table.hash(key), state | WRITING);
    if (table.linkIfAbsent(key, node) != null) {
      return false;
    }
    long reserved = occupancy.reserve(weight);
    try {
      occupancy.tags.swap(node, entry.value(), entry.tags(), null);
      occupancy.count(1);
      if (node instanceof Node.Weighted<K> weighted) {
        weighted.weight = weight;
      }
      if (refresh != null) {
        // The earlier, since the cache may not have refreshed when it was saved.
        node.setRefreshAt(Math.min(entry.refreshAt(), refresh.dueAt(now, entry.deadline())));
      }
      // Halved, so that what was popular several starts ago fades.
      node.hits = (byte) ((entry.hits() + 1) / 2);
    } finally {
      node.endWrite(state);
    }
    deadlines.added(entry.deadline());
    occupancy.settle(node, weight - reserved, now);
    wrote(key, entry.value());
    return true;
  }

  /** Tells eviction which of the restored entries were in use, since they are now its oldest. */
  public void finishRestoring() {
    if (occupancy.eviction != null) {
      for (Node<K> node : table) {
        Usage.setLives(node, Math.min(node.hits, Usage.MAX_LIVES));
      }
    }
  }

  // Saving

  /**
   * Seals the store, and passes on its live entries, the most used first. An entry that is still
   * claimed at {@code endOfGraceNanos} is left out, since its source may have changed.
   */
  public void save(long endOfGraceNanos, Consumer<SavedEntry<K, Object>> sink) {
    sealed = true;
    // A counting sort, which takes one reference for each entry.
    List<ArrayList<Node<K>>> byHits =
        Stream.generate(ArrayList<Node<K>>::new).limit(HitCounter.MAX_HITS + 1).toList();
    for (Node<K> node : table) {
      byHits.get(node.hits).add(node);
    }
    // A callback that closes its own cache would wait for itself.
    long patience = Claim.heldOn(this).isEmpty() ? endOfGraceNanos : System.nanoTime();
    long now = clock.now();
    for (int hits = HitCounter.MAX_HITS; hits >= 0; hits--) {
      for (Node<K> node : byHits.get(hits)) {
        SavedEntry<K, Object> entry = entryOf(node, patience);
        if (entry != null && entry.deadline() > now) {
          sink.accept(entry);
        }
      }
    }
  }

  private @Nullable SavedEntry<K, Object> entryOf(Node<K> node, long endOfGraceNanos) {
    while (true) {
      long state = node.settledState();
      if (NodeState.is(state, CLAIMED)) {
        if (System.nanoTime() - endOfGraceNanos >= 0 || Thread.currentThread().isInterrupted()) {
          return null;
        }
        LockSupport.parkNanos(this, MILLISECONDS.toNanos(1));
        continue;
      }
      K key = node.key;
      Object value = node.value();
      if (key == null || value == null) {
        return null;
      }
      var entry =
          new SavedEntry<>(
              key,
              value,
              NodeState.deadline(state),
              NodeState.is(state, EXPLICIT),
              node.refreshAt(),
              node.tagged ? occupancy.tags.tagsOf(node) : List.of(),
              node.hits);
      VarHandle.acquireFence();
      if (state == node.state()) {
        return entry;
      }
    }
  }

  // The changes, which look at the seal

  @Override
  public Reply<@Nullable Object> write(
      K key,
      @Nullable Object value,
      Condition condition,
      Expiry onCreate,
      Expiry onUpdate,
      List<String> tags) {
    return unlessSealed(super.write(key, value, condition, onCreate, onUpdate, tags));
  }

  @Override
  public Reply<@Nullable Object[]> writeAll(
      List<K> keys,
      @Nullable Object[] values,
      Expiry onCreate,
      Expiry onUpdate,
      List<String> tags) {
    return unlessSealed(super.writeAll(keys, values, onCreate, onUpdate, tags));
  }

  @Override
  public Reply<@Nullable Object> expire(K key, Expiry expiry, ExpireCondition condition) {
    return unlessSealed(super.expire(key, expiry, condition));
  }

  @Override
  public long drop(Selection selection, Drop how) {
    return unlessSealed(super.drop(selection, how));
  }

  @Override
  public @Nullable Claim<K> claim(K key, boolean wait) {
    Claim<K> claim = super.claim(key, wait);
    if (claim != null && sealed) {
      claim.close();
      throw closed();
    }
    return claim;
  }

  private <T> T unlessSealed(T result) {
    if (sealed) {
      throw closed();
    }
    return result;
  }

  private IllegalStateException closed() {
    return new IllegalStateException(
        "Cache '%s' closed during this call, so its snapshot may lack the change. Stop using a cache before you close it."
            .formatted(name));
  }
}
