package dev.mayfly.redis.format;

import java.util.HexFormat;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The types that are written as a letter, a colon and readable text, as keys and as values. */
final class Scalars {
  private Scalars() {}

  /** Returns null for an object of any other type. */
  static @Nullable String toText(Object object) {
    if (object instanceof String text) {
      return survivesUtf8(text) ? "s:".concat(text) : null;
    } else if (object instanceof Long) {
      return "l:" + object;
    } else if (object instanceof Integer) {
      return "i:" + object;
    } else if (object instanceof Boolean) {
      return "z:" + object;
    } else if (object instanceof UUID) {
      return "u:" + object;
    } else if (object instanceof Double number) {
      // The decimal form differs between Java versions.
      return "d:" + Double.toHexString(number);
    }
    return null;
  }

  /**
   * Reads what follows the letter and the colon.
   *
   * @throws IllegalArgumentException if {@link #toText} cannot have written it
   */
  static Object parse(char tag, String text) {
    return switch (tag) {
      case 's' -> text;
      case 'l' -> Long.valueOf(text);
      case 'i' -> Integer.valueOf(text);
      case 'z' -> Boolean.valueOf(text);
      case 'u' -> UUID.fromString(text);
      case 'd' -> Double.valueOf(text);
      default -> throw new IllegalArgumentException();
    };
  }

  /** Appends text in quotes, in a form that survives UTF-8 and holds no quote of its own. */
  static StringBuilder quote(String text, StringBuilder to) {
    to.append('\'');
    int plainFrom = 0;
    for (int i = 0; i < text.length(); i++) {
      char unit = text.charAt(i);
      if (unit == '\'' || unit == '\\' || Character.isSurrogate(unit)) {
        to.append(text, plainFrom, i).append("\\u").append(HexFormat.of().toHexDigits(unit));
        plainFrom = i + 1;
      }
    }
    return to.append(text.substring(plainFrom)).append('\'');
  }

  private static boolean survivesUtf8(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        return text.codePoints()
            .noneMatch(point -> Character.getType(point) == Character.SURROGATE);
      }
    }
    return true;
  }
}
