package dev.mayfly.internal.config;

import java.time.Duration;
import java.util.List;

/** Reads a duration that is written outside the settings, such as in an annotation. */
public final class Durations {
  private Durations() {}

  /**
   * Accepts what a setting would.
   *
   * @throws javax.cache.CacheException if the text is no positive duration, with a message that
   *     starts with its {@code place} and {@code name}
   */
  public static Duration parse(String place, String name, String text) {
    return Values.duration(new Assignment(List.of(name), text, new Origin(place)));
  }
}
