package dev.mayfly.internal.config;

import java.util.Comparator;

/** A cache's name in which each {@code *} stands for any text, and nothing else is special. */
record NamePattern(String text) {
  /** The most characters beside stars, then the longest start before one, then alphabetical. */
  static final Comparator<NamePattern> MOST_SPECIFIC_FIRST =
      Comparator.comparingInt((NamePattern pattern) -> -pattern.text.replace("*", "").length())
          .thenComparingInt(pattern -> -pattern.text.indexOf('*'))
          .thenComparing(NamePattern::text);

  static boolean isPattern(String name) {
    return name.contains("*");
  }

  boolean matches(String name) {
    String[] parts = text.split("\\*", -1);
    if (!name.startsWith(parts[0])) {
      return false;
    }
    int matched = parts[0].length();
    for (int i = 1; i < parts.length - 1; i++) {
      int start = name.indexOf(parts[i], matched);
      if (start < 0) {
        return false;
      }
      matched = start + parts[i].length();
    }
    return name.substring(matched).endsWith(parts[parts.length - 1]);
  }
}
