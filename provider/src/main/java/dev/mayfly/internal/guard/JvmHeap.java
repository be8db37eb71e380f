package dev.mayfly.internal.guard;

import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import javax.management.ListenerNotFoundException;
import javax.management.NotificationEmitter;
import javax.management.NotificationListener;
import javax.management.openmbean.CompositeData;

/** This JVM's heap. */
final class JvmHeap implements Heap {
  private final Runtime runtime = Runtime.getRuntime();

  /** The parallel collector may give two thirds of its young generation to survivor spaces. */
  @Override
  public long max() {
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

  /**
   * Leaves out what was allocated meanwhile, which a concurrent collector had no chance to free.
   */
  @Override
  public long measureLive() {
    long before = allocated();
    runtime.gc();
    long used = used();
    return Math.max(0, used - Math.max(0, allocated() - before));
  }

  /** Returns the bytes allocated so far, by threads that have ended too. */
  private static long allocated() {
    ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    try {
      // By name, since it came with Java 17.0.11 and a build for 17 does not see it.
      return (long) ThreadMXBean.class.getMethod("getTotalThreadAllocatedBytes").invoke(threads);
    } catch (ReflectiveOperationException e) {
      return Arrays.stream(threads.getThreadAllocatedBytes(threads.getAllThreadIds())).sum();
    }
  }

  @Override
  public Runnable watch(Runnable listener) {
    NotificationListener onCollection =
        (notification, handback) -> {
          // News of the guard's own collection would come after the shedding that it led to.
          if (notification.getUserData() instanceof CompositeData info
              && !GarbageCollectionNotificationInfo.from(info).getGcCause().equals("System.gc()")) {
            listener.run();
          }
        };
    List<NotificationEmitter> collectors =
        ManagementFactory.getGarbageCollectorMXBeans().stream()
            // A concurrent collector also reports its pauses, in which it frees nothing.
            .filter(collector -> !collector.getName().matches(".* Pauses|G1 Concurrent GC"))
            .filter(NotificationEmitter.class::isInstance)
            .map(NotificationEmitter.class::cast)
            .toList();
    collectors.forEach(collector -> collector.addNotificationListener(onCollection, null, null));
    return () -> {
      for (NotificationEmitter collector : collectors) {
        try {
          collector.removeNotificationListener(onCollection);
        } catch (ListenerNotFoundException e) {
          throw new IllegalStateException(e);
        }
      }
    };
  }
}
