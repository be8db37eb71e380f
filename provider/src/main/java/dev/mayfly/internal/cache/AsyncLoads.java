package dev.mayfly.internal.cache;

import dev.mayfly.internal.store.Reply;
import dev.mayfly.internal.store.Throwables;
import dev.mayfly.internal.store.Ticket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Takes {@link Loads}'s steps without blocking: where that would wait, this continues when a future
 * completes. It also starts refreshes, since those in the background have no caller to block.
 * AsyncTest holds it to this.
 */
final class AsyncLoads<K, V> {
  /** Gets values for loads that have their tickets, and ends them. */
  interface Runner<K, V> extends Function<List<Load<K, V>>, CompletableFuture<Void>> {}

  private static final CompletableFuture<Void> DONE = CompletableFuture.completedFuture(null);

  private final CacheContext<K, V> context;
  private final Loads<K, V> loads;
  private final Workers workers;

  AsyncLoads(CacheContext<K, V> context, Loads<K, V> loads) {
    this.context = context;
    this.loads = loads;
    workers = context.workers();
  }

  /** Loads one key. A source that answers at once costs no stage and no timer. */
  CompletableFuture<@Nullable V> load(
      Load<K, V> load,
      Function<? super K, ? extends CompletionStage<? extends @Nullable V>> source) {
    Claims.reserveStack();
    Reply<Void> asked = loads.ask(load, /* wait= */ true);
    CompletableFuture<?> ended;
    if (asked.isDone() && load.ticket != null) {
      ended = run(load, source);
    } else {
      ended =
          workers
              .future(asked)
              .thenCompose(done -> untilGranted(load))
              .thenCompose(done -> load.ticket != null ? run(load, source) : DONE);
    }
    return ended == DONE
        ? workers.future(loads.answer(load))
        : ended.thenCompose(done -> workers.future(loads.answer(load))).copy();
  }

  /** Continues a load that has asked once, until it has its ticket or its answer. */
  CompletableFuture<Void> untilGranted(Load<K, V> load) {
    return join(load)
        .thenCompose(
            heard ->
                load.answered || load.ticket != null
                    ? DONE
                    : workers
                        .future(loads.ask(load, /* wait= */ true))
                        .thenCompose(asked -> untilGranted(load)));
  }

  private CompletableFuture<Void> run(
      Load<K, V> load,
      Function<? super K, ? extends CompletionStage<? extends @Nullable V>> source) {
    try {
      Ticket<K> ticket = load.ticket();
      ticket.enter();
      CompletionStage<? extends @Nullable V> stage = present(source.apply(load.key));
      ticket.exit();
      if (!(stage instanceof CompletableFuture<? extends @Nullable V> future && isKnown(future))) {
        return orFail(List.of(load), inTime(stage).thenCompose(value -> redeem(load, value)));
      }
      CompletableFuture<Void> redeemed = redeem(load, future.join());
      return redeemed == DONE ? DONE : orFail(List.of(load), redeemed);
    } catch (Throwable e) {
      return orFail(List.of(load), CompletableFuture.failedFuture(e));
    }
  }

  /** A subclass, such as that of {@code completedStage}, may refuse to say. */
  private static boolean isKnown(CompletableFuture<?> future) {
    return future.getClass() == CompletableFuture.class && future.isDone();
  }

  private CompletableFuture<Void> redeem(Load<K, V> load, @Nullable V value) {
    loads.prepare(load, value);
    Reply<Void> redeemed = loads.redeem(load);
    return redeemed.isDone() ? DONE : workers.future(redeemed);
  }

  /** Does {@link Loads#loadAll}. */
  CompletableFuture<?> loadAll(List<Load<K, V>> missing, Runner<K, V> runner) {
    return inRounds(
        missing, (pending, retry) -> runFree(pending, retry, runner), /* retry= */ false);
  }

  /**
   * Likewise for a blocking source. It asks for tickets only once it has a thread. A ticket in the
   * pool's queue would make its key's callers wait for other keys' loads, which may need that key.
   */
  CompletableFuture<?> loadAllOnPool(
      List<Load<K, V>> missing, Function<List<K>, ? extends Map<K, V>> source) {
    return inRounds(
        missing,
        (pending, retry) ->
            workers.future(
                () -> runNow(loads.acquire(pending, retry).await(), source), workers.loaders),
        /* retry= */ false);
  }

