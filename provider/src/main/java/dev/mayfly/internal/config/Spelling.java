package dev.mayfly.internal.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Finds the name that a user probably meant. */
final class Spelling {
  /** What other caches and their integrations call a setting. */
  private static final Map<String, List<String>> SYNONYMS =
      Map.of(
          "expire-after-write",
          List.of("ttl", "time-to-live", "time-to-live-seconds", "expire", "expiry", "expiration"),
          "expire-after-access",
          List.of("tti", "time-to-idle", "time-to-idle-seconds", "max-idle", "max-idle-time"),
          "max-entries",
          List.of("size", "max-size", "maximum-size", "capacity", "heap"),
          "statistics",
          List.of("stats", "record-stats", "enable-statistics"),
          "cache-nulls",
          List.of("cache-null-values", "allow-null-values"),
          "redis.uri",
          List.of("redis.host", "redis.port", "redis.password", "redis.address"),
          "redis.namespace",
          List.of("redis.key-prefix", "redis.prefix"));

  private Spelling() {}

  /** Returns the setting that the word stands for elsewhere. */
  static Optional<String> synonymOf(String word) {
    return SYNONYMS.entrySet().stream()
        .filter(it -> it.getValue().stream().map(Spelling::letters).anyMatch(letters(word)::equals))
        .map(Map.Entry::getKey)
        .findAny();
  }

  /** Returns a synonym, or else the nearest name unless that has little in common with the word. */
  static Optional<String> nearest(String word, Collection<String> names) {
    String typed = letters(word);
    Predicate<String> overlaps =
        name -> letters(name).contains(typed) || typed.contains(letters(name));
    Comparator<String> byLikeness =
        Comparator.comparing((String name) -> !resembles(word, name))
            .thenComparing(name -> !overlaps.test(name))
            .thenComparingInt(name -> distance(typed, letters(name)));
    return synonymOf(word)
        .filter(names::contains)
        .or(
            () ->
                names.stream()
                    .filter(
                        overlaps.or(name -> distance(typed, letters(name)) <= typed.length() / 2))
                    .min(byLikeness));
  }

  /** Whether the word is the name, give or take case, hyphens and a slip or two. */
  static boolean resembles(String word, String name) {
    return distance(letters(word), letters(name)) <= (name.length() < 8 ? 1 : 2);
  }

  private static String letters(String word) {
    return word.toLowerCase(Locale.ROOT).replace("-", "").replace("_", "");
  }

  /** Counts the insertions, deletions, replacements and swaps that turn one into the other. */
  private static int distance(String a, String b) {
    int[][] edits = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int replace = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        edits[i][j] = Math.min(replace, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
      }
    }
    return edits[a.length()][b.length()];
  }
}
