package dev.mayfly.internal.guard;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;

/** The garbage collectors, as far as they differ in where they put a large array. */
enum Collector {
  G1("G1 "),
  PARALLEL("PS "),
  SHENANDOAH("Shenandoah "),
  Z("ZGC "),
  OTHER("");

  static final Collector CURRENT = find();

  private static final long KB = 1 << 10;
  private static final long MB = 1 << 20;
  private static final long HEAP = Runtime.getRuntime().maxMemory();
  private static final long G1_REGION = powerOfTwo(2 * (HEAP / 2048) - 1, MB);
  private static final long SHENANDOAH_REGION = powerOfTwo(HEAP / 2048, 256 * KB);

  private final String beanPrefix;

  Collector(String beanPrefix) {
    this.beanPrefix = beanPrefix;
  }

  private static Collector find() {
    List<GarbageCollectorMXBean> beans = ManagementFactory.getGarbageCollectorMXBeans();
    for (Collector collector : values()) {
      if (beans.stream().anyMatch(bean -> bean.getName().startsWith(collector.beanPrefix))) {
        return collector;
      }
    }
    return OTHER;
  }

  /**
   * Returns how much of the heap an array of this size uses up, in regions of the JVM's default
   * size. In a small heap, 600 KB take 1 MB on G1 and 2 MB on ZGC.
   */
  long footprint(long bytes) {
    return switch (this) {
      case G1 -> inRegions(bytes, G1_REGION);
      case SHENANDOAH -> inRegions(bytes, SHENANDOAH_REGION);
      case Z -> bytes > powerOfTwo(HEAP / 32, 2 * MB) / 8 ? roundUp(bytes, 2 * MB) : bytes;
      case PARALLEL, OTHER -> bytes;
    };
  }

  /** Returns the part of the {@link #footprint} that the JVM reports as free. */
  long slack(long bytes) {
    boolean reportedFree = this == SHENANDOAH || (this == G1 && bytes <= G1_REGION / 2);
    return reportedFree ? footprint(bytes) - bytes : 0;
  }

  /** An array either shares one region with others, or has whole regions to itself. */
  private static long inRegions(long bytes, long region) {
    return bytes > region ? roundUp(bytes, region) : region / (region / bytes);
  }

  private static long powerOfTwo(long atMost, long least) {
    return Math.max(least, Math.min(Long.highestOneBit(atMost), 32 * MB));
  }

  private static long roundUp(long bytes, long unit) {
    return (bytes + unit - 1) / unit * unit;
  }
}
