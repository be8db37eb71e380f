package dev.mayfly.redis.client;

import dev.mayfly.StoreUnavailableException.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Requests that share a deadline and a future, which completes when each has its reply or its
 * failure. Once handed to the I/O thread, it is confined to it.
 */
final class Batch<T extends @Nullable Object> implements Runnable {
  final CompletableFuture<T> future = new CompletableFuture<>();

  private final Client client;
  private final Dispatcher dispatcher;
  private final List<Exchange> exchanges;
  private final Function<List<@Nullable Object>, T> result;
  private final long startNanos = System.nanoTime();

  private int unsettled;
  private @Nullable Future<?> timer;
  private @Nullable Fault fault;
  private Object culprit = "";

  Batch(
      Client client,
      Dispatcher dispatcher,
      List<Request> requests,
      Function<List<@Nullable Object>, T> result) {
    this.client = client;
    this.dispatcher = dispatcher;
    this.result = result;
    unsettled = requests.size();
    exchanges = new ArrayList<>(unsettled);
    for (Request request : requests) {
      exchanges.add(new Exchange(request, this, dispatcher));
    }
  }

  @Override
  public void run() {
    if (dispatcher.admit(this)) {
      long leftNanos = client.timeoutNanos - (System.nanoTime() - startNanos);
      timer = dispatcher.schedule(this::expire, leftNanos);
      exchanges.forEach(Exchange::route);
    } else {
      abort();
    }
  }

  private void expire() {
    boolean wholeTimeout = client.timeoutNanos == dispatcher.timeoutNanos;
    // The breaker opens first, so that the caller's next call does not wait again.
    exchanges.forEach(exchange -> exchange.expire(wholeTimeout));
    finish();
  }

  /** Fails it because the manager is closed. */
  void abort() {
    Fault closed = Fault.closed();
    exchanges.forEach(exchange -> exchange.abandon(closed));
    finish();
  }

  /** Takes a request's failure. A refusal tells the user more than an outage beside it. */
  void blame(Fault cause, Object server) {
    if (fault == null || (fault.mayPass() && !cause.mayPass())) {
      fault = cause;
      culprit = server;
    }
  }

  boolean hasFailed() {
    return fault != null;
  }

  void settled() {
    if (--unsettled == 0) {
      finish();
    }
  }

  private void finish() {
    if (timer != null) {
      timer.cancel(false);
      dispatcher.forget(this);
    }
    if (fault != null) {
      boolean inDoubt = exchanges.stream().anyMatch(Exchange::mayHaveWritten);
      future.completeExceptionally(
          client.explain(fault, culprit, inDoubt ? Outcome.UNKNOWN : Outcome.NOT_WRITTEN));
      return;
    }
    List<@Nullable Object> replies = new ArrayList<>(exchanges.size());
    exchanges.forEach(exchange -> replies.add(exchange.reply()));
    try {
      future.complete(result.apply(replies));
    } catch (RuntimeException unexpectedShape) {
      future.completeExceptionally(unexpectedShape);
    }
  }
}
