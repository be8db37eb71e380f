package dev.mayfly.internal.config;

import java.io.IOException;
import java.io.StringReader;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.cache.CacheException;

/**
 * Reads a {@code .properties} file or a {@link Properties} object. Typesafe Config's reader would
 * lose the line numbers, and drop a key that is the start of another.
 */
final class PropertiesReader {
  private static final String PREFIX = Assignment.ROOT + ".";
  private static final Pattern SEGMENT = Pattern.compile("\\G(?:\"([^\"]*)\"|([^.]*))(\\.|\\z)");

  private PropertiesReader() {}

  static List<Assignment> read(SettingsFile file) {
    Map<String, Assignment> byKey = new LinkedHashMap<>();
    Iterator<String> lines = file.read().lines().iterator();
    for (int number = 1; lines.hasNext(); number++) {
      String origin = file.name() + ":" + number;
      String line = lines.next();
      if (line.stripLeading().startsWith("#") || line.stripLeading().startsWith("!")) {
        continue;
      }
      StringBuilder entry = new StringBuilder(line);
      for (; continues(line) && lines.hasNext(); number++) {
        line = lines.next();
        entry.append('\n').append(line);
      }
      Properties parsed = parse(entry.toString(), origin);
      for (String key : parsed.stringPropertyNames()) {
        byKey.put(
            key, new Assignment(path(key), unquoted(parsed.getProperty(key)), new Origin(origin)));
      }
    }
    return List.copyOf(byKey.values());
  }

  /** Returns the properties under {@code mayfly.}, their defaults included. */
  static List<Assignment> read(Properties properties, String place) {
    Map<String, Object> byKey = new TreeMap<>();
    // Only the first pass sees the defaults, and only the second sees values that are not strings.
    for (String key : properties.stringPropertyNames()) {
      if (key.startsWith(PREFIX)) {
        byKey.put(key, properties.getProperty(key));
      }
    }
    properties.forEach(
        (key, value) -> {
          if (key.toString().startsWith(PREFIX)) {
            byKey.put(key.toString(), value);
          }
        });
    List<Assignment> assignments = new ArrayList<>();
    byKey.forEach(
        (key, value) -> {
          // A null is a system property that another thread has just cleared.
          if (value != null) {
            Optional<Origin> known =
                properties instanceof HostProperties host ? host.originOf(key) : Optional.empty();
            Assignment empty = new Assignment(path(key), "", known.orElse(new Origin(place)));
            boolean isObject = ManagerSettings.isObject(key.substring(PREFIX.length()), value);
            assignments.add(isObject ? empty : empty.withText(text(value, empty)));
          }
        });
    return assignments;
  }

  private static String text(Object value, Assignment assignment) {
    if (value instanceof Class<?> type) {
      return type.getName();
    }
    if (value instanceof Collection<?> items) {
      return items.stream().map(item -> text(item, assignment)).collect(Collectors.joining(","));
    }
    if (value instanceof CharSequence
        || value instanceof Number
        || value instanceof Boolean
        || value instanceof Duration
        || value instanceof Enum
        || value instanceof Path
        || value instanceof URI) {
      return value.toString();
    }
    throw assignment.problem("is a " + value.getClass().getName() + ", but must be text.");
  }

  /** No setting's value has quotes of its own, so these are a habit from other formats. */
  private static String unquoted(String value) {
    return value.strip().replaceFirst("^\"([^\"]*)\"$", "$1");
  }

  /** Whether the line ends in a backslash that is not itself escaped. */
  private static boolean continues(String line) {
    int end = line.length();
    while (end > 0 && line.charAt(end - 1) == '\\') {
      end--;
    }
    return (line.length() - end) % 2 == 1;
  }

  private static Properties parse(String entry, String origin) {
    Properties parsed = new Properties();
    try {
      parsed.load(new StringReader(entry));
    } catch (IOException | IllegalArgumentException e) {
      throw new CacheException(origin + ": " + e.getMessage() + " Write a backslash as \\\\.", e);
    }
    return parsed;
  }

  /** Splits a key at the dots outside double quotes. */
  private static List<String> path(String key) {
    List<String> path = new ArrayList<>();
    Matcher segment = SEGMENT.matcher(key);
    boolean more = true;
    while (more && segment.find()) {
      path.add(segment.group(1) != null ? segment.group(1) : segment.group(2));
      more = !segment.group(3).isEmpty();
    }
    return path;
  }
}
