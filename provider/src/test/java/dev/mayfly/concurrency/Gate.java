package dev.mayfly.concurrency;

import static dev.mayfly.testing.Eventually.eventually;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** Stops the threads that pass through a callback, deaf to interrupts, until a test opens it. */
final class Gate {
  private final CompletableFuture<Void> opened = new CompletableFuture<>();
  private final AtomicInteger arrivals = new AtomicInteger();

  void pass() {
    arrivals.incrementAndGet();
    opened.join();
  }

  void awaitArrivals(int count) {
    eventually(count + " reach the gate", () -> arrivals.get() >= count);
  }

  /** Starts a call, and returns once it has reached this gate. */
  Task stop(Runnable call) {
    int before = arrivals.get();
    Task task = Task.start(call);
    awaitArrivals(before + 1);
    return task;
  }

  void open() {
    opened.complete(null);
  }
}