  /** Runs those of the loads that can have their tickets. */
  private CompletableFuture<?> runFree(
      List<Load<K, V>> wanted, boolean waitForFirst, Runner<K, V> runner) {
    return workers
        .future(loads.acquire(wanted, waitForFirst))
        .thenCompose(granted -> granted.isEmpty() ? DONE : runner.apply(granted));
  }

  /** Runs what it can and waits for the rest, until each load has its answer. */
  private CompletableFuture<?> inRounds(
      List<Load<K, V>> pending,
      BiFunction<List<Load<K, V>>, Boolean, CompletableFuture<?>> round,
      boolean retry) {
    if (pending.isEmpty()) {
      return DONE;
    }
    return round
        .apply(pending, retry)
        .thenCompose(
            ran ->
                CompletableFuture.allOf(
                    pending.stream().map(this::join).toArray(CompletableFuture<?>[]::new)))
        .thenCompose(heard -> inRounds(Loads.unanswered(pending), round, /* retry= */ true));
  }

  /** Runs a blocking source on one of the pool's threads. */
  Runner<K, V> runnerOn(Executor pool, Function<List<K>, ? extends Map<K, V>> source) {
    return granted -> {
      try {
        return workers.future(() -> runNow(granted, source), pool);
      } catch (RejectedExecutionException e) {
        granted.forEach(Load::end);
        return DONE;
      }
    };
  }

  private @Nullable Void runNow(
      List<Load<K, V>> granted, Function<List<K>, ? extends Map<K, V>> source) {
    loads.run(granted, source);
    return null;
  }

  Runner<K, V> runnerOf(Function<List<K>, ? extends CompletionStage<? extends Map<K, V>>> source) {
    return granted ->
        orFail(
            granted,
            DONE.thenCompose(start -> inTime(present(source.apply(Loads.keysOf(granted)))))
                .thenCompose(values -> workers.future(loads.redeemAll(granted, values))));
  }

  /**
   * Refreshes entries that a read has found due. If that is done in the background, the loads are
   * left as they are, and so answer with their old values.
   */
  CompletableFuture<?> refresh(List<Load<K, V>> due, Runner<K, V> runner) {
    if (due.isEmpty()) {
      return DONE;
    } else if (!context.refreshes().runInBackground(due.get(0).origin)) {
      return runFree(due, /* waitForFirst= */ false, runner).handle((ran, failure) -> null);
    }
    context.refreshes().startIfRoom(() -> runFree(twinsOf(due), /* waitForFirst= */ false, runner));
    return DONE;
  }

  /** Copies the keys too, since their caller returns before they are loaded. */
  private List<Load<K, V>> twinsOf(List<Load<K, V>> due) {
    return due.stream().map(load -> load.twin(context.store().codec().copyKey(load.key))).toList();
  }

  /** Hears the load that this one waits for, on a thread where its caller's stages harm nobody. */
  private CompletableFuture<Void> join(Load<K, V> load) {
    return load.running == null
        ? DONE
        : inTime(load.running.outcome())
            .thenAcceptAsync(outcome -> loads.hear(load, outcome), workers.async);
  }

  private CompletableFuture<Void> orFail(List<Load<K, V>> granted, CompletableFuture<Void> ended) {
    return ended.whenComplete(
        (result, failure) -> {
          if (failure != null) {

            granted.forEach(load -> loads.fail(load, Throwables.causeOf(failure)));
          }
        });
  }

  /** Returns the stage's result, or a failure at {@code claim-timeout} or at closing. */
  <T> CompletableFuture<T> inTime(CompletionStage<? extends T> stage) {
    CompletableFuture<T> result = new CompletableFuture<>();
    var unused =
        stage.whenComplete(
            (value, failure) -> {
              if (failure == null) {
                result.complete(value);
              } else {
                result.completeExceptionally(failure);
              }
            });
    if (!result.isDone()) {
      workers.limit(result, context.name(), context.waits());
    }
    return result;
  }

  private <T> T present(@Nullable T stage) {
    return context.arguments().present(stage, "future from a source");
  }
}
