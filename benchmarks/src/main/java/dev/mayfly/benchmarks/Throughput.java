package dev.mayfly.benchmarks;

import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.ThreadParams;

/** The one JMH benchmark, which repeats any row's call on any contender. */
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the set-up methods.
public class Throughput {
  @Benchmark
  public @Nullable Object call(Worker worker) {
    return worker.call();
  }

  @Benchmark
  public @Nullable Object callAfterRefill(Worker worker, Refill unused) {
    return worker.call();
  }

  /** What the threads share. */
  @State(Scope.Benchmark)
  public static class Shared {
    @Param("get-ttl")
    public String row;

    @Param("MAYFLY")
    public String contender;

    Workload.Fixture fixture;

    @Setup
    public void open() {
      fixture = Catalog.row(row).workload.open(Contender.valueOf(contender));
      // A cache's entries are old. While they are young, stores to them skip the write barrier.
      System.gc();
    }
  }

  /** All that a thread writes, which JMH pads against false sharing. */
  @State(Scope.Thread)
  public static class Worker {
    private Workload.Call call;
    private long steps;
    private long failures;

    @Setup
    public void prepare(Shared shared, ThreadParams thread) {
      call = shared.fixture.callFor(thread.getThreadIndex());
    }

    @Nullable Object call() {
      Object result = call.run((int) steps++);
      if (Workload.Call.failed(result)) {
        failures++;
      }
      return result;
    }

    /** Allows for the few calls that lose a race, as when two threads remove one key. */
    @TearDown
    public void checkThatTheCallsDidTheirWork() {
      if (failures > steps / 20) {
        throw new IllegalStateException(
            failures + " of " + steps + " calls did not do what the row says");
      }
    }
  }

  /** Fills the cache before each call, outside the measured time. */
  @State(Scope.Thread)
  public static class Refill {
    @Setup(Level.Invocation)
    public void refill(Shared shared) {
      shared.fixture.refill();
    }
  }
}
