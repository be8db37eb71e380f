package dev.mayfly.internal.cache;

import dev.mayfly.internal.store.Activity;
import dev.mayfly.internal.store.Claim;
import dev.mayfly.internal.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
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
    return store.claim(key);
  }

  /** Comes before each write that can bring an event. */
  void awaitRoom() {
    // Callbacks that recurse without end must overflow here. Inside the store, the error could
    // also strike the code that lets go of the key.
    if (!Activity.isIdle()) {
      descend(STACK_RESERVE_FRAMES);
    }
    backlog.awaitRoom();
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
    CacheEntryListenerException listenerFailure = null;
    boolean waitForFirst = false;
    boolean committed = false;
    for (List<K> pending = keys; !pending.isEmpty(); waitForFirst = true) {
      awaitRoom();
      List<K> contended = new ArrayList<>();
      List<Claim<K>> batch = new ArrayList<>(pending.size());
      try {
        for (K key : pending) {
          Claim<K> claim = waitForFirst && batch.isEmpty() ? store.claim(key) : store.tryClaim(key);
          if (claim == null) {
            contended.add(key);
          } else {
            batch.add(claim);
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
      } else if (failure instanceof Error e) {
        throw e;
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
    return committedBefore || mayHaveCommitted(batch) ? store.partlyDone(failure) : failure;
  }

  private boolean mayHaveCommitted(List<Claim<K>> batch) {
    return batch.stream().anyMatch(Claim::mayHaveCommitted);
  }

  /** Releases every key before any listener runs, and returns the first failure. */
  private static @Nullable Throwable closeAll(List<? extends Claim<?>> batch) {
    Throwable released = forEach(batch, Claim::release);
    Throwable announced = forEach(batch, Claim::close);
    return released != null ? released : announced;
  }

  private static @Nullable Throwable forEach(
      List<? extends Claim<?>> batch, Consumer<Claim<?>> step) {
    Throwable first = null;
    for (Claim<?> claim : batch) {
      try {
        step.accept(claim);
      } catch (RuntimeException | Error e) {
        first = first == null ? e : first;
      }
    }
    return first;
  }

  private static void suppress(Throwable failure, @Nullable Throwable later) {
    if (later != null && later != failure) {
      failure.addSuppressed(later);
    }
  }
}
