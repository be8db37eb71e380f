package dev.mayfly.internal.config;

import java.util.Locale;

/**
 * Where a setting stands.
 *
 * @param place such as {@code shop.conf:12}
 * @param isVariable whether that is an environment variable, whose name can hold neither the case
 *     nor the punctuation of a cache's name
 */
public record Origin(String place, boolean isVariable) {
  Origin(String place) {
    this(place, false);
  }

  /** Returns what is left of a name in an environment variable: its letters and digits. */
  public static String fold(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]", "");
  }

  @Override
  public String toString() {
    return place;
  }
}
