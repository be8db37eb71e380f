package dev.mayfly.internal.heap;

import static dev.mayfly.internal.heap.NodeState.CLAIMED;
import static dev.mayfly.internal.heap.NodeState.WRITING;

import dev.mayfly.MayflyCache;
import dev.mayfly.internal.store.Due;
import dev.mayfly.internal.store.Glob;
import dev.mayfly.internal.store.Observer;
import dev.mayfly.internal.store.RefreshTimes;
import dev.mayfly.internal.store.Reply;
import dev.mayfly.internal.store.Selection;
import dev.mayfly.internal.store.Signals;
import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.store.StoredEntry;
import dev.mayfly.internal.store.WaitGraph;
import dev.mayfly.internal.store.Waits;
import dev.mayfly.internal.time.Expiry;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * The half of {@link HeapStore} that reads. A hit takes no lock: it reads a {@link Node}'s state,
 * its value and its state again, and then the clock if there is a deadline.
 *
 * <p>Whoever finds an entry dead changes its state before saying so. That is what makes a stale
 * clock reading harmless: a thread that judged the entry alive a moment earlier loses its CAS, and
 * cannot revive what another has seen die. LinearizabilityTest holds it to that under a moving
 * clock.
 */
abstract class HeapReader<K, V> implements Store<K, V> {
  /** Most claims end within this many pauses, which is sooner than a thread can park. */
  private static final int SPINS_BEFORE_PARKING = 80;

  /** Tells those who have set a node's {@code AWAITED} that its claim has ended. */
  final Signals releases = new Signals();

  /** Tells those who wait for a node's load how it ended. */
  final Signals outcomes = new Signals();

  final Table<K> table;
  final Occupancy<K> occupancy;
  final Waits waits;

  // The occupancy's, one step closer.
  final Clock clock;
  final Deadlines<K> deadlines;
  final Observer<K> observer;
  final @Nullable RefreshTimes refresh;
  private final @Nullable Usage usage;

  HeapReader(
      Table<K> table,
      Occupancy<K> occupancy,
      Waits waits,
      @Nullable RefreshTimes refresh,
      boolean countsHits) {
    this.refresh = refresh;
    this.table = table;
    this.occupancy = occupancy;
    this.waits = waits;
    clock = occupancy.clock;
    deadlines = occupancy.deadlines;
    observer = occupancy.observer;
    Usage forEviction = occupancy.eviction == null ? null : occupancy.eviction.usage;
    usage = countsHits ? HitCounter.around(forEviction) : forEviction;
  }

  @Override
  public @Nullable Object get(K key, Expiry onAccess, Read read) {
    Object value = getAtOnce(key, onAccess, read);
    return value == BUSY && read != Read.USE_AT_ONCE ? getInTurn(key, onAccess, read) : value;
  }

  private @Nullable Object getAtOnce(K key, Expiry onAccess, Read read) {
    Node<K> node = table.find(key, Table.hash(key));
    if (node == null) {
      return null;
    }
    if (read == Read.PEEK) {
      return peek(node);
    }
    recordUse(node);
    if (refresh != null) {
      return readOrDue(node, onAccess);
    }
    return onAccess.keeps() ? peek(node) : read(node, onAccess);
  }

  /** Reads the clock once at most: for the deadline, or else only when a refresh is near. */
  private @Nullable Object readOrDue(Node<K> node, Expiry onAccess) {
    long state = node.state();
    Object value = node.value();
    long refreshAt = node.refreshAt();
    long now = clock.nowToJudge(NodeState.deadline(state));
    if (state != node.state() || NodeState.deadline(state) <= now || !onAccess.keeps()) {
      value = read(node, onAccess);
    }
    boolean due = refreshAt <= (now != 0 ? now : clock.nowToJudgeSoftly(refreshAt));
    return due && value != null && value != BUSY && !NodeState.is(state, NodeState.LOADING)
        ? new Due(value)
        : value;
  }

  private @Nullable Object getInTurn(K key, Expiry onAccess, Read read) {
    return afterRenewal(key, () -> getAtOnce(key, onAccess, read));
  }

