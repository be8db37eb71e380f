package dev.mayfly.concurrency;

import static dev.mayfly.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One call on a thread of its own. */
final class Task {
  private final Thread thread;
  private volatile Throwable failure;
  private volatile boolean done;

  private Task(ThreadFactory threads, Runnable call) {
    thread =
        threads.newThread(
            () -> {
              try {
                call.run();
              } catch (Throwable e) {
                failure = e;
              }
              done = true;
            });
    thread.setDaemon(true);
  }

  static Task start(Runnable call) {
    return start(Thread::new, call);
  }

  static Task start(ThreadFactory threads, Runnable call) {
    Task task = new Task(threads, call);
    task.thread.start();
    return task;
  }

  /** Runs {@code call} on that many threads, passing each its number, and joins them. */
  static void inParallel(int threads, IntConsumer call) {
    List<Task> tasks =
        IntStream.range(0, threads).mapToObj(i -> start(() -> call.accept(i))).toList();
    tasks.forEach(Task::join);
  }

  /** Returns once the call has ended or is parked. */
  Task settled() {
    eventually("the call ends or waits", () -> done || isParked());
    return this;
  }

  /** Parking with no blocker is only a pause within a spin, and a round trip is no wait. */
  private boolean isParked() {
    return LockSupport.getBlocker(thread) != null
        && (!Rig.ON_REDIS
            || Stream.of(thread.getStackTrace())
                .anyMatch(
                    frame ->
                        frame
                            .getClassName()
                            .matches(".*\\.(Waits|Backlog|Gate|Callbacks|EventSequencer.*)")));
  }

  /** Returns once the call is parked, and fails if it ends instead. */
  Task waiting() {
    assertThat(settled().done).as("ended without waiting, with failure %s", failure).isFalse();
    return this;
  }

  /** Returns how often its thread has parked. */
  @SuppressWarnings("deprecation") // threadId() came with Java 19.
  long waits() {
    eventually("the thread parks", () -> thread.getState() == Thread.State.TIMED_WAITING);
    return ManagementFactory.getThreadMXBean().getThreadInfo(thread.getId()).getWaitedCount();
  }

  Object blocker() {
    return LockSupport.getBlocker(thread);
  }

  /** Returns once the call has left one wait and is parked in another. */
  void waitingAgain(Object earlierBlocker) {
    eventually("the call waits again", () -> blocker() != earlierBlocker && isParked());
  }

  void interrupt() {
    thread.interrupt();
  }

  /** Waits for the end, and returns what the call threw, or null. */
  Throwable failure() {
    eventually("the call ends", () -> done);
    return failure;
  }

  void join() {
    if (failure() != null) {
      throw new AssertionError("The call failed.", failure);
    }
  }
}
