package dev.mayfly.internal.guard;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import javax.management.JMException;
import javax.management.JMRuntimeException;
import javax.management.ObjectName;

/** This JVM's heap. It reaches {@code jdk.management} by name, since a runtime may lack it. */
final class JvmHeap implements Heap {
  private final Runtime runtime = Runtime.getRuntime();

  @Override
  public long max() {
    return runtime.maxMemory();
  }

  /** The parallel collector may give two thirds of its young generation to survivor spaces. */
  @Override
  public long usable() {
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getName().equals("PS Old Gen"))
        .mapToLong(old -> Math.min(runtime.maxMemory(), old.getUsage().getMax() / 4 * 5))
        .findAny()
        .orElse(runtime.maxMemory());
  }

  @Override
  public long used() {
    return runtime.totalMemory() - runtime.freeMemory();
  }

  @Override
  public long measureLive(long enough) {
    long fullBefore = collections("G1 Old");
    long youngBefore = collections("G1 Young");
    long live = collect();
    boolean onlyMarked =
        collections("G1 Old") == fullBefore && collections("G1 Young") > youngBefore;
    if (onlyMarked && used() >= enough) {
      // With ExplicitGCInvokesConcurrent, G1 leaves the garbage in its old regions for later.
      long before = allocated();
      compact();
      return usedWithoutAllocationsSince(before);
    } else if (live < enough && used() >= enough) {
      // The call may have waited out an earlier cycle, whose garbage was then taken off twice.
      return Math.max(live, collect());
    }
    return live;
  }

  private long collect() {
    long before = allocated();
    runtime.gc();
    return usedWithoutAllocationsSince(before);
  }

  /** A concurrent collector has no chance to free what is allocated while it runs. */
  private long usedWithoutAllocationsSince(long before) {
    long used = used();
    return Math.max(0, used - Math.max(0, allocated() - before));
  }

  /** Asks for a class histogram, which begins with a full collection under any flags. */
  private static void compact() {
    try {
      ManagementFactory.getPlatformMBeanServer()
          .invoke(
              new ObjectName("com.sun.management:type=DiagnosticCommand"),
              "gcClassHistogram",
              new Object[] {new String[0]},
              new String[] {String[].class.getName()});
    } catch (JMException | JMRuntimeException e) {
      // Without jdk.management, the marking is all there is to go by.
    }
  }

  private static long collections(String beanPrefix) {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .filter(collector -> collector.getName().startsWith(beanPrefix))
        .mapToLong(GarbageCollectorMXBean::getCollectionCount)
        .sum();
  }

  /** Returns the bytes allocated so far, or zero if the JVM does not say. */
  private static long allocated() {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    try {
      Class<?> type = Class.forName("com.sun.management.ThreadMXBean");
      try {
        return (long) type.getMethod("getTotalThreadAllocatedBytes").invoke(threads);
      } catch (NoSuchMethodException e) {
        // Before Java 17.0.11, only the threads that are still alive count.
        Object each =
            type.getMethod("getThreadAllocatedBytes", long[].class)
                .invoke(threads, threads.getAllThreadIds());
        return Arrays.stream((long[]) each).sum();
      }
    } catch (ReflectiveOperationException e) {
      return 0;
    }
  }
}