  /**
   * Repeats a read that has found an entry dead but claimed, and answered {@link #BUSY}. The entry
   * was claimed alive, and the holder may be renewing it.
   */
  private @Nullable Object afterRenewal(K key, Supplier<@Nullable Object> read) {
    try {
      return inTurn(key, read, result -> result == BUSY);
    } catch (WaitGraph.CycleException e) {
      return null;
    }
  }

  /** Does {@link #read} without an access, and its first round outside the loop. */
  private @Nullable Object peek(Node<K> node) {
    long state = node.state();
    Object value = node.value();
    return state == node.state() && clock.isBefore(NodeState.deadline(state))
        ? value
        : read(node, Expiry.KEEP);
  }

  @Override
  public Reply<@Nullable Object[]> getAll(List<K> keys, Expiry onAccess) {
    @Nullable Object[] values = new Object[keys.size()];
    if (onAccess.keeps() && refresh == null && tryPeekAll(keys, values)) {
      return Reply.of(values);
    }
    Arrays.setAll(values, i -> getAtOnce(keys.get(i), onAccess, Read.USE));
    if (Arrays.stream(values).noneMatch(value -> value == BUSY)) {
      return Reply.of(values);
    }
    return Reply.deferred(
        () -> {
          Arrays.setAll(
              values, i -> values[i] == BUSY ? get(keys.get(i), onAccess, Read.USE) : values[i]);
          return values;
        });
  }

  /** Reads the clock once, after all the entries: what is alive then was alive when it was read. */
  private boolean tryPeekAll(List<K> keys, @Nullable Object[] values) {
    long earliest = Expiry.NO_DEADLINE;
    for (int i = 0; i < values.length; i++) {
      K key = keys.get(i);
      Node<K> node = table.find(key, Table.hash(key));
      if (node != null) {
        recordUse(node);
        long state = node.state();
        values[i] = node.value();
        earliest = Math.min(earliest, state == node.state() ? NodeState.deadline(state) : 0);
      }
    }
    return clock.isBefore(earliest);
  }

  /** Returns the value, null, or {@link #BUSY} if the entry is dead but claimed. */
  private @Nullable Object read(Node<K> node, Expiry onAccess) {
    while (true) {
      long state = node.state();
      Object value = node.value();
      if (value == null) {
        return null;
      }
      if (state != node.state()) {
        continue;
      }
      boolean slides = NodeState.yieldsTo(state, onAccess);
      long now = clock.nowFor(state, slides ? onAccess : Expiry.KEEP);
      if (NodeState.deadline(state) <= now) {
        if (NodeState.is(state, CLAIMED)) {
          return BUSY;
        } else if (confirmDead(node, state)) {
          return null;
        }
      } else if (!slides || trySlide(node, state, NodeState.after(state, onAccess, now), now)) {
        return value;
      }
    }
  }

  private boolean trySlide(Node<K> node, long state, long next, long now) {
    if (NodeState.is(state, WRITING)) {
      node.settledState();
      return false;
    }
    if (next != state) {
      if (!node.trySetState(state, next)) {
        return false;
      }
      deadlines.moved(node, state, next);
      if (NodeState.deadline(next) <= now && observer.hasRoom()) {
        occupancy.tryExpire(node, next);
      }
    }
    return true;
  }

  /** Deals with a state that a reader found dead. Returns false if the reader must look again. */
  private boolean confirmDead(Node<K> node, long state) {
    if (NodeState.is(state, WRITING)) {
      node.settledState();
      return false;
    }
    // With the listeners' backlog full, it stays in the table with a deadline that no clock undoes.
    return observer.hasRoom()
        ? occupancy.tryExpire(node, state)
        : node.trySetState(state, NodeState.withDeadline(state, 0));
  }

  final void recordUse(Node<K> node) {
    if (usage != null) {
      usage.record(node);
    }
  }

