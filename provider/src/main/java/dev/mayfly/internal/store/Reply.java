package dev.mayfly.internal.store;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The result of a step, or the rest of the work that leads to it. It lets an operation be written
 * once for both kinds of caller: a blocking one calls {@link #await}, and an asynchronous one has a
 * worker do so once the server has answered.
 *
 * <p>A {@code CompletableFuture} would run the rest of the work, which may be a user's code, on the
 * thread that reads the connection. Here it always runs on the thread that awaits.
 */
public final class Reply<T extends @Nullable Object> {
  private static final CompletableFuture<?> ARRIVED = CompletableFuture.completedFuture(null);
  private static final Reply<?> NULL = new Reply<>(null, null, ARRIVED);

  private final @Nullable T result;
  private final @Nullable Supplier<T> rest;
  private final CompletableFuture<?> arrival;

  private Reply(@Nullable T result, @Nullable Supplier<T> rest, CompletableFuture<?> arrival) {
    this.result = result;
    this.rest = rest;
    this.arrival = arrival;
  }

  public static <T> Reply<T> of(@Nullable T result) {
    return new Reply<>(result, null, ARRIVED);
  }

  @SuppressWarnings("unchecked") // Null has every type.
  public static <T> Reply<T> ofNull() {
    return (Reply<T>) NULL;
  }

  /** Leaves work that may block to whoever awaits it. */
  public static <T> Reply<T> deferred(Supplier<T> work) {
    return after(ARRIVED, work);
  }

  /** Gives the failure to whoever awaits it. */
  public static <T> Reply<T> failed(RuntimeException failure) {
    return deferred(
        () -> {
          throw failure;
        });
  }

  /** Stands for a request that has been sent. {@code rest} waits for the answer and reads it. */
  public static <T> Reply<T> after(CompletableFuture<?> arrival, Supplier<T> rest) {
    return new Reply<>(null, rest, arrival);
  }

  /**
   * Starts a step for each item before awaiting any, so that they share a round trip. Each is
   * awaited even if another fails, and the first failure is thrown.
   */
  public static <T> Reply<Void> ofEach(List<T> items, Function<T, Reply<?>> step) {
    List<Reply<?>> undone = new ArrayList<>();
    for (T item : items) {
      try {
        Reply<?> reply = step.apply(item);
        if (!reply.isDone()) {
          undone.add(reply);
        }
      } catch (RuntimeException e) {
        undone.add(failed(e));
        break;
      }
    }
    return undone.isEmpty()
        ? ofNull()
        : after(undone.get(undone.size() - 1).arrival, () -> awaitEach(undone));
  }

  private static @Nullable Void awaitEach(List<Reply<?>> replies) {
    Throwables.rethrow(Throwables.firstOf(replies, Reply::await));
    return null;
  }

  /** Whether {@link #await} has nothing left to do. */
  public boolean isDone() {
    return rest == null;
  }

  /** Whether the work that is left may wait for more than a server's answer. */
  public boolean isDeferred() {
    return arrival == ARRIVED;
  }

  /** Returns what completes, on any thread, once awaiting need not wait for the first answer. */
  public CompletableFuture<?> arrival() {
    return arrival;
  }

  /** Finishes the work on this thread. Unless the reply is done, call it exactly once. */
  @SuppressWarnings("NullAway") // The result is null only if T allows that.
  public T await() {
    return rest == null ? result : rest.get();
  }

  /** Adds a step that does not block. */
  public <R> Reply<R> map(Function<T, @Nullable R> step) {
    return isDone() ? of(step.apply(await())) : then(step);
  }

  /** Adds a step that may block. */
  public <R> Reply<R> then(Function<T, @Nullable R> step) {
    return after(arrival, () -> step.apply(await()));
  }

  /** Gives a failure of the remaining work to {@code handler}, which answers or throws. */
  public Reply<T> recover(Function<RuntimeException, @Nullable T> handler) {
    return isDone()
        ? this
        : after(
            arrival,
            () -> {
              try {
                return await();
              } catch (RuntimeException e) {
                return handler.apply(e);
              }
            });
  }
}
