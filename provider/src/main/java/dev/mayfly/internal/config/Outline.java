package dev.mayfly.internal.config;

import dev.mayfly.internal.option.Option;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.cache.CacheException;

/**
 * One source's assignments, sorted into the manager's settings, the defaults and each cache's.
 *
 * <p>A cache's name may hold dots, so a key under {@code caches} is read from its end: the setting
 * comes last, and the name is whatever stands before it.
 */
final class Outline {
  static final String DEFAULTS = "defaults";
  static final String CACHES = "caches";
  static final List<String> HEADINGS = List.of(DEFAULTS, CACHES, "redis");

  private static final String NEAR_CACHE = "near-cache";

  final Map<String, Setting> manager = new LinkedHashMap<>();
  final Map<String, Setting> defaults = new LinkedHashMap<>();
  final Map<String, Map<String, Setting>> caches = new LinkedHashMap<>();

  /** The caches that environment variables name, by {@link Origin#fold folded} name. */
  final Map<String, Map<String, Setting>> byVariable = new LinkedHashMap<>();

  Outline(List<Assignment> assignments) {
    assignments.forEach(this::sort);
  }

  private void sort(Assignment assignment) {
    List<String> path = from(1, assignment.path());
    if (path.isEmpty() || (path.size() == 1 && HEADINGS.contains(path.get(0)))) {
      if (!assignment.text().isEmpty()) {
        throw assignment.problem(
            "is a section, and takes no value. Set one of the settings inside it.");
      }
    } else if (path.get(0).equals(CACHES)) {
      sortUnderCaches(from(1, path), assignment);
    } else if (path.get(0).equals(DEFAULTS)) {
      add(defaults, from(1, path), assignment, SectionParser.NAMES);
    } else {
      add(manager, path, assignment, ManagerSettings.NAMES);
    }
  }

  private void sortUnderCaches(List<String> path, Assignment assignment) {
    if (assignment.text().isEmpty() && !seemsToEndInSetting(path)) {
      cache(path, assignment);
      return;
    }
    int start = settingStart(path);
    if (start <= 0) {
      throw assignment.problem(
          "needs both a cache and a setting, as in mayfly.caches.orders.max-entries. Settings"
              + " for all caches go under mayfly.defaults. In a .properties file, put a"
              + " backslash before a colon or a space in a name.");
    }
    add(
        cache(path.subList(0, start), assignment),
        from(start, path),
        assignment,
        SectionParser.NAMES);
  }

  /** Tells a setting that lacks its value from a cache that is declared without settings. */
  private static boolean seemsToEndInSetting(List<String> path) {
    return path.stream()
        .skip(Math.max(1, settingStart(path)))
        .limit(1)
        // The end of com.shop.Code is a class's name, and no slip for codec.
        .filter(word -> !word.matches("\\p{Lu}.*"))
        .anyMatch(
            word ->
                Spelling.resembles(word, NEAR_CACHE)
                    || SectionParser.NAMES.stream().anyMatch(n -> Spelling.resembles(word, n)));
  }

  /** Returns how many segments of a path under {@code caches} are the cache's name. */
  private static int settingStart(List<String> path) {
    int last = path.size() - 1;
    if (Setting.isIndex(path.get(last))) {
      return last - 1;
    }
    if (last >= 3
        && Setting.isIndex(path.get(last - 1))
        && Spelling.resembles(path.get(last - 2), Option.LISTENERS.toString())) {
      return last - 2;
    }
    // A misspelt near-cache must not pass for the end of another cache's name.
    return last >= 2 && Spelling.resembles(path.get(last - 1), NEAR_CACHE) ? last - 1 : last;
  }

  private Map<String, Setting> cache(List<String> segments, Assignment assignment) {
    String name = String.join(".", segments);
    if (name.isEmpty()) {
      throw assignment.problem("has no cache's name after 'caches'.");
    }
    return assignment.origin().isVariable()
        ? byVariable.computeIfAbsent(Origin.fold(name), unused -> new LinkedHashMap<>())
        : caches.computeIfAbsent(name, unused -> new LinkedHashMap<>());
  }

  private static void add(
      Map<String, Setting> section, List<String> path, Assignment assignment, List<String> names) {
    int end = 1;
    while (end < path.size() && !Setting.isIndex(path.get(end))) {
      end++;
    }
    String name = String.join(".", path.subList(0, end));
    if (!names.contains(name)) {
      throw unknown(name, assignment, names);
    }
    section
        .computeIfAbsent(name, unused -> new Setting(name, assignment))
        .add(from(end, path), assignment);
  }

  private static CacheException unknown(String name, Assignment assignment, List<String> names) {
    List<String> path = assignment.path();
    if (ManagerSettings.NAMES.contains(name)) {
      return assignment.problem("is the manager's setting. Write it as mayfly." + name + ".");
    }
    String meant = Spelling.synonymOf(name).orElse(name);
    if (SectionParser.NAMES.contains(meant) && !names.contains(meant)) {
      return assignment.problem("is a cache's setting. Write it as mayfly.defaults." + meant + ".");
    }
    if (names.equals(ManagerSettings.NAMES) && path.size() > 2 && !HEADINGS.contains(path.get(1))) {
      return misspelt(assignment, path.get(1), HEADINGS);
    }
    return misspelt(assignment, name, names);
  }

  static CacheException misspelt(Assignment assignment, String word, Collection<String> names) {
    String guess = Spelling.nearest(word, names).map(" Did you mean '%s'?"::formatted).orElse("");
    return assignment.problem(
        "is not a setting.%s The names here are %s.".formatted(guess, String.join(", ", names)));
  }

  private static List<String> from(int start, List<String> path) {
    return path.subList(start, path.size());
  }
}
