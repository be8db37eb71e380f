package dev.mayfly.internal.config;

import java.util.List;
import java.util.regex.Pattern;
import javax.cache.CacheException;

/**
 * One {@code key = value} of a source, whatever its format. A list is one assignment per item, with
 * the index in the path, and an empty list or section has the empty text.
 *
 * @param path the key's segments; one that was quoted may hold dots
 */
record Assignment(List<String> path, String text, Origin origin) {
  static final String ROOT = "mayfly";
  static final String HIDDEN = "(hidden)";

  /** What makes text look like a server's address, which may hold a password. */
  private static final Pattern ADDRESS = Pattern.compile("://|@");

  Assignment {
    path = List.copyOf(path);
    text = text.strip();
  }

  /** Returns the key as a user would write it. */
  String key() {
    return String.join(
        ".", path.stream().map(s -> s.contains(".") ? '"' + shown(s) + '"' : shown(s)).toList());
  }

  /** Returns the key with its origin, for a message about something else. */
  String citation() {
    return key() + " (" + origin + ")";
  }

  String shownText() {
    return shown(text);
  }

  Assignment withText(String other) {
    return new Assignment(path, other, origin);
  }

  /** Returns an error whose message is the origin, the key, and then {@code complaint}. */
  CacheException problem(String complaint) {
    return new CacheException(origin + ": " + key() + " " + complaint);
  }

  /** Returns an error that shows the value and says what it must be instead. */
  CacheException mustBe(String expected) {
    String actual = text.isEmpty() ? "empty" : "'" + shown(text) + "'";
    return problem("is " + actual + ", but must be " + expected + ".");
  }

  /** A URI can end up under any key, or in one, by a slip of the pen. */
  private static String shown(String text) {
    return ADDRESS.matcher(text).find() ? HIDDEN : text;
  }

  @Override
  public String toString() {
    return citation();
  }
}
