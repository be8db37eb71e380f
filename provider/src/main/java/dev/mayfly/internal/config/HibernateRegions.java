package dev.mayfly.internal.config;

import java.util.List;

/** Recognises the caches that Hibernate uses, which cannot take every setting safely. */
final class HibernateRegions {
  /** Hibernate's names for the region of update timestamps, today's and its two earlier ones. */
  private static final List<String> TIMESTAMPS =
      List.of(
          "default-update-timestamps-region",
          "org.hibernate.cache.spi.TimestampsRegion",
          "org.hibernate.cache.spi.UpdateTimestampsCache");

  private HibernateRegions() {}

  static boolean holdsTimestamps(String cache) {
    return TIMESTAMPS.stream().anyMatch(name -> cache.equals(name) || cache.endsWith("." + name));
  }

  /**
   * Whether Hibernate is building a region on this thread. Only the stack tells: a region can have
   * any name, and {@code hibernate-jcache} passes a blank configuration.
   */
  static boolean isOpeningOne() {
    return StackWalker.getInstance()
        .walk(stack -> stack.anyMatch(f -> f.getClassName().startsWith("org.hibernate.cache.")));
  }
}
