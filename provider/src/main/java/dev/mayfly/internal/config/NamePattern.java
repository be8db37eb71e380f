package dev.mayfly.internal.config;

import java.util.Comparator;
import java.util.List;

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

  /** Returns the text before, between and after the stars. */
  List<String> parts() {
    return List.of(text.split("\\*", -1));
  }

  boolean matches(String name) {
    List<String> parts = parts();
    if (!name.startsWith(parts.get(0))) {
      return false;
    }
    int matched = parts.get(0).length();
    for (int i = 1; i < parts.size() - 1; i++) {
      int start = name.indexOf(parts.get(i), matched);
      if (start < 0) {
        return false;
      }
      matched = start + parts.get(i).length();
    }
    return name.substring(matched).endsWith(parts.get(parts.size() - 1));
  }
}
