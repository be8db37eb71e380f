package dev.mayfly.internal.guard;

import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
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
    ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    long[] ids = threads.getAllThreadIds();
    long[] before = threads.getThreadAllocatedBytes(ids);
    runtime.gc();
    long live = used();
    long[] after = threads.getThreadAllocatedBytes(ids);
    for (int i = 0; i < ids.length; i++) {
      live -= Math.max(0, after[i] - before[i]);
    }
    return Math.max(0, live);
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
