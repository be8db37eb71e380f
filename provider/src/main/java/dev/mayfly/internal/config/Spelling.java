package dev.mayfly.internal.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;

/** Finds the name that a user probably meant. */
final class Spelling {
  private Spelling() {}

  /** Returns the nearest name, preferring one that holds the word or that the word holds. */
  static String nearest(String word, Collection<String> names) {
    String typed = letters(word);
    Comparator<String> byLikeness =
        Comparator.comparing((String name) -> !resembles(word, name))
            .thenComparing(name -> !letters(name).contains(typed) && !typed.contains(letters(name)))
            .thenComparingInt(name -> distance(typed, letters(name)));
    return names.stream().min(byLikeness).orElseThrow();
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
