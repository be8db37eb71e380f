package dev.mayfly.internal.cache;

import dev.mayfly.internal.store.Activity;
import dev.mayfly.internal.store.Claim;
import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.store.StoreFailure;
import dev.mayfly.internal.store.Throwables;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import javax.cache.event.CacheEntryListenerException;
import org.jspecify.annotations.Nullable;

/**
 * Claims keys for a cache's operations, once its listeners have room for their events.
 * NestedCallTest and BacklogTest cover its waits.
 */
final class Claims<K> {
  /** A few kilobytes of stack, which is more than claiming and releasing a key take. */
  private static final int STACK_RESERVE_FRAMES = 512;

  private final Store<K, ?> store;
  private final Backlog backlog;

  Claims(Store<K, ?> store, Backlog backlog) {
    this.store = store;
    this.backlog = backlog;
  }

  Claim<K> one(K key) {
    awaitRoom();
    return Objects.requireNonNull(store.claim(key, /* wait= */ true));
  }

  /** Comes before each write that can bring an event. */
  void awaitRoom() {
    reserveStack();
    backlog.awaitRoom();
  }

  /**
   * Makes callbacks that recurse without end overflow here. Inside the store, the error could also
   * strike the code that lets go of the key.
   */
  static void reserveStack() {
    if (!Activity.isIdle()) {
      descend(STACK_RESERVE_FRAMES);
    }
  }

  private static void descend(int frames) {
    if (frames > 0) {
      descend(frames - 1);
    }
  }

  /**
   * Runs {@code action} on all the keys that can be claimed at once, and then on the rest in later
   * batches. It waits only while it holds nothing, so bulk calls cannot deadlock with each other.
   */
  void inBatches(List<K> keys, Consumer<List<Claim<K>>> action) {
    inBatches(keys, store::claim, key -> true, action);
  }

  /**
   * Likewise for other ways to a claim.
   *
   * @param claimer claims an item's key as {@link Store#claim} does
   * @param retry whether an item that got no claim is still worth one
   */
  <T> void inBatches(
      List<T> items,
      BiFunction<T, Boolean, @Nullable Claim<K>> claimer,
      Predicate<T> retry,
      Consumer<List<Claim<K>>> action) {
    CacheEntryListenerException listenerFailure = null;
    boolean waitForFirst = false;
    boolean committed = false;
    for (List<T> pending = items; !pending.isEmpty(); waitForFirst = true) {
      awaitRoom();
      List<T> contended = new ArrayList<>();
      List<Claim<K>> batch = new ArrayList<>(pending.size());
      try {
        for (T item : pending) {
          Claim<K> claim = claimer.apply(item, waitForFirst && batch.isEmpty());
          if (claim != null) {
            batch.add(claim);
          } else if (retry.test(item)) {
            contended.add(item);
          }
        }
        action.accept(batch);
      } catch (RuntimeException e) {
        Throwable later = closeAll(batch);
        RuntimeException failure = ofWholeCall(e, committed, batch);
        suppress(
            failure,
            later instanceof RuntimeException r ? ofWholeCall(r, committed, batch) : later);
        throw failure;
      } catch (Throwable e) {
        suppress(e, closeAll(batch));
        throw e;
      }
      // A listener's failure undoes nothing, so it must not cost the later batches their turn.
      Throwable failure = closeAll(batch);
      if (failure instanceof CacheEntryListenerException e) {
        listenerFailure = e;
      } else if (failure instanceof RuntimeException e) {
        throw ofWholeCall(e, committed, batch);
      } else {
        Throwables.rethrow(failure);
      }
      pending = contended;
      committed = committed || (!pending.isEmpty() && mayHaveCommitted(batch));
    }
    if (listenerFailure != null) {
      throw listenerFailure;
    }
  }

  private RuntimeException ofWholeCall(
      RuntimeException failure, boolean committedBefore, List<Claim<K>> batch) {
    return committedBefore || mayHaveCommitted(batch) ? StoreFailure.partlyDone(failure) : failure;
  }

  private boolean mayHaveCommitted(List<Claim<K>> batch) {
    return batch.stream().anyMatch(Claim::mayHaveCommitted);
  }

  /** Releases every key before any listener runs, and returns the first failure. */
  private static @Nullable Throwable closeAll(List<? extends Claim<?>> batch) {
    Throwable released = Throwables.firstOf(batch, Claim::release);
    Throwable announced = Throwables.firstOf(batch, Claim::close);
    return released != null ? released : announced;
  }

  private static void suppress(Throwable failure, @Nullable Throwable later) {
    if (later != null && later != failure) {
      failure.addSuppressed(later);
    }
  }
}
