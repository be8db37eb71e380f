package dev.mayfly.internal.config;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What one source says for one setting: a value, or the items of a list. */
final class Setting {
  /** The field of an item that is a plain value. */
  static final String PLAIN = "";

  private static final int NO_INDEX = -1;

  private final String name;
  private final Assignment first;
  private final SortedMap<Integer, Map<String, Assignment>> parts = new TreeMap<>();

  Setting(String name, Assignment first) {
    this.name = name;
    this.first = first;
  }

  static boolean isIndex(String segment) {
    return segment.matches("[0-9]{1,9}");
  }

  /** Adds an assignment whose path goes on after the name with nothing, or an index and a field. */
  void add(List<String> rest, Assignment assignment) {
    int index = rest.isEmpty() ? NO_INDEX : Integer.parseInt(rest.get(0));
    String field = rest.size() < 2 ? PLAIN : String.join(".", rest.subList(1, rest.size()));
    Assignment earlier = parts.computeIfAbsent(index, i -> new TreeMap<>()).put(field, assignment);
    if (earlier != null && !earlier.text().equals(assignment.text())) {
      throw assignment.problem("is also set as " + earlier.citation() + ". Keep one of them.");
    }
  }

  String name() {
    return name;
  }

  /** Returns the assignment that messages about the whole setting point to. */
  Assignment first() {
    return first;
  }

  /** Returns the value, or a list's items, without anything that looks like a server's address. */
  String shown() {
    return parts.values().stream()
        .flatMap(fields -> fields.values().stream())
        .map(Assignment::shownText)
        .collect(Collectors.joining(", "));
  }

  /** Returns the value of a setting that takes no list. */
  Assignment value() {
    if (parts.lastKey() != NO_INDEX) {
      throw first.problem("is in a list, but " + name + " takes one value.");
    }
    return first;
  }

  /** Returns each item's fields. A single value is a list with commas between its items. */
  List<Map<String, Assignment>> items() {
    List<Map<String, Assignment>> items = new ArrayList<>();
    parts.forEach(
        (index, fields) -> {
          if (index != NO_INDEX) {
            items.add(fields);
            return;
          }
          for (Assignment whole : fields.values()) {
            Arrays.stream(whole.text().split(","))
                .filter(item -> !item.isBlank() && !Values.isNone(whole))
                .forEach(item -> items.add(Map.of(PLAIN, whole.withText(item))));
          }
        });
    return items;
  }
}
