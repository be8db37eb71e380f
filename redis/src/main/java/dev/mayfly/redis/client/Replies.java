package dev.mayfly.redis.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the parts of a reply whose shape the command fixes. */
public final class Replies {
  private Replies() {}

  public static List<?> list(@Nullable Object reply) {
    return (List<?>) requireNonNull(reply);
  }

  public static String text(@Nullable Object reply) {
    return new String((byte[]) requireNonNull(reply), UTF_8);
  }

  public static List<String> texts(@Nullable Object reply) {
    return list(reply).stream().map(Replies::text).toList();
  }

  /** Reads the text under a name in a map. */
  static String field(List<?> map, String name) {
    for (int i = 0; i < map.size(); i += 2) {
      if (text(map.get(i)).equals(name)) {
        return text(map.get(i + 1));
      }
    }
    return "";
  }

  /** Reads an integer, or a string that holds one. */
  public static long number(@Nullable Object reply) {
    return reply instanceof Long number ? number : Long.parseLong(text(reply));
  }
}