  @Override
  public Reply<Long> deadline(K key, boolean relative) {
    Long answer = describeDeadline(key, relative);
    return answer != null
        ? Reply.of(answer)
        : Reply.deferred(() -> describeAfterRenewal(key, relative));
  }

  private long describeAfterRenewal(K key, boolean relative) {
    Object answer =
        afterRenewal(key, () -> Objects.requireNonNullElse(describeDeadline(key, relative), BUSY));
    return answer == null ? MayflyCache.NO_KEY : (Long) answer;
  }

  /** Returns null if the entry is dead but claimed. */
  private @Nullable Long describeDeadline(K key, boolean relative) {
    Node<K> node = table.find(key, Table.hash(key));
    while (node != null) {
      long state = node.settledState();
      if (node.value() == null) {
        break;
      }
      long deadline = NodeState.deadline(state);
      long now = deadline == Expiry.NO_DEADLINE ? 0 : clock.now();
      // Checked after the clock, so that the entry had this deadline at that time.
      if (state != node.state()) {
        continue;
      }
      if (deadline == Expiry.NO_DEADLINE) {
        return MayflyCache.NO_DEADLINE;
      }
      if (deadline > now) {
        return relative ? deadline - now : deadline;
      }
      if (NodeState.is(state, CLAIMED)) {
        return null;
      }
      if (confirmDead(node, state)) {
        break;
      }
    }
    return MayflyCache.NO_KEY;
  }

  /** Repeats an attempt that has met a claim on the key, until it gives a result. */
  final <T> T inTurn(K key, Supplier<@Nullable T> attempt) {
    return Objects.requireNonNull(inTurn(key, attempt, Objects::isNull));
  }

  /** Likewise, for an attempt that may end with null. */
  final <T> @Nullable T inTurn(
      K key, Supplier<@Nullable T> attempt, Predicate<@Nullable T> isBusy) {
    Supplier<@Nullable Reply<T>> boxed =
        () -> {
          T result = attempt.get();
          return isBusy.test(result) ? null : Reply.of(result);
        };
    for (int round = 0; round < SPINS_BEFORE_PARKING && !waits.isOverdue(key); round++) {
      SpinLock.pause(round);
      Reply<T> result = boxed.get();
      if (result != null) {
        return result.await();
      }
    }
    return waits.inTurn(key, boxed, () -> release(key)).await();
  }

  private Future<?> release(K key) {
    Node<K> node = table.find(key, Table.hash(key));
    return node == null
        ? CompletableFuture.completedFuture(null)
        : releases.listen(node, node::markAwaited);
  }

  @Override
  public Iterator<StoredEntry<K>> entries(Selection selection) {
    Iterator<Node<K>> nodes = nodes(selection).iterator();
    return new Iterator<>() {
      private @Nullable StoredEntry<K> next;

      @Override
      public boolean hasNext() {
        while (next == null && nodes.hasNext()) {
          next = snapshot(nodes.next());
        }
        return next != null;
      }

      @Override
      public StoredEntry<K> next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        StoredEntry<K> entry = Objects.requireNonNull(next);
        next = null;
        return entry;
      }
    };
  }

  /** Returns the selected nodes, which but for a tag include those of loads and claims. */
  final Iterable<Node<K>> nodes(Selection selection) {
    if (selection instanceof Selection.Tag tagged) {
      return occupancy.tags.nodesWith(tagged.tag());
    } else if (selection instanceof Glob glob) {
      Predicate<@Nullable Object> matcher = glob.matcher();
      return () ->
          StreamSupport.stream(table.spliterator(), false)
              .filter(node -> matcher.test(node.key))
              .iterator();
    }
    return table;
  }

  private @Nullable StoredEntry<K> snapshot(Node<K> node) {
    while (true) {
      long state = node.settledState();
      K key = node.key;
      Object value = peek(node);
      if (key != null && value == BUSY) {
        value = afterRenewal(key, () -> peek(node));
      }
      if (key == null || value == null) {
        return null;
      }
      if (state == node.state()) {
        return new StoredEntry<>(key, value, NodeState.deadline(state));
      }
    }
  }
}
