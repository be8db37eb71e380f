package dev.mayfly.internal.config;

import static dev.mayfly.internal.config.Assignment.ROOT;

import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;

/** Gathers the assignments of a manager's four sources. */
final class Sources {
  private Sources() {}

  /** Returns the assignments of each source that has some, the weakest source first. */
  static List<List<Assignment>> read(URI uri, ClassLoader loader, Properties properties) {
    Leftovers.refuseForeignFile(uri);
    List<List<Assignment>> sources = new ArrayList<>();
    SettingsFile.resource("mayfly.conf", loader).ifPresent(file -> sources.add(read(file, loader)));
    SettingsFile.ofManager(uri, loader).ifPresent(file -> sources.add(read(file, loader)));
    sources.add(PropertiesReader.read(properties, "The manager's properties"));
    sources.add(
        PropertiesReader.read(System.getProperties(), "System properties").stream()
            .filter(Sources::resemblesSetting)
            .toList());
    sources.removeIf(List::isEmpty);
    return sources;
  }

  /** A file may hold other programs' settings too, but not ours outside {@code mayfly}. */
  private static List<Assignment> read(SettingsFile file, ClassLoader loader) {
    List<Assignment> all =
        file.hasExtension(".properties")
            ? PropertiesReader.read(file)
            : HoconReader.read(file, loader);
    List<Assignment> ours = all.stream().filter(Sources::isOurs).toList();
    for (Assignment assignment : all) {
      if (!isOurs(assignment) && (ours.isEmpty() || seemsMeantForUs(assignment.path()))) {
        throw assignment.problem(
            "would be ignored: Mayfly's settings stand inside 'mayfly { }', or start with"
                + " 'mayfly.'."
                + (assignment.path().get(0).equals("caffeine") ? " " + Leftovers.GUIDE : ""));
      }
    }
    return ours;
  }

  /** Scripts and builds share the system properties, and may have a {@code mayfly.home} there. */
  private static boolean resemblesSetting(Assignment assignment) {
    List<String> path = assignment.path();
    return Stream.of(Outline.HEADINGS, ManagerSettings.NAMES, SectionParser.NAMES)
            .flatMap(List::stream)
            .anyMatch(name -> Spelling.resembles(path.get(1), name))
        || SectionParser.NAMES.contains(path.get(path.size() - 1));
  }

  private static boolean isOurs(Assignment assignment) {
    return assignment.path().get(0).equals(ROOT);
  }

  private static boolean seemsMeantForUs(List<String> path) {
    String root = path.get(0);
    return Spelling.resembles(root, ROOT)
        || ((root.equals(Outline.CACHES) || root.equals(Outline.DEFAULTS))
            && SectionParser.NAMES.contains(path.get(path.size() - 1)));
  }
}
